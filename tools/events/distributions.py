#!/usr/bin/env python3
"""Generates a sample with the settings of one that madevent.py has made, and compares the two in
chi-square tests. Needs pylhe."""

from __future__ import annotations

import argparse
import bisect
import json
import math
import tempfile
from collections import defaultdict
from collections.abc import Hashable
from pathlib import Path

from cases import CASES
from chi_square import compare, survival
from observables import Event, read
from program import conclude, parser_for, sigmakin

CHANCE_OF_FALSE_ALARM = 0.01
QUANTILES = [0.005, 0.02, *(k / 20 for k in range(1, 20)), 0.98, 0.995]

Binned = list[tuple[Hashable, float]]


def binned(samples: list[list[Event]]) -> dict[str, list[Binned]]:
    """By observable and sample. Numbers are binned by the quantiles of both samples together."""
    numbers: dict[str, list[list[tuple[float, float]]]] = defaultdict(lambda: [[], []])
    classes: dict[str, list[Binned]] = defaultdict(lambda: [[], []])
    for side, sample in enumerate(samples):
        for event in sample:
            for name, number in event.numbers():
                numbers[name][side].append((number, event.weight))
            for name, key in event.classes():
                classes[name][side].append((key, event.weight))
    result: dict[str, list[Binned]] = {}
    for name, sides in numbers.items():
        pooled = sorted(number for entries in sides for number, _ in entries)
        edges = [pooled[int(quantile * len(pooled))] for quantile in QUANTILES]
        result[name] = [[(bisect.bisect(edges, x), w) for x, w in entries] for entries in sides]
    return {**result, **classes}


def compare_samples(samples: list[list[Event]], skipped: str | None) -> bool:
    tests = {name: compare(sides) for name, sides in binned(samples).items()}
    passed = True
    for name, (chi_square, degrees) in tests.items():
        chance = survival(chi_square, degrees) if degrees else 1
        if skipped and name.startswith(skipped):
            verdict = "  not tested: MadEvent ran without --free-colour-flows"
        else:
            verdict = "" if chance > CHANCE_OF_FALSE_ALARM / len(tests) else "  FAILED"
            passed &= not verdict
        print(f"{name:28} chi-square {chi_square:7.1f} / {degrees:<4} p = {chance:.3f}{verdict}")
    return passed


def check(arguments: argparse.Namespace) -> bool:
    theirs = json.loads((arguments.folder / "result.json").read_text())
    case = CASES[theirs["case"]]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "events.lhe.gz"
        flags = ["--events", str(arguments.events), "--seed", str(arguments.seed), "-o", str(path)]
        ours = sigmakin(arguments, "generate", case.flags(arguments.grid) + flags)
        samples = [read(path), read(arguments.folder / "events.lhe.gz")]
    print(case.process)
    for name, facts, sample in zip(("sigmakin", "MadEvent"), (ours, theirs), samples):
        sigma = f"{facts['sigma_pb']:.5g} +- {facts['error_pb']:.2g} pb"
        lines = sum(bool(event.resonances) for event in sample) / len(sample)
        print(f"{name}: {sigma}, {len(sample)} events, {lines:.1%} with resonance lines")
    error = math.hypot(ours["error_pb"], theirs["error_pb"])
    print(f"difference: {(ours['sigma_pb'] - theirs['sigma_pb']) / error:+.1f} sigma")
    restricted = case.has_several_flows and not theirs["free_colour_flows"]
    same_shapes = compare_samples(samples, "colour flows" if restricted else None)
    return same_shapes and len(samples[0]) == arguments.events


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("folder", type=Path, help="of madevent.py")
    parser.add_argument("--events", type=int, default=50000)
    parser.add_argument("--seed", type=int, default=1)
    conclude(check, parser.parse_args())


if __name__ == "__main__":
    main()
