#!/usr/bin/env python3
"""Compares parton densities and alpha_s with LHAPDF's, whose Python module this needs.

Each grid file is compared at every knot in Q, on both sides of it, and between the knots, at all
knots in x and between them, and outside the grid. The first file also carries each kind of alpha_s,
ForcePositive and Extrapolator."""

from __future__ import annotations

import argparse
import bisect
import ctypes
import importlib
import math
import random
import sys
import tempfile
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

TOLERANCE = 1e-8
# LHAPDF's solver stops within 0.001 GeV^2 of each knot, and steps across thresholds.
SOLVER_TOLERANCE = 1e-3
# Where a density crosses zero, or falls steeply, its rounding error is that of its neighbours.
SMALLEST_SHARE_OF_NEIGHBOURS = 1e-5
# Outside the grid, a difference is relative to the value, or to that at the edge, or to this.
NEGLIGIBLE = 1e-10

MASSES = {"MDown": 0, "MUp": 0, "MStrange": 0, "MCharm": 1.51, "MBottom": 4.92, "MTop": 172.5}
Z_MASS = 91.1876
KNOTS = [1.2, 1.35, 1.51, 1.51, 2.2, 3.4, 4.92, 4.92, 9, 30, 90, 172.5, 172.5, 300, 900, 2000]
IPOL = {
    "AlphaS_Type": "ipol",
    "AlphaS_Qs": KNOTS,
    "AlphaS_Vals": [0.7 / math.log(q / 0.2) + 1e-4 * i for i, q in enumerate(KNOTS)],
}
ODE = {
    "AlphaS_Type": "ode",
    "AlphaS_MZ": 0.118,
    "MZ": Z_MASS,
    "AlphaS_Reference": 0.118,
    "AlphaS_MassReference": Z_MASS,
}
LAMBDAS = {"AlphaS_Lambda3": 0.339, "AlphaS_Lambda4": 0.296, "AlphaS_Lambda5": 0.213}
ANALYTIC = {"AlphaS_Type": "analytic", **LAMBDAS}
THRESHOLDS = {f"Threshold{name[1:]}": 1.5 * mass for name, mass in MASSES.items()}
FIXED = {"FlavorScheme": "fixed", "NumFlavors": 4}
COUPLINGS: dict[str, dict[str, Any]] = {
    "ipol": IPOL,
    **{f"analytic, order {n}": {**ANALYTIC, "AlphaS_OrderQCD": n} for n in range(1, 6)},
    "analytic, 4 fixed flavours": {**ANALYTIC, **FIXED},
    "analytic, up to 4 flavours": {**ANALYTIC, "NumFlavors": 4},
    "analytic, thresholds": {**ANALYTIC, **THRESHOLDS},
    "analytic, one Lambda": {"AlphaS_Type": "analytic", "AlphaS_Lambda4": 0.296},
    **{f"ode, order {n}": {**ODE, "AlphaS_OrderQCD": n} for n in range(1, 6)},
    "ode, 4 fixed flavours": {**ODE, **FIXED},
    "ode, thresholds": {**ODE, **THRESHOLDS, "NumFlavors": 6},
    "ode, given knots": {**ODE, "AlphaS_Qs": KNOTS, "NumFlavors": 6},
}


def doubles(numbers: Sequence[float]) -> ctypes.Array[ctypes.c_double]:
    return (ctypes.c_double * len(numbers))(*numbers)


class Refused(Exception):
    """The library's message."""


class OurSet:
    def __init__(self, library: ctypes.CDLL, folder: Path) -> None:
        self.library, self.handle = library, ctypes.c_void_p()
        self.call("sk_pdf_open", bytes(folder), ctypes.byref(self.handle))

    def call(self, name: str, *arguments: object) -> None:
        error = ctypes.create_string_buffer(2048)
        if self.library[name](*arguments, error):
            raise Refused(error.value.decode())

    def xf(self, pdg: int, x: Sequence[float], q: Sequence[float]) -> list[float]:
        values, count = doubles(x), ctypes.c_size_t(len(x))
        self.call("sk_pdf_xf", self.handle, pdg, count, doubles(x), doubles(q), values)
        return list(values)

    def alpha_s(self, q: Sequence[float]) -> list[float]:
        values = doubles(q)
        self.call("sk_pdf_alpha_s", self.handle, ctypes.c_size_t(len(q)), doubles(q), values)
        return list(values)


def knots_and_between(knots: list[float]) -> list[float]:
    between = [a * (b / a) ** random.random() for a, b in zip(knots, knots[1:])]
    return sorted(knots + between)


def with_both_sides(points: list[float], knots: list[float]) -> list[float]:
    sides = [math.nextafter(q, towards) for q in knots for towards in (0, math.inf)]
    return sorted(points + [q for q in sides if points[0] <= q <= points[-1]])


class Comparison:
    def __init__(self, library: Path, folder: Path) -> None:
        self.library, self.folder = ctypes.CDLL(str(library.absolute())), folder
        self.lhapdf = importlib.import_module("lhapdf")
        self.lhapdf.setVerbosity(0)
        self.lhapdf.pathsPrepend(str(folder))
        self.sets = self.failures = 0

    def open(self, grid: Path, info: dict[str, Any]) -> tuple[OurSet, Any]:
        """Makes a set of the grid file, and opens it in both libraries."""
        self.sets += 1
        name = f"set{self.sets}"
        folder = self.folder / name
        folder.mkdir()
        (folder / f"{name}_0000.dat").symlink_to(grid.absolute())
        flavours = [int(word) for word in subgrids(grid)[0][2].split()]
        entries = {"Format": "lhagrid1", "DataVersion": 1, "Flavors": flavours, **MASSES, **info}
        text = "".join(f"{key}: {value}\n" for key, value in entries.items())
        (folder / f"{name}.info").write_text(text)
        return OurSet(self.library, folder), self.lhapdf.mkPDF(name, 0)

    def report(self, what: str, differences: list[float], tolerance: float) -> None:
        agrees = all(difference <= tolerance for difference in differences)
        self.failures += not agrees
        verdict = "" if agrees else f"  DIFFERS by more than {tolerance:g}"
        print(f"{what:72} {len(differences):8} {max(differences):9.1e}{verdict}", flush=True)

    def densities(self, grid: Path, force_positive: int) -> None:
        ours, theirs = self.open(grid, {**IPOL, "ForcePositive": force_positive})
        unclipped = self.open(grid, IPOL)[1] if force_positive else theirs
        x_knots, q_knots = knots_of(grid)
        xs = knots_and_between(x_knots)
        differences, unknown = [], 0
        for q in with_both_sides(knots_and_between(q_knots), q_knots):
            for pdg in [*theirs.flavors(), 11]:
                expected = [theirs.xfxQ(pdg, x, q) for x in xs]
                for i, value in enumerate(ours.xf(pdg, xs, [q] * len(xs))):
                    if math.isnan(expected[i]) and math.isfinite(value):
                        unknown += 1  # LHAPDF divides by zero beside a repeated knot in x
                        continue
                    if value == expected[i]:
                        differences.append(0.0)
                        continue
                    scale = abs(expected[i])
                    if abs(value - expected[i]) > 1e-12 * scale:  # else it is not worth the time
                        j = bisect.bisect(q_knots, q)
                        around = product(xs[max(0, i - 4) : i + 5], q_knots[max(0, j - 2) : j + 2])
                        nearby = (abs(unclipped.xfxQ(pdg, *point)) for point in around)
                        largest = max(filter(math.isfinite, nearby))
                        scale = max(scale, SMALLEST_SHARE_OF_NEIGHBOURS * largest)
                    differences.append(abs(value - expected[i]) / scale if scale else math.inf)
        suffix = f", ForcePositive {force_positive}" if force_positive else ""
        suffix += f" (LHAPDF: {unknown} NaNs)" if unknown else ""
        self.report(grid.name + suffix, differences, TOLERANCE)

    def outside(self, grid: Path, settings: dict[str, Any]) -> None:
        """Up to four decades below the grid's x, and two beyond its Q."""
        ours, theirs = self.open(grid, {**IPOL, **settings})
        frozen = self.open(grid, {**IPOL, "Extrapolator": "nearest"})[0]
        x_knots, q_knots = knots_of(grid)
        steps = [1 + 1e-9, *(10 ** random.uniform(0, 2) for _ in range(8))]
        small_x = [x_knots[0] / step**2 for step in steps]
        low_q, high_q = [q_knots[0] / x for x in steps], [q_knots[-1] * x for x in steps]
        if settings.get("Extrapolator") == "nearest":
            high_q = []  # there LHAPDF reads past the end of its knots
        points = [
            *product(small_x, knots_and_between(q_knots)),
            *product(small_x + knots_and_between(x_knots)[:-1], low_q + high_q),
        ]
        differences, unknown = [], 0
        for pdg, (x, q) in product([*theirs.flavors(), 11], points):
            try:
                expected = theirs.xfxQ(pdg, x, q)
            except RuntimeError:
                expected = math.inf
            try:
                value = ours.xf(pdg, [x], [q])[0]
            except Refused:
                value = math.inf
            if math.isnan(expected) and math.isfinite(value):
                unknown += 1  # LHAPDF divides by zero beside a repeated knot in x
            elif value == expected or math.inf in (value, expected):
                differences.append(0.0 if value == expected else math.inf)
            else:
                edge = abs(frozen.xf(pdg, [x], [q])[0])
                differences.append(abs(value - expected) / max(abs(expected), edge, NEGLIGIBLE))
        suffix = "".join(f", {key} {value}" for key, value in settings.items())
        suffix += f" (LHAPDF: {unknown} NaNs)" if unknown else ""
        self.report(f"{grid.name}, outside{suffix}", differences, TOLERANCE)

    def coupling(self, grid: Path, name: str) -> None:
        ours, theirs = self.open(grid, COUPLINGS[name])
        solved = name.startswith("ode")
        lowest = 2 if solved else 0.7
        knots = sorted({*KNOTS, *THRESHOLDS.values(), lowest, 1e5})
        knots = [q for q in knots if q >= lowest]
        points = with_both_sides(knots_and_between(knots_and_between(knots)), knots)
        pairs = zip(ours.alpha_s(points), map(theirs.alphasQ, points))
        differences = [abs(value / expected - 1) for value, expected in pairs]
        self.report(f"alpha_s: {name}", differences, SOLVER_TOLERANCE if solved else TOLERANCE)


def subgrids(grid: Path) -> list[list[str]]:
    """The lines of x, Q and flavours that start each subgrid."""
    parts = grid.read_text().split("---")[1:]
    return [part.strip().split("\n", 3)[:3] for part in parts if part.strip()]


def knots_of(grid: Path) -> tuple[list[float], list[float]]:
    """In x and in Q."""
    parts = subgrids(grid)
    x_knots = [float(word) for word in parts[0][0].split()]
    return x_knots, sorted({float(word) for part in parts for word in part[1].split()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grids", nargs="+", type=Path, help="files such as NAME_0000.dat")
    parser.add_argument("--library", type=Path, default=Path("build/lib/libsigmakin.so"))
    arguments = parser.parse_args()
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(arguments.library, Path(folder))
        print(f"{'LHAPDF ' + comparison.lhapdf.version():72} {'values':>8} {'worst':>9}")
        for grid in arguments.grids:
            comparison.densities(grid, 0)
            comparison.outside(grid, {})
        for force_positive in (1, 2):
            comparison.densities(arguments.grids[0], force_positive)
            comparison.outside(arguments.grids[0], {"ForcePositive": force_positive})
        for extrapolator in ("nearest", "error"):
            comparison.outside(arguments.grids[0], {"Extrapolator": extrapolator})
        for name in COUPLINGS:
            comparison.coupling(arguments.grids[0], name)
    sys.exit(1 if comparison.failures else 0)


if __name__ == "__main__":
    main()
