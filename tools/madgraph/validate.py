#!/usr/bin/env python3
"""Compare sigmakin with MadGraph5_aMC@NLO; see docs/measurements/validation.md."""

from __future__ import annotations

import argparse
import sys
from itertools import islice
from pathlib import Path

import agreement
import draw
import reference
import speed
import standalone
from commands import ValidationError

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE.parents[1] / "build/bin"
# The driver holds 1,024 events, and each row comes with its rotations.
MOST_ROWS = 1024 // (reference.ROTATIONS + 1)


def read_cases(path: Path) -> list[draw.Case]:
    cases = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        fields = line.partition("#")[0].strip().split(maxsplit=2)
        if len(fields) == 3 and ">" in fields[2]:
            cases.append(draw.Case(*fields))
        elif fields:
            raise ValidationError(f"{path}:{number}: expected a name, a model and a process")
    return cases


def chosen_cases(args: argparse.Namespace) -> list[draw.Case]:
    return read_cases(args.list) if args.list else list(islice(draw.cases(args.seed), args.count))


def make_empty(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise ValidationError(f"{folder} is not empty")


def run_draw(args: argparse.Namespace) -> bool:
    for case in islice(draw.cases(args.seed), args.count):
        print(case.name, case.model, case.process)
    return True


def run_generate(args: argparse.Namespace) -> bool:
    cases = chosen_cases(args)
    make_empty(args.folder)
    for model in sorted({case.model for case in cases}):
        group = [case for case in cases if case.model == model]
        print(f"MadGraph writes {len(group)} processes of {model}", flush=True)
        # One process that surely exists, so that MadGraph always writes the model's card.
        processes = [*(case.process for case in group), "z > e+ e-"]
        work = args.folder / "madgraph" / model
        *results, last = standalone.generate(args.madgraph, work, model, processes, "-O0")
        reference.store_card(args.folder, model, existing(last, processes[-1]).card)
        for case, result in zip(group, results):
            print(" ", case.name, case.process, flush=True)
            if isinstance(result, standalone.Refusal):
                reference.store_refusal(args.folder, case, result)
            else:
                result.compile()
                reference.store_values(args.folder, case, result, args.seed, args.rows)
    return True


def existing(
    result: standalone.Standalone | standalone.Refusal, text: str
) -> standalone.Standalone:
    if isinstance(result, standalone.Refusal):
        raise ValidationError(f"MadGraph has {result.reason} for '{text}'")
    return result


def run_compare(args: argparse.Namespace) -> bool:
    tables = reference.read_all(args.folder, args.only)
    return agreement.compare(args.programs.absolute() / "sigmakin", args.backend, tables)


def run_speed(args: argparse.Namespace) -> bool:
    processes = args.process or speed.PROCESSES
    make_empty(args.folder)
    work = args.folder / "madgraph"
    results = standalone.generate(args.madgraph, work, "sm", processes, args.fflags)
    codes = {process: existing(result, process) for process, result in zip(processes, results)}
    for code in codes.values():
        code.compile()
    return speed.compare(args.programs.absolute() / "check.exe", codes, args.repeats, args.seconds)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def add_programs_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--programs",
        type=Path,
        default=PROGRAMS,
        help="the folder of sigmakin and check.exe (default: build/bin in this checkout)",
    )


def parse_arguments() -> argparse.Namespace:
    drawn = argparse.ArgumentParser(add_help=False)
    drawn.add_argument("--seed", type=int, default=1, help="of processes and events (default: 1)")
    drawn.add_argument("--count", type=positive, default=300, help="processes (default: 300)")
    theirs = argparse.ArgumentParser(add_help=False)
    theirs.add_argument("--madgraph", type=Path, required=True, help="the path of mg5_aMC")
    theirs.add_argument("folder", type=Path, help="a new or empty folder")
    ours = argparse.ArgumentParser(add_help=False)
    add_programs_flag(ours)

    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(dest="mode", required=True)
    mode = modes.add_parser("draw", parents=[drawn], help="print the random processes")
    mode.set_defaults(run=run_draw)

    mode = modes.add_parser("generate", parents=[theirs, drawn], help="store MadGraph's values")
    mode.add_argument("--list", type=Path, help="a file like conventions.txt, in place of the draw")
    mode.add_argument("--rows", type=positive, default=4, help="events a process (default: 4)")
    mode.set_defaults(run=run_generate)

    mode = modes.add_parser("compare", parents=[ours], help="run sigmakin on stored values")
    mode.add_argument("folder", type=Path, help="what 'generate' wrote, or tests/reference")
    mode.add_argument("--backend", default="ref", help="(default: ref)")
    mode.add_argument("--only", default="*", metavar="PATTERN", help="tables, such as 'chain_*'")
    mode.set_defaults(run=run_compare)

    mode = modes.add_parser("speed", parents=[theirs, ours], help="time both on one core")
    mode.add_argument("--process", action="append", help="in place of the four; may be repeated")
    mode.add_argument("--fflags", default="-O3", help="for MadGraph's code (default: -O3)")
    mode.add_argument("--repeats", type=positive, default=5, help="runs of each (default: 5)")
    mode.add_argument("--seconds", type=positive, default=1, help="of each run (default: 1)")
    mode.set_defaults(run=run_speed)

    args = parser.parse_args()
    if args.mode == "generate" and args.rows > MOST_ROWS:
        parser.error(f"--rows is at most {MOST_ROWS}")
    return args


def main() -> None:
    args = parse_arguments()
    try:
        sys.exit(0 if args.run(args) else 1)
    except (ValidationError, OSError) as error:
        sys.exit(f"validate.py: {error}")


if __name__ == "__main__":
    main()
