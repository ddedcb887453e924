#!/usr/bin/env python3
"""Runs the script of a job_sample.py folder with sigmakin. Compares each process's cross section
with MadEvent's, and the two samples in chi-square tests. Needs pylhe."""

from __future__ import annotations

import argparse
import gzip
import json
import math
import tempfile
from pathlib import Path

from distributions import compare_samples
from job_sample import SCRIPT
from observables import read
from program import conclude, parser_for, sigmakin

TOLERANCE = 0.02


def stated_cross_sections(path: Path) -> dict[int, tuple[float, float]]:
    """The cross section and its error in <init>, by process number."""
    with gzip.open(path, "rt") as file:
        lines = (line.split() for line in file)
        next(line for line in lines if line == ["<init>"])
        rows = [next(lines) for _ in range(int(next(lines)[-1]))]
    return {int(row[3]): (float(row[0]), float(row[1])) for row in rows}


def run_job(arguments: argparse.Namespace, folder: Path) -> Path:
    """Returns sigmakin's file for the script that MadGraph ran."""
    path = folder / "events.lhe.gz"
    flags = ["--events", str(arguments.events), "--seed", str(arguments.seed), "-o", str(path)]
    sigmakin(arguments, "run", [str(arguments.folder / SCRIPT), *flags, "--systematics", "off"])
    return path


def check(arguments: argparse.Namespace) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        paths = [run_job(arguments, Path(folder)), arguments.folder / "events.lhe.gz"]
        ours, theirs = map(stated_cross_sections, paths)
        samples = [read(path) for path in paths]
    if len(theirs) == 1:  # with many channels, MadEvent's <init> can have only a part of its result
        result = json.loads((arguments.folder / "result.json").read_text())
        theirs = dict.fromkeys(theirs, (result["sigma_pb"], result["error_pb"]))
    passed = ours.keys() == theirs.keys()
    for number in sorted(ours.keys() & theirs.keys()):
        (a, a_error), (b, b_error) = ours[number], theirs[number]
        pull = (a - b) / math.hypot(a_error, b_error)
        print(f"@{number}: sigmakin {a:.5g} +- {a_error:.2g} pb, MadEvent {b:.5g} +- {b_error:.2g}")
        print(f"    difference {a / b - 1:+.2%}, or {pull:+.1f} sigma")
        passed &= abs(a / b - 1) < TOLERANCE
    return compare_samples(samples, None) and passed


def job_parser(description: str | None) -> argparse.ArgumentParser:
    parser = parser_for(description, needs_grid=False)
    parser.add_argument("folder", type=Path, help="of job_sample.py")
    parser.add_argument("--events", type=int, default=50000)
    parser.add_argument("--seed", type=int, default=1)
    return parser


if __name__ == "__main__":
    conclude(check, job_parser(__doc__).parse_args())
