#!/usr/bin/env python3
"""The regression gate: exact counts against a baseline, and timing against a base commit.

It fails on a regression, and also on anything that it could not check."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from pathlib import Path

import base
import counts
import timing
from compare import BenchError

HERE = Path(__file__).resolve().parent


def program(args: argparse.Namespace, name: str) -> Path:
    path: Path = args.programs.absolute() / name
    if not path.is_file():
        raise BenchError(f"there is no {path}: run make, or name the folder with --programs")
    return path


def update(args: argparse.Namespace) -> bool:
    counts.write_baseline(args.baseline, counts.count(program(args, "sigmakin")))
    print(f"Wrote {args.baseline}.")
    return True


def conclude(args: argparse.Namespace, passed: bool, unchecked: list[str]) -> bool:
    for reason in unchecked:
        print(f"NOT CHECKED: {reason}")
    if unchecked and not args.allow_unchecked:
        print("The gate fails on what it could not check, unless --allow-unchecked is given.")
        return False
    return passed


def check_counts(args: argparse.Namespace) -> bool:
    baseline = counts.read_baseline(args.baseline)
    return conclude(args, *counts.check(counts.count(program(args, "sigmakin")), baseline))


def check_timing(args: argparse.Namespace) -> bool:
    ours = program(args, "check.exe")
    with tempfile.TemporaryDirectory(prefix="sigmakin-base-") as folder:
        if args.base_check:
            theirs = args.base_check.absolute()
            if not theirs.is_file():
                raise BenchError(f"there is no {theirs}")
        else:
            try:
                commit = base.find(args.baseline.absolute(), args.base)
                print(f"The base is {commit[:10]}.", flush=True)
                theirs = base.build(args.baseline.absolute(), commit, Path(folder))
            except base.NoBaseError as error:
                if args.base:  # whoever names a base wants that comparison
                    raise BenchError(str(error)) from None
                return conclude(args, True, [f"timing: {error}"])
        backends, missing = ([args.backend], []) if args.backend else timing.find_backends(ours)
        passed, untimed = timing.check(theirs, ours, backends, args.process or list(timing.GRIDS))
        return conclude(args, passed, missing + untimed)


def parse_arguments() -> argparse.Namespace:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument(
        "--programs",
        type=Path,
        default=HERE.parents[1] / "build/bin",
        metavar="FOLDER",
        help="where check.exe and sigmakin are (default: this checkout's build/bin)",
    )
    shared.add_argument("--baseline", type=Path, default=HERE / "baseline.json", metavar="FILE")
    checking = argparse.ArgumentParser(add_help=False, parents=[shared])
    checking.add_argument(
        "--allow-unchecked",
        action="store_true",
        help="pass although a GPU, the baseline's NVRTC or the base commit is missing",
    )

    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(dest="mode", required=True)
    for name, action, flags, text in (
        ("counts", check_counts, checking, "fail if a count is above the baseline's"),
        ("update", update, shared, "write the counts to the baseline"),
    ):
        modes.add_parser(name, parents=[flags], help=text).set_defaults(action=action)
    timed = modes.add_parser("timing", parents=[checking], help="fail on a clear loss of speed")
    timed.set_defaults(action=check_timing)
    bases = timed.add_mutually_exclusive_group()
    bases.add_argument(
        "--base", metavar="COMMIT", help="default: the one before the baseline's last change"
    )
    bases.add_argument("--base-check", type=Path, metavar="PROGRAM", help="a base that is built")
    timed.add_argument("--backend", choices=("cpu", "cuda", "hip"), help="default: cpu and the GPU")
    timed.add_argument(
        "--process",
        action="append",
        choices=list(timing.GRIDS),
        metavar="PROCESS",
        help="one of the five benchmark processes; may be repeated (default: all)",
    )
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    os.environ["SIGMAKIN_TUNINGS"] = "off"  # the gate is about the planner's own choices
    try:
        sys.exit(0 if args.action(args) else 1)
    except (BenchError, OSError) as error:
        sys.exit(f"gate.py: {error}")


if __name__ == "__main__":
    main()
