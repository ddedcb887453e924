#!/usr/bin/env python3
"""Runs `sigmakin run --check` on each distinct leading-order proc card under a folder, such as the
cards of cms-sw/genproductions, and tallies the refusals. Cards whose model is neither built in nor
in SIGMAKIN_MODEL_PATH are only counted."""

from __future__ import annotations

import argparse
import os
import re
import subprocess
from collections import Counter
from pathlib import Path

from program import command_line, conclude, parser_for

BUILT_IN = {"sm", "loop_sm", "heft"}
LEAST_ACCEPTED = 0.9
PATIENCE_S = 300


def physics_of(card: Path) -> tuple[str, ...]:
    """The commands that make two cards differ in more than their names."""
    lines = (line.split("#")[0] for line in card.read_text(errors="replace").splitlines())
    commands = (" ".join(line.split()) for line in lines)
    return tuple(c for c in commands if re.match("import|define|generate|add ", c))


def distinct_cards(folder: Path) -> dict[tuple[str, ...], Path]:
    cards: dict[tuple[str, ...], Path] = {}
    for card in sorted(folder.rglob("*proc_card*.dat")):
        physics = physics_of(card) if card.is_file() else ()
        has_process = any(command.startswith(("generate", "add")) for command in physics)
        if has_process and "[" not in "".join(physics):
            cards.setdefault(physics, card)
    return cards


def has_model(physics: tuple[str, ...]) -> bool:
    names = re.findall(
        r"^import (?:model\S* )?(?:-\S+ )*([^\s-]+)", "\n".join(physics), re.MULTILINE
    )
    folders = os.environ.get("SIGMAKIN_MODEL_PATH", "").split(":")
    return not names or names[-1] in BUILT_IN or any(Path(f, names[-1]).is_dir() for f in folders)


def refusals(arguments: argparse.Namespace, card: Path) -> list[str]:
    command = command_line(arguments, "run", [str(card), "--check", *arguments.flag])
    try:
        done = subprocess.run(command, capture_output=True, timeout=PATIENCE_S, check=False)
    except subprocess.TimeoutExpired:
        return [f"no answer within {PATIENCE_S} s"]
    lines = done.stderr.decode(errors="replace").splitlines()
    problems = [line for line in lines if not re.search("warning: |problems:$|planning", line)]
    return (problems or [f"exit status {done.returncode}"]) if done.returncode else []


def check(arguments: argparse.Namespace) -> bool:
    cards = distinct_cards(arguments.folder)
    tried = [card for physics, card in cards.items() if has_model(physics)]
    causes: Counter[str] = Counter()
    for card in tried:
        if problems := refusals(arguments, card):
            print(card.relative_to(arguments.folder), *problems, sep="\n    ", flush=True)
            cause = re.sub(r"^(sigmakin:)? *(\S+(, line \d+)?: )?", "", problems[0])
            causes[re.sub(r"'[^']*'", "'...'", cause)[:70]] += 1
    for cause, count in causes.most_common():
        print(f"{count:4} {cause}")
    accepted = len(tried) - sum(causes.values())
    print(f"{len(cards)} distinct cards, {len(tried)} with a model here, {accepted} accepted")
    return bool(tried) and accepted >= LEAST_ACCEPTED * len(tried)


def main() -> None:
    parser = parser_for(__doc__, needs_grid=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--flag", action="append", default=[], help="as in --flag=--skip-madspin")
    conclude(check, parser.parse_args())


if __name__ == "__main__":
    main()
