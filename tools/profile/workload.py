"""What is profiled: check.exe with a process, flags and a grid, and what sigmakin says of it."""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from profiles import ProfileError

ROOT = Path(__file__).resolve().parents[2]
BENCHMARK_PROCESSES = (
    "e+ e- > mu+ mu-",
    "g g > t t~",
    "g g > t t~ g",
    "g g > t t~ g g",
    "g g > t t~ g g g",
)
HOST_BACKENDS = ("cpu", "ref")
THREADS = 256


def run(command: Sequence[str | Path]) -> subprocess.CompletedProcess[str]:
    env = {**os.environ, "LC_ALL": "C"}  # so that no locale changes how numbers are printed
    try:
        return subprocess.run(
            command, capture_output=True, text=True, errors="replace", env=env, check=False
        )
    except OSError as error:
        raise ProfileError(f"cannot run {command[0]}: {error.strerror}") from None


def output(command: Sequence[str | Path]) -> str:
    done = run(command)
    if done.returncode != 0:
        message = done.stderr.strip() or done.stdout.strip()
        raise ProfileError(message or f"{command[0]} exited with {done.returncode}")
    return done.stdout


@dataclass(frozen=True)
class Workload:
    programs: Path
    backend: str
    process: str
    flags: tuple[str, ...]
    grid: tuple[int, int] | None

    def program(self, name: str) -> Path:
        path = self.programs.absolute() / name
        if not path.is_file():
            raise ProfileError(f"there is no {path}: run make, or name the folder with --programs")
        return path

    def sigmakin(self, command: str, *arguments: str) -> str:
        """Runs a command of sigmakin with the flags that it shares with check.exe."""
        program = self.program("sigmakin")
        usage = output([program, command, "--help"])
        shared = re.findall(r"(--[a-z-]+) [A-Z]+\b", usage)
        bare = set(re.findall(r"^ +(--[a-z-]+)  ", usage, re.MULTILINE)) - {"--json"}
        flags = ["--backend", self.backend, "--process", self.process]
        for flag, following in zip(self.flags, [*self.flags[1:], ""]):
            if flag.partition("=")[0] in shared:
                flags += [flag] if "=" in flag else [flag, following]
            elif flag in bare:
                flags.append(flag)
        return output([program, command, *flags, *arguments])

    @cached_property
    def facts(self) -> dict[str, Any]:
        """What explain prints. Asking compiles a GPU kernel, so no profiler waits for that."""
        return dict(json.loads(self.sigmakin("explain", "--json")))

    @property
    def stem(self) -> str:
        """The name that a kernel's line information gives its source: gg_ttx for g g > t t~."""
        letters = str(self.facts["process"]).translate(str.maketrans(">~+-", "_xpm"))
        return re.sub(r"\W", "", letters)

    @property
    def shape(self) -> tuple[int, int]:
        """The grid. By default a few milliseconds of work, in well under 2 GB."""
        if self.grid:
            return self.grid
        operations, most_blocks = (2**25, 64) if self.backend in HOST_BACKENDS else (2**36, 16384)
        blocks = max(1, operations // (THREADS * int(self.facts["operations"])))
        return min(1 << (blocks.bit_length() - 1), most_blocks), THREADS

    @property
    def events(self) -> int:
        return self.shape[0] * self.shape[1]

    def command(self, iterations: int) -> list[str]:
        flags = ["--backend", self.backend, "--process", self.process, *self.flags]
        return [str(self.program("check.exe")), *flags, "-p", *map(str, (*self.shape, iterations))]

    def report(self, iterations: int) -> dict[str, str]:
        """The lines of check.exe's report, by label."""
        pairs = (line.partition(" = ") for line in output(self.command(iterations)).splitlines())
        return {label.strip(): text.strip() for label, _, text in pairs}


def device_name(report: dict[str, str]) -> str:
    """`cuda (NVIDIA H100, sm_90)` gives what is in the brackets, and `cpu` itself."""
    return re.sub(r"^\w+ \((.*)\)$", r"\1", report["Back end"])


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def grid(text: str) -> tuple[int, int]:
    blocks, times, threads = text.partition("x")
    if not times:
        raise argparse.ArgumentTypeError(f"'{text}' is not a grid such as 2048x256")
    return positive(blocks), positive(threads)


def make_parser(
    description: str | None, folder: str, draws: bool = True
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description,
        epilog="Any other flag, such as --precision float, goes to check.exe.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--grid", type=grid, metavar="BLOCKSxTHREADS", help="the events (default: by their cost)"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path(folder),
        metavar="FOLDER",
        help=f"where the files go (default: {folder})",
    )
    parser.add_argument(
        "--programs",
        type=Path,
        default=ROOT / "build/bin",
        metavar="FOLDER",
        help="where check.exe and sigmakin are (default: this checkout's build/bin)",
    )
    if draws:
        parser.add_argument(
            "--no-plot", action="store_true", help="draw nothing: needs no matplotlib"
        )
    return parser


def run_command(body: Callable[[], None]) -> None:
    """Turns a failure into one message and exit status 1."""
    try:
        body()
    except (ProfileError, OSError) as error:
        sys.exit(f"{Path(sys.argv[0]).name}: {error}")
