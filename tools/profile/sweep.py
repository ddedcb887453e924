#!/usr/bin/env python3
"""Run check.exe for each value of one flag, or of the grid, into a CSV file and a plot."""

from __future__ import annotations

import argparse
import csv
import re
import statistics
from dataclasses import replace

import ncu
import plots
from profiles import FIGURES, MATRIX_ELEMENT, ProfileError, align
from workload import Workload, device_name, grid, make_parser, positive, run_command

RATE = "EvtsPerSec[MECalcOnly] (3a)"
FACTS = ("schedule", "operations", "workspace_bytes", "registers", "spill_bytes")
PRINTED = ("events_per_second", "registers", "spill_bytes", "occupancy", "fp64_pipe")


def vary(workload: Workload, name: str, value: str) -> Workload:
    if name == "grid":
        try:
            return replace(workload, grid=grid(value))
        except argparse.ArgumentTypeError as error:
            raise ProfileError(str(error)) from None
    if name == "process":
        return replace(workload, process=value)
    if name == "backend":
        return replace(workload, backend=value)
    added = {"default": (), "on": (f"--{name}",)}.get(value, (f"--{name}", value))
    # One grid for all values, although the default one follows the kernel's cost.
    return replace(workload, flags=(*workload.flags, *added), grid=workload.shape)


def time_all(workloads: list[Workload], repeats: int, iterations: int) -> list[dict[str, object]]:
    # Interleaved, so that a change in clocks or load meets every value.
    rounds = [[workload.report(iterations) for workload in workloads] for _ in range(repeats)]
    rows: list[dict[str, object]] = []
    for workload, reports in zip(workloads, zip(*rounds)):
        rates = [float(report[RATE].split()[1]) for report in reports]
        rows.append(
            {
                "process": workload.facts["process"],
                "device": device_name(reports[0]),
                "events": workload.events,
                "events_per_second": statistics.median(rates),
                "slowest": min(rates),
                "fastest": max(rates),
                **{key: workload.facts[key] for key in FACTS if key in workload.facts},
            }
        )
    return rows


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = make_parser(__doc__, "perf/sweep")
    parser.add_argument(
        "--vary",
        nargs="+",
        required=True,
        metavar=("NAME", "VALUE"),
        help="a flag of check.exe without its dashes, or grid; then the values, of which default "
        "leaves the flag out, and on gives it alone",
    )
    parser.add_argument("--process", default="g g > t t~", help="default: %(default)s")
    parser.add_argument("--backend", default="cuda", help="default: %(default)s")
    parser.add_argument("--repeats", type=positive, default=3, help="runs of each (default: 3)")
    parser.add_argument("--iterations", type=positive, default=20, help="in a run (default: 20)")
    parser.add_argument("--counters", action="store_true", help="add Nsight Compute's figures")
    ncu.add_arguments(parser)
    args, flags = parser.parse_known_args()
    if len(args.vary) < 2 or not re.fullmatch(r"[a-z][a-z-]*", args.vary[0]):
        parser.error("--vary takes a name and its values, as in: --vary maxrregcount 64 128 255")
    return args, flags


def main() -> None:
    args, flags = parse_arguments()
    name, *values = args.vary
    program = ncu.find(args.ncu) if args.counters else None
    if not args.no_plot:
        plots.require_matplotlib()
    args.output.mkdir(parents=True, exist_ok=True)
    start = Workload(args.programs, args.backend, args.process, tuple(flags), args.grid)
    workloads = [vary(start, name, value) for value in values]
    if program and any(workload.backend != "cuda" for workload in workloads):
        raise ProfileError("--counters needs the cuda back end")

    timed = time_all(workloads, args.repeats, args.iterations)
    rows = [{name: value, "flags": " ".join(flags), **row} for value, row in zip(values, timed)]
    if program:
        options = ["--clock-control", args.clock_control, "--kernel-name", MATRIX_ELEMENT]
        for index, (workload, row) in enumerate(zip(workloads, rows), 1):
            profile = ncu.collect(
                program, workload, args.output / f"{name}-{index}.ncu-rep", options
            )
            profile.save(args.output / f"{name}-{index}.json")
            figures = profile.matrix_element().figures
            row.update({k: figures[k] for k, _, _ in FIGURES if k in figures and k not in row})

    path = args.output / f"{name}.csv"
    columns = list(dict.fromkeys(key for row in rows for key in row))
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows(rows)
    shown = [figure for figure in FIGURES if figure[0] in PRINTED and figure[0] in columns]
    lines = [
        [value, *(format(row[key], style) if key in row else "-" for key, _, style in shown)]
        for value, row in zip(values, rows)
    ]
    print(align([[name, *(label for _, label, _ in shown)], *lines]))
    if not args.no_plot:
        plots.sweep(path, path.with_suffix(".png"))
    print(f"\nThe files are in {args.output}.")


if __name__ == "__main__":
    run_command(main)
