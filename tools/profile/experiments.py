#!/usr/bin/env python3
"""Time the design switches on this GPU, for the tables of docs/measurements/experiments.md."""

from __future__ import annotations

import argparse
import os
import re
import statistics
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from profiles import ProfileError
from workload import (
    BENCHMARK_PROCESSES,
    Workload,
    device_name,
    make_parser,
    positive,
    run_command,
)

EEMUMU, GGTT, GGTTG, GGTTGG, GGTTGGG = BENCHMARK_PROCESSES
KERNEL, CHAIN, REGISTERS = "", "whole chain", "registers, spill bytes"


@dataclass(frozen=True)
class Row:
    process: str
    figure: str = KERNEL
    grid: tuple[int, int] | None = None


@dataclass(frozen=True)
class Experiment:
    """Each variant is some flags of check.exe, and is compared with the default."""

    variants: list[str]
    rows: list[Row]


def values_of(name: str, *values: object) -> list[str]:
    return [f"--{name} {value}" for value in values]


def rows_of(*processes: str, figures: tuple[str, ...] = (KERNEL,)) -> list[Row]:
    return [Row(process, figure) for process in processes for figure in figures]


EXPERIMENTS = {
    "layout": Experiment(
        values_of("layout", "aos", "aosoa:4", "aosoa:256", "soa"),
        rows_of(EEMUMU, GGTT, GGTTG, figures=(KERNEL, CHAIN)),
    ),
    "wavefunctions": Experiment(
        values_of("wavefunctions", "registers", "shared", "global"),
        rows_of(EEMUMU, GGTT, GGTTG, GGTTGG),
    ),
    "maxrregcount": Experiment(
        values_of("maxrregcount", 64, 96, 128, 168),
        rows_of(GGTT, GGTTG, figures=(KERNEL, REGISTERS)),
    ),
    "max-private": Experiment(
        values_of("max-private", 0, 16, 32, 64, 96),
        rows_of(EEMUMU, GGTT, GGTTG, figures=(KERNEL, REGISTERS)),
    ),
    "parameters": Experiment(
        values_of("parameters", "literal", "global"), rows_of(*BENCHMARK_PROCESSES)
    ),
    "tables": Experiment(
        values_of("tables", "shared", "constant", "global"), rows_of(GGTT, GGTTG, GGTTGG, GGTTGGG)
    ),
    "split": Experiment(["--wavefunctions global", "--split"], rows_of(GGTT, GGTTG, GGTTGG)),
    "graph": Experiment(
        ["--graph", "--split", "--split --graph"],
        [Row(process, grid=grid) for process in (GGTT, GGTTG) for grid in ((4, 256), None)],
    ),
    "rng": Experiment(
        values_of("rng", "xorwow", "xorwow-full"), rows_of(EEMUMU, GGTTG, figures=(CHAIN,))
    ),
}

Report = dict[str, str]


def is_served(workload: Workload) -> bool:
    """Compiles its kernel. A switch may be refused for one process, but nothing else may fail."""
    try:
        return bool(workload.facts)
    except ProfileError as error:
        if re.search(r"does not fit|needs the \w+ schedule|graph applies to", str(error)):
            return False
        raise


def events_per_second(workload: Workload, figure: str, report: Report) -> float:
    def seconds(label: str) -> float:
        return float(report[label].split()[1])

    if figure == KERNEL:  # the quickest iteration, as the first allocates and records
        return workload.events / seconds("[Min,Max]TimeInMECalcOnly")
    return int(report["TotalEventsComputed"]) / seconds("TotalTime[Rnd+Rmb+ME] (123)")


def cells(row: Row, workloads: list[Workload], reports: dict[Workload, list[Report]]) -> list[str]:
    def rate(workload: Workload) -> float:
        return statistics.median(
            events_per_second(workload, row.figure, report) for report in reports[workload]
        )

    def cell(workload: Workload) -> str:
        if workload not in reports:
            return "refused"
        if row.figure == REGISTERS:
            return f"{workload.facts['registers']}, {workload.facts['spill_bytes']}"
        if workload is workloads[0]:
            return re.sub(r"e\+0?", "e", f"{rate(workload):.2e}")
        ratio = rate(workload) / rate(workloads[0])
        return f"{ratio:.2f}" if ratio >= 0.1 else f"{ratio:.3f}"

    events = f"{workloads[0].events:,} events" if row.grid else ""
    return [
        ", ".join(filter(None, [f"`{row.process}`", row.figure, events])),
        *map(cell, workloads),
    ]


def table(name: str, lines: list[list[str]]) -> str:
    variants = [f"`{flags.removeprefix(f'--{name} ')}`" for flags in EXPERIMENTS[name].variants]
    heading = [f"`--{name}`", "Default", *variants]
    texts = [f"| {' | '.join(line)} |" for line in (heading, *lines)]
    return "\n".join([texts[0], "|---" * len(heading) + "|", *texts[1:]]) + "\n"


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = make_parser(__doc__, "perf/experiments", draws=False)
    parser.add_argument(
        "--switch", nargs="+", choices=EXPERIMENTS, default=list(EXPERIMENTS), help="default: all"
    )
    parser.add_argument("--process", action="append", help="instead of each table's own; repeats")
    parser.add_argument("--backend", default="cuda", help="default: %(default)s")
    parser.add_argument("--repeats", type=positive, default=1, help="runs of each (default: 1)")
    parser.add_argument("--iterations", type=positive, default=20, help="in a run (default: 20)")
    return parser.parse_known_args()


def main() -> None:
    args, flags = parse_arguments()
    args.output.mkdir(parents=True, exist_ok=True)
    rows = {name: EXPERIMENTS[name].rows for name in args.switch}
    for name in rows if args.process else ():
        chosen = (replace(row, process=process) for process in args.process for row in rows[name])
        rows[name] = list(dict.fromkeys(chosen))

    # Tables share equal workloads, each of which is compiled and timed once.
    known: dict[Workload, Workload] = {}
    starts = {
        row.process: Workload(
            args.programs, args.backend, row.process, ("--tunings", "off", *flags), args.grid
        )
        for name in rows
        for row in rows[name]
    }

    def workloads_of(name: str, row: Row) -> list[Workload]:
        start = starts[row.process]
        varied = (
            replace(start, flags=(*start.flags, *variant.split()), grid=row.grid or start.shape)
            for variant in ("", *EXPERIMENTS[name].variants)
        )
        return [known.setdefault(workload, workload) for workload in varied]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda start: start.shape, starts.values()))
        plans = {name: [(row, workloads_of(name, row)) for row in rows[name]] for name in rows}
        served = [each for each, runs in zip(known, pool.map(is_served, known)) if runs]

    reports: dict[Workload, list[Report]] = {workload: [] for workload in served}
    for workload in served * args.repeats:  # interleaved, so that a change in clocks meets all
        reports[workload].append(workload.report(args.iterations))

    print(
        f"Events/s by default, and the others' over that, on {device_name(reports[served[0]][0])}."
    )
    for name, plan in plans.items():
        text = table(name, [cells(row, workloads, reports) for row, workloads in plan])
        (args.output / f"{name}.md").write_text(text)
        print(f"\n{text}", end="")


if __name__ == "__main__":
    run_command(main)
