#!/usr/bin/env python3
"""Compare two profiles, kernel by kernel."""

from __future__ import annotations

import argparse
from pathlib import Path

import plots
from profiles import FIGURES, Kernel, ProfileError, align, cell, load
from workload import run_command


def change(label: str, before: float | None, after: float | None) -> str:
    if before is None or after is None or before == after:
        return ""
    if label.endswith("(%)"):
        return f"{after - before:+.1f} points"
    return f"{after / before - 1:+.1%}" if before else "from 0"


def compare(before: Kernel, after: Kernel) -> str:
    lines = [
        (label, style, before.figures.get(key), after.figures.get(key))
        for key, label, style in FIGURES
    ]
    lines += [
        (f"Stall {reason} (%)", ".1f", before.stalls.get(reason, 0), after.stalls.get(reason, 0))
        for reason in dict.fromkeys(before.top_stalls() + after.top_stalls())
    ]
    rows = [
        [label, cell(old, style), cell(new, style), change(label, old, new)]
        for label, style, old, new in lines
        if (old, new) != (None, None)
    ]
    return align([[before.name, "Before", "After", "Change"], *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before", type=Path, help="a .json file of nsight.py or rocprof.py")
    parser.add_argument("after", type=Path)
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw both on one roofline")
    args = parser.parse_args()
    before, after = load(args.before), load(args.after)
    old, new = ({kernel.name: kernel for kernel in p.kernels} for p in (before, after))
    if not old.keys() & new.keys():
        raise ProfileError("the profiles have no kernel in common")
    print(f"Before: {before.heading()}\nAfter:  {after.heading()}")
    for name in {**old, **new}:
        if name in old and name in new:
            print("\n" + compare(old[name], new[name]))
        else:
            print(f"\n{name} is only in {args.before if name in old else args.after}")
    if args.plot:
        plots.roofline([before, after], args.plot, ["before", "after"])


if __name__ == "__main__":
    run_command(main)
