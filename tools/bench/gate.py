#!/usr/bin/env python3
"""The regression gate: exact counts against a baseline, and timing against a base commit."""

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


def check_counts(args: argparse.Namespace) -> bool:
    baseline = counts.read_baseline(args.baseline)
    return counts.check(counts.count(program(args, "sigmakin")), baseline)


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
                print(f"NOT CHECKED: timing: {error}")
                return True
        backends = [args.backend] if args.backend else timing.find_backends(ours)
        return timing.check(theirs, ours, backends, args.process or list(timing.GRIDS))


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

    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(dest="mode", required=True)
    for name, action, text in (
        ("counts", check_counts, "fail if a count is above the baseline's"),
        ("update", update, "write the counts to the baseline"),
    ):
        modes.add_parser(name, parents=[shared], help=text).set_defaults(action=action)
    timed = modes.add_parser("timing", parents=[shared], help="fail on a clear loss of speed")
    timed.set_defaults(action=check_timing)
    bases = timed.add_mutually_exclusive_group()
    bases.add_argument(
        "--base", metavar="COMMIT", help="default: the one before the baseline's last change"
    )
    bases.add_argument("--base-check", type=Path, metavar="PROGRAM", help="a base that is built")
    timed.add_argument(
        "--backend", choices=("cpu", "cuda", "hip"), help="default: cpu, and a GPU if there is one"
    )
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
