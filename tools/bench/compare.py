#!/usr/bin/env python3
"""Measure check.exe on the five benchmark processes, and print a Markdown table."""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

KERNEL_RATE = "EvtsPerSec[MECalcOnly] (3a)"
CHAIN_RATE = "EvtsPerSec[Rnd+Rmb+ME](123)"
KERNEL_TITLE = "Matrix element (3a)"
CHAIN_TITLE = "Whole chain (123)"


@dataclass(frozen=True)
class Benchmark:
    process: str
    report_name: str
    cpu_grid: str
    gpu_grid: str


BENCHMARKS = (
    Benchmark("e+ e- > mu+ mu-", "EPEM_MUPMUM", "64 256 8", "65536 256 10"),
    Benchmark("g g > t t~", "GG_TTX", "64 256 4", "65536 256 10"),
    Benchmark("g g > t t~ g", "GG_TTXG", "64 256 1", "16384 256 10"),
    Benchmark("g g > t t~ g g", "GG_TTXGG", "8 256 1", "2048 256 10"),
    Benchmark("g g > t t~ g g g", "GG_TTXGGG", "1 256 1", "256 256 5"),
)


class BenchError(Exception):
    """A program failed, or printed something other than a report."""


@dataclass(frozen=True)
class Report:
    program: str
    lines: dict[str, str]

    def text(self, label: str) -> str:
        if not self.lines.get(label):
            raise BenchError(f"{self.program} printed no line '{label}'")
        return self.lines[label]

    def number(self, label: str) -> float:
        try:
            return float(self.text(label).strip("([ ").split()[0])
        except (ValueError, IndexError):
            raise BenchError(f"{self.program} printed no number for '{label}'") from None


def run(command: list[str], grid: str) -> Report:
    try:
        done = subprocess.run(
            [*command, "-p", *grid.split()],
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise BenchError(f"cannot run {command[0]}: {error.strerror}") from None
    if done.returncode != 0:
        raise BenchError(f"{command[0]} exited with {done.returncode}: {done.stderr.strip()}")
    pairs = (line.partition(" = ") for line in done.stdout.splitlines())
    return Report(command[0], {label.strip(): text.strip() for label, _, text in pairs})


def our_command(args: argparse.Namespace, benchmark: Benchmark, backend: str) -> list[str]:
    flags = ["--backend", backend, "--precision", args.precision, "--process", benchmark.process]
    return [str(args.check.absolute()), *flags, *(["--model", args.model] if args.model else [])]


def median_rate(reports: list[Report], label: str) -> float:
    return statistics.median(report.number(label) for report in reports)


def identify(peer: str, precision: str, benchmarks: Sequence[Benchmark]) -> Benchmark:
    """The benchmark that a program computes, from its own report."""
    report = run([peer], "1 32 1")
    its_precision = report.text("FP precision").split()[0].lower()
    if its_precision != precision:
        raise BenchError(f"{peer} computes in {its_precision} precision, not in {precision}")
    name = report.text("Process").split()[0]
    # The name ends with the incoming particles, the outgoing ones and the platform.
    particles = "_".join(name.split("_")[-3:-1])
    for benchmark in benchmarks:
        if f"_{particles}_" in f"_{benchmark.report_name}_":
            return benchmark
    wanted = "one of the five processes" if len(benchmarks) > 1 else benchmarks[0].process
    raise BenchError(f"{peer} computes {name}, which is not {wanted}")


def chosen_benchmarks(args: argparse.Namespace) -> Sequence[Benchmark]:
    if not args.process:
        return BENCHMARKS
    benchmark = Benchmark(args.process, "", args.grid, "")
    name = run(our_command(args, benchmark, "cpu"), "1 32 1").text("Process").split()[0]
    return [replace(benchmark, report_name=name)]


def pin(core: int | None) -> int:
    allowed = os.sched_getaffinity(0)
    core = max(allowed) if core is None else core
    if core not in allowed:
        raise BenchError(f"core {core} is not among the usable cores {sorted(allowed)}")
    os.sched_setaffinity(0, {core})
    os.environ["OMP_NUM_THREADS"] = "1"
    return core


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print_row(*cells)
    print_row(*["---"] * len(cells))


def compare_on_cpu(args: argparse.Namespace) -> None:
    core = pin(args.core)
    benchmarks = chosen_benchmarks(args)
    peers: dict[Benchmark, list[str]] = {benchmark: [] for benchmark in benchmarks}
    for path in args.peers:
        peer = str(path.absolute())
        peers[identify(peer, args.precision, benchmarks)].append(peer)

    print(f"Events/s in {args.precision} on core {core}, median of {args.repeats} runs.\n")
    columns = ("Best peer", "Ratio")
    print_heading("Process", "Grid", KERNEL_TITLE, *columns, CHAIN_TITLE, *columns)
    winners = []
    for benchmark, candidates in peers.items():
        if not candidates:
            continue
        commands = [our_command(args, benchmark, "cpu"), *([peer] for peer in candidates)]
        # Interleaved, so that a change in the machine's load meets every program.
        rounds = [[run(c, benchmark.cpu_grid) for c in commands] for _ in range(args.repeats)]
        cells = []
        for title, label in ((KERNEL_TITLE, KERNEL_RATE), (CHAIN_TITLE, CHAIN_RATE)):
            ours, *theirs = (median_rate(list(reports), label) for reports in zip(*rounds))
            best, winner = max(zip(theirs, candidates))
            cells += [f"{ours:.2e}", f"{best:.2e}", f"{ours / best:.1f}"]
            winners.append(f"- `{benchmark.process}`, {title.lower()}: {winner}")
        print_row(f"`{benchmark.process}`", f"`{benchmark.cpu_grid}`", *cells)
    print("\nThe best peers:\n", *winners, sep="\n")


def measure_gpu(args: argparse.Namespace) -> None:
    device = run(our_command(args, BENCHMARKS[0], "cuda"), "1 32 1").text("Back end")
    print(f"Events/s in {args.precision} on {device}, median of {args.repeats} runs.\n")
    print_heading("Process", "Grid", KERNEL_TITLE, CHAIN_TITLE, "Share")
    for benchmark in BENCHMARKS:
        command = our_command(args, benchmark, "cuda")
        reports = [run(command, benchmark.gpu_grid) for _ in range(args.repeats)]
        kernel, chain = (median_rate(reports, label) for label in (KERNEL_RATE, CHAIN_RATE))
        cells = (f"{kernel:.2e}", f"{chain:.2e}", f"{chain / kernel:.0%}")
        print_row(f"`{benchmark.process}`", f"`{benchmark.gpu_grid}`", *cells)
    print("\nThe whole chain leaves momenta, weights and values on the device.")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument(
        "--check",
        type=Path,
        default=Path(__file__).resolve().parents[2] / "check.exe",
        help="sigmakin's check.exe (default: the one in this checkout)",
    )
    shared.add_argument("--precision", choices=("double", "mixed", "float"), default="double")
    shared.add_argument("--repeats", type=positive, default=5, help="runs of each (default: 5)")

    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(dest="mode", required=True)
    cpu = modes.add_parser("cpu", parents=[shared], help="against other programs, on one core")
    cpu.add_argument("--core", type=int, help="the core to run on (default: the last)")
    cpu.add_argument("--process", help="another process, in place of the five")
    cpu.add_argument("--grid", default="8 256 1", help="its -p (default: '8 256 1')")
    cpu.add_argument("--model", help="sigmakin's --model")
    cpu.add_argument(
        "peers",
        nargs="+",
        type=Path,
        metavar="PROGRAM",
        help="a program with check.exe's interface; of several for one process, the best counts",
    )
    cpu.set_defaults(measure=compare_on_cpu)
    gpu = modes.add_parser("gpu", parents=[shared], help="alone, on the GPU")
    gpu.set_defaults(measure=measure_gpu, model=None)
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    try:
        args.measure(args)
    except BenchError as error:
        sys.exit(f"compare.py: {error}")


if __name__ == "__main__":
    main()
