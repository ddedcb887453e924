#!/usr/bin/env python3
"""Compare sigmakin with pyamplicol on processes whose only massive legs are tops, at zero width.

pyamplicol shares no colour algebra with sigmakin, and reaches nine legs. A width would break gauge
invariance, and with it the agreement of two programs in different gauges.
"""

from __future__ import annotations

import argparse
import importlib
import importlib.metadata
import random
import re
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import agreement
import reference
import speed
from commands import ValidationError
from phase_space import Event, random_event
from validate import add_programs_flag, positive

DEFAULT_CARD = Path(__file__).resolve().parents[2] / "tests/reference" / reference.DEFAULT_CARD
MODEL = "no_top_width"
TOP_MASS = 173.0
PARAMETERS = {
    "particle.6.mass": TOP_MASS,
    "particle.6.width": 0.0,
    "normalization.alpha_s_me_check": 0.118,
}
TIMED_EVENTS = 128


def pyamplicol(module: str = "") -> Any:
    try:
        return importlib.import_module("pyamplicol" + module)
    except ImportError:
        raise ValidationError("this Python lacks pyamplicol: pip install pyamplicol") from None


def process_name(process: str) -> str:
    """As in MadGraph's folders: g g > t t~ gives gg_ttx."""
    return process.translate(str.maketrans({" ": "", ">": "_", "~": "x", "+": "p", "-": "m"}))


def events_of(process: str, seed: int, count: int) -> list[Event]:
    generator = random.Random(f"{seed} {process}")
    masses = [TOP_MASS if leg in ("t", "t~") else 0 for leg in process.split() if leg != ">"]
    return [random_event(generator, 2, masses) for _ in range(count)]


def load(args: argparse.Namespace, process: str) -> Any:
    """pyamplicol's evaluator, which is generated unless the folder has it."""
    artifact = args.folder / "pyamplicol" / f"{process_name(process)}-{args.execution_mode}"
    if not artifact.exists():
        artifact.parent.mkdir(parents=True, exist_ok=True)
        config = pyamplicol(".config")
        settings = config.RunConfig(
            action="generate",
            color=config.ColorConfig(accuracy="full"),
            generation=config.GenerationConfig(workers=1, emit_api_bundle=False),
            evaluator=config.EvaluatorConfig(execution_mode=args.execution_mode),
        )
        pyamplicol().Generator(settings).generate(process, artifact)
    return pyamplicol().Runtime.load(artifact, model_parameters=PARAMETERS)


def store_card(folder: Path) -> None:
    card = re.sub(r"(?m)^(DECAY +6) \S+", r"\1 0.000000e+00", DEFAULT_CARD.read_text())
    path = folder / reference.card_name(MODEL)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(card)


def store_values(args: argparse.Namespace, process: str) -> Path:
    events = events_of(process, args.seed, args.rows)
    values = load(args, process).evaluate(events)
    rows = ([x for p in event for x in p] + [value.real] for event, value in zip(events, values))
    version = importlib.metadata.version("pyamplicol")
    headers = {
        "process": process,
        "card": reference.card_name(MODEL),
        "source": f"pyamplicol {version}, built-in-sm, full colour, {args.execution_mode}",
        "spacelike-widths": "kept",
        "columns": reference.COLUMNS,
    }
    path = Path(args.folder, "me", f"{process_name(process)}.txt")
    reference.write(path, headers, [" ".join(f"{x:.17e}" for x in row) for row in rows])
    return path


def run_values(args: argparse.Namespace) -> bool:
    store_card(args.folder)
    tables = [reference.read(store_values(args, process)) for process in args.process]
    return agreement.compare(args.programs.absolute() / "sigmakin", args.backend, tables)


def their_rate(evaluator: Any, events: list[Event]) -> float:
    """By its own timer, which leaves Python out, divided by the run's share of the core."""
    config = pyamplicol().BenchmarkConfig(target_runtime=1.0, batch_size=len(events))
    used, start = time.process_time(), time.monotonic()
    result = pyamplicol().BenchmarkRunner(config).run(evaluator, points=events)
    share = (time.process_time() - used) / (time.monotonic() - start)
    return float(1 / result.wall_time_per_point / share)


def run_speed(args: argparse.Namespace) -> bool:
    check, core = args.programs.absolute() / "check.exe", speed.pin_to_one_core()
    print(f"Events for each second of CPU time on core {core}, median of {args.repeats} runs.\n")
    print("| Process | sigmakin | pyamplicol | Ratio |\n| --- | --- | --- | --- |")
    for process in args.process:
        evaluator = load(args, process)
        events = events_of(process, 1, TIMED_EVENTS)
        iterations = speed.iterations_for(check, process, 1)
        rounds = [
            (speed.sigmakin_rate(check, process, iterations), their_rate(evaluator, events))
            for _ in range(args.repeats)
        ]
        ours, theirs = map(statistics.median, zip(*rounds))
        print(f"| `{process}` | {ours:.2e} | {theirs:.2e} | {ours / theirs:.1f} |", flush=True)
    return True


def parse_arguments() -> argparse.Namespace:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("folder", type=Path, help="for the tables and pyamplicol's evaluators")
    shared.add_argument(
        "--process",
        nargs="+",
        default=["g g > t t~" + " g" * gluons for gluons in range(4)],
        help="(default: g g > t t~ with 0 to 3 gluons)",
    )
    shared.add_argument(
        "--execution-mode",
        choices=("recurrence", "compiled", "eager", "on-the-fly"),
        default="recurrence",
        help="pyamplicol's (default: recurrence)",
    )
    add_programs_flag(shared)

    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(dest="mode", required=True)
    mode = modes.add_parser("values", parents=[shared], help="store its values, and compare")
    mode.add_argument("--backend", default="ref", help="(default: ref)")
    mode.add_argument("--seed", type=int, default=1, help="of the events (default: 1)")
    mode.add_argument("--rows", type=positive, default=4, help="events a process (default: 4)")
    mode.set_defaults(run=run_values)

    mode = modes.add_parser("speed", parents=[shared], help="time both on one core")
    mode.add_argument("--repeats", type=positive, default=5, help="runs of each (default: 5)")
    mode.set_defaults(run=run_speed)
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    try:
        sys.exit(0 if args.run(args) else 1)
    except (ValidationError, OSError) as error:
        sys.exit(f"amplicol.py: {error}")


if __name__ == "__main__":
    main()
