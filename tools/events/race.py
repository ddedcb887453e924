#!/usr/bin/env python3
"""Times `sigmakin run` on one core, from the script of a job_sample.py folder to the finished file.
Then checks that ten times the events need no more memory."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "madgraph"))

from commands import ValidationError
from cpu_time import pin
from job_sample import SCRIPT
from program import command_line, conclude, parser_for

MOST_MEMORY_GROWTH = 1.1


@dataclass(frozen=True)
class Run:
    cpu_s: float  # with the compilers that it starts
    peak_mib: float


def timed(arguments: argparse.Namespace, name: str, flags: list[str], folder: Path) -> Run:
    """Runs a command of sigmakin on one thread, with its cache in the folder."""
    command = command_line(arguments, name, flags)
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder), "SIGMAKIN_TUNINGS": "off"}
    environment["OMP_NUM_THREADS"] = "1"
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise ValidationError(f"sigmakin exited with {child.returncode}")
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def print_time(what: str, events: int, seconds: float, note: str = "") -> None:
    print(f"{what:42} {seconds:7.1f} s of CPU {events / seconds:8.1f} events/s  {note}", flush=True)


def check(arguments: argparse.Namespace) -> bool:
    theirs = json.loads((arguments.folder / "result.json").read_text())
    events = theirs["events"]
    print_time("MadGraph, from nothing", events, theirs["cpu_s"])
    pin()
    with tempfile.TemporaryDirectory() as name:
        flags = [str(arguments.folder / SCRIPT), "-o", f"{name}/events.lhe.gz", "--events"]
        cold, warm, longer = (
            timed(arguments, "run", [*flags, str(count)], Path(name))
            for count in (events, events, 10 * events)
        )
    speedup = theirs["cpu_s"] / cold.cpu_s
    print_time("sigmakin, cold cache", events, cold.cpu_s, f"{speedup:.1f} times as fast")
    running = theirs["cpu_s"] - theirs["compiler_cpu_s"]
    note = f"{running / warm.cpu_s:.1f} times as fast as MadGraph without its compiler"
    print_time("sigmakin, warm cache", events, warm.cpu_s, note)
    print_time("sigmakin, ten times the events", 10 * events, longer.cpu_s)
    print(f"peak memory: {warm.peak_mib:.1f} MiB, and {longer.peak_mib:.1f} for ten times as many")
    return speedup >= arguments.least and longer.peak_mib <= MOST_MEMORY_GROWTH * warm.peak_mib


def main() -> None:
    parser = parser_for(__doc__, needs_grid=False)
    parser.add_argument("folder", type=Path, help="of job_sample.py")
    parser.add_argument("--least", type=float, default=30, help="the speed-up that passes")
    conclude(check, parser.parse_args())


if __name__ == "__main__":
    main()
