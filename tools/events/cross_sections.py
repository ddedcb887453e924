#!/usr/bin/env python3
"""Compares cross sections with reference values, or tests their stated errors over many seeds."""

from __future__ import annotations

import argparse
import math
import statistics
import time
from dataclasses import dataclass

from cases import ALPHA_S, SCALE, cut_flags
from chi_square import survival
from program import conclude, parser_for, sigmakin

SMALLEST_CHANCE = 0.001


@dataclass(frozen=True)
class Row:
    process: str
    sqrts: float
    cuts: dict[str, float]
    sigma_pb: float
    error_pb: float
    allowance: float = 0  # relative, for a value that only MadEvent has given
    scale: str = str(SCALE)
    alpha_s: float = ALPHA_S
    widths: str = "kept"  # as in MadGraph's matrix elements

    def __str__(self) -> str:
        return f"{self.process} at {self.sqrts:g}"


# From MadGraph 3.5.7's matrix elements. An error that is not statistical is the last digit.
ROWS = [
    Row("e+ e- > mu+ mu-", 500, {}, 0.4282668, 1e-7),
    Row("e+ e- > mu+ mu-", 91.188, {}, 2099.265, 1e-3),
    Row("e+ e- > w+ w-", 500, {}, 7.196024, 1e-6),
    Row("e+ e- > mu+ mu- a", 500, {"pta": 10, "etaa": 2.5, "dral": 0.4, "mmll": 20}, 0.11319, 4e-5),
    Row("g g > t t~", 1500, {}, 8.326645, 1e-6),
    Row("g g > t t~ g", 1500, {"ptj": 20}, 73.166, 0.063),
    Row("g g > t t~ g g", 1500, {"ptj": 20, "drjj": 0.4}, 134.39, 0.21, 0.01),
    Row("p p > t t~", 13000, {}, 718.14, 0.36, 0.01),
    Row("p p > e+ e-", 13000, {"mmll": 60}, 1471.5, 0.6, 0.01),
]


def jet_row(process: str, sigma_pb: float, error_pb: float) -> Row:
    cuts = {"ptj": 30, "etaj": 5, "drjj": 0.4} | ({"mmll": 66} if "e+" in process else {})
    return Row(process, 14000, cuts, sigma_pb, error_pb, scale="ht/2", alpha_s=0.118, widths="auto")


# From version 0.1.0, which has other maps and no surrogate.
ROWS += [
    jet_row("p p > t t~", 642.39, 0.04),
    jet_row("p p > t t~ j", 564.93, 0.11),
    jet_row("p p > t t~ j j", 339.88, 0.07),
    jet_row("p p > t t~ j j j", 171.72, 0.11),
    jet_row("p p > e+ e-", 1255.0, 0.1),
    jet_row("p p > e+ e- j", 239.68, 0.04),
    jet_row("p p > e+ e- j j", 88.13, 0.02),
    jet_row("p p > e+ e- j j j", 31.15, 0.01),
]


def integrate(arguments: argparse.Namespace, row: Row, seed: int) -> tuple[float, float]:
    flags = ["--process", row.process, "--sqrts", str(row.sqrts), *cut_flags(row.cuts)]
    flags += ["--alphas", str(row.alpha_s), "--spacelike-widths", row.widths]
    flags += ["--accuracy", str(arguments.accuracy), "--seed", str(seed)]
    if row.process.startswith("p p"):
        flags += ["--pdf", str(arguments.grid), "--scale", row.scale]
    facts = sigmakin(arguments, "xsec", flags)
    return facts["sigma_pb"], facts["error_pb"]


def agrees(row: Row, sigma: float, error: float) -> bool:
    allowed = max(3 * math.hypot(error, row.error_pb), row.allowance * row.sigma_pb)
    return abs(sigma - row.sigma_pb) <= allowed


def describe(row: Row, sigma: float, error: float) -> str:
    pull = (sigma - row.sigma_pb) / math.hypot(error, row.error_pb)
    return (
        f"{row!s:26} {sigma:11.7g} +- {error:<8.2g} reference {row.sigma_pb:<9.7g} "
        f"{sigma / row.sigma_pb - 1:+.3%} {pull:+5.1f} sigma"
    )


def check_value(arguments: argparse.Namespace, row: Row) -> tuple[bool, str]:
    sigma, error = integrate(arguments, row, arguments.seed)
    accurate = error <= arguments.accuracy * sigma
    return accurate and agrees(row, sigma, error), describe(row, sigma, error)


def check_pulls(arguments: argparse.Namespace, row: Row) -> tuple[bool, str]:
    """About the runs' own mean, which in turn must agree with the reference."""
    seeds = range(arguments.seed, arguments.seed + arguments.pulls)
    runs = [integrate(arguments, row, seed) for seed in seeds]
    mean = statistics.fmean(sigma for sigma, _ in runs)
    error = math.sqrt(sum(error**2 for _, error in runs)) / len(runs)
    pulls = [(sigma - mean) / error for sigma, error in runs]
    chi_square, degrees = sum(pull**2 for pull in pulls), len(runs) - 1
    unit_width = SMALLEST_CHANCE / 2 < survival(chi_square, degrees) < 1 - SMALLEST_CHANCE / 2
    text = (
        f"{describe(row, mean, error)}  width {math.sqrt(chi_square / degrees):.2f} "
        f"+- {(2 * degrees) ** -0.5:.2f}, largest {max(map(abs, pulls)):.1f}"
    )
    return unit_width and agrees(row, mean, error), text


def check(arguments: argparse.Namespace) -> bool:
    check_row = check_pulls if arguments.pulls else check_value
    verdicts = []
    for number in arguments.rows:
        start = time.monotonic()
        passed, text = check_row(arguments, ROWS[number - 1])
        seconds = time.monotonic() - start
        print(f"{number} {text} {seconds:6.1f} s{'' if passed else '  FAILED'}", flush=True)
        verdicts.append(passed)
    return all(verdicts)


def main() -> None:
    numbers = range(1, len(ROWS) + 1)
    parser = parser_for(__doc__)
    parser.add_argument("--accuracy", type=float, default=2e-3)
    parser.add_argument("--seed", type=int, default=1, help="the first, with --pulls")
    parser.add_argument("--pulls", type=int, metavar="SEEDS", help="test the errors; try 100")
    parser.add_argument("--rows", type=int, nargs="+", choices=numbers, default=numbers)
    arguments = parser.parse_args()
    if arguments.pulls is not None and arguments.pulls < 2:
        parser.error("--pulls needs two seeds or more")
    conclude(check, arguments)


if __name__ == "__main__":
    main()
