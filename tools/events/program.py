"""Runs the sigmakin program."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1] / "madgraph"))

from commands import ValidationError, output


def parser_for(description: str | None, needs_grid: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--programs", type=Path, default=Path("build/bin"), help="their folder")
    parser.add_argument("--backend", default="cpu")
    if needs_grid:
        parser.add_argument(
            "--grid", type=Path, required=True, help="NNPDF23_lo_as_0130_qed_0000.dat"
        )
    return parser


def command_line(arguments: argparse.Namespace, command: str, flags: Sequence[str]) -> list[str]:
    return [str(arguments.programs / "sigmakin"), command, "--backend", arguments.backend, *flags]


def sigmakin(arguments: argparse.Namespace, command: str, flags: Sequence[str]) -> dict[str, Any]:
    facts: dict[str, Any] = json.loads(output(command_line(arguments, command, [*flags, "--json"])))
    return facts


def conclude(check: Callable[[argparse.Namespace], bool], arguments: argparse.Namespace) -> None:
    """Exits with 0 if the check passes, 1 if it fails, and 2 if it cannot be made."""
    try:
        passed = check(arguments)
    except (ValidationError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    print("passed" if passed else "FAILED")
    sys.exit(0 if passed else 1)
