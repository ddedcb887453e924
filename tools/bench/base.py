"""Finds and builds the commit that the gate times against."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path


class NoBaseError(Exception):
    """There is no base to time against."""


def call(folder: Path, *command: str, stdin: bytes = b"") -> bytes:
    try:
        done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, check=False)
    except OSError as error:
        raise NoBaseError(f"cannot run {command[0]}: {error.strerror}") from None
    if done.returncode != 0:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        raise NoBaseError("\n".join([f"{command[0]} failed:", *lines[-8:]]))
    return done.stdout


def find(baseline: Path, revision: str | None) -> str:
    """`revision`, or else the parent of the last commit that changed the baseline.

    So the base is the same however many commits arrive at once, and small losses add up."""
    folder = baseline.parent
    if revision is None:
        last = call(folder, "git", "log", "-1", "--format=%H", "--", baseline.name).decode().strip()
        revision = f"{last}^" if last else "HEAD"
    try:
        wanted = ("--verify", "--end-of-options", f"{revision}^{{commit}}")
        return call(folder, "git", "rev-parse", *wanted).decode().strip()
    except NoBaseError:
        raise NoBaseError(
            f"this clone has no commit {revision}; if it is shallow, run git fetch --unshallow"
        ) from None


def build(baseline: Path, commit: str, folder: Path) -> Path:
    """The commit's check.exe. CC, CFLAGS and the like come from the environment."""
    root = call(baseline.parent, "git", "rev-parse", "--show-toplevel")
    archive = call(Path(os.fsdecode(root.rstrip(b"\n"))), "git", "archive", commit)
    call(folder, "tar", "-x", stdin=archive)
    program = "build/bin/check.exe"
    try:
        call(folder, "make", "-s", f"-j{len(os.sched_getaffinity(0))}", "BUILD=build", program)
    except NoBaseError as error:
        raise NoBaseError(f"{commit[:10]} does not build: {error}") from None
    return folder / program
