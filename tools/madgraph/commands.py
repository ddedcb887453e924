"""Running other programs."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path


class ValidationError(Exception):
    """The comparison could not be made."""


def attempt(
    command: Sequence[str | Path],
    stdin: str = "",
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            input=stdin,
            cwd=folder,
            env={**os.environ, **(environment or {})},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise ValidationError(f"cannot run {command[0]}: {error.strerror}") from None


def output(command: Sequence[str | Path], stdin: str = "", folder: Path | None = None) -> str:
    done = attempt(command, stdin, folder)
    if done.returncode != 0:
        message = (done.stderr or done.stdout).strip()
        raise ValidationError(f"{command[0]} exited with {done.returncode}: {message}")
    return done.stdout
