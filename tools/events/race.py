#!/usr/bin/env python3
"""Times sigmakin on one core, from command to finished file, with the settings and the number of
events of a run of madevent.py. Then checks that ten times the events need no more memory."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1] / "madgraph"))

from cases import CASES
from commands import ValidationError
from cpu_time import pin
from program import command_line, conclude, parser_for

LEAST_SPEEDUP = 10
MOST_MEMORY_GROWTH = 1.1


@dataclass(frozen=True)
class Run:
    facts: dict[str, Any]
    cpu_s: float  # with the compilers that it starts
    wall_s: float
    peak_mib: float


def timed(arguments: argparse.Namespace, name: str, flags: list[str], folder: Path) -> Run:
    """Runs a command of sigmakin on one thread, with its cache in the folder."""
    command = command_line(arguments, name, [*flags, "--json"])
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder), "SIGMAKIN_TUNINGS": "off"}
    start = time.monotonic()
    with tempfile.TemporaryFile() as report:
        child = subprocess.Popen(
            command, stdout=report, env={**environment, "OMP_NUM_THREADS": "1"}
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            raise ValidationError(f"sigmakin exited with {child.returncode}")
        wall_s = time.monotonic() - start
        report.seek(0)
        facts = json.load(report)
    return Run(facts, usage.ru_utime + usage.ru_stime, wall_s, usage.ru_maxrss / 1024)


def generate(arguments: argparse.Namespace, case: str, events: int, folder: Path) -> Run:
    flags = [*CASES[case].flags(arguments.grid), "--events", str(events)]
    return timed(arguments, "generate", [*flags, "-o", str(folder / "events.lhe.gz")], folder)


def print_time(what: str, events: int, seconds: float, note: str = "") -> None:
    print(f"{what:42} {seconds:7.1f} s of CPU {events / seconds:8.1f} events/s  {note}", flush=True)


def check(arguments: argparse.Namespace) -> bool:
    theirs = json.loads((arguments.folder / "result.json").read_text())
    case, events = theirs["case"], theirs["events"]
    whole = theirs["output"]["cpu_s"] + theirs["launch"]["cpu_s"]
    running = theirs["launch"]["cpu_s"] - theirs["launch"]["compiler_cpu_s"]
    print(f"{events} events of {CASES[case].process}")
    print_time("MadEvent", events, whole)
    print_time("MadEvent, without writing or compiling code", events, running)
    pin()
    with tempfile.TemporaryDirectory() as folder:
        runs = []
        for what, rival in (("cold", whole), ("warm", running)):
            runs.append(run := generate(arguments, case, events, Path(folder)))
            note = f"{rival / run.cpu_s:.1f} times as fast; {run.wall_s:.1f} s on the clock"
            print_time(f"sigmakin, {what} cache", events, run.cpu_s, note)
        cold, warm = runs
        longer = generate(arguments, case, 10 * events, Path(folder))
    print_time("sigmakin, ten times the events", 10 * events, longer.cpu_s)
    print(f"peak memory: {warm.peak_mib:.1f} MiB, and {longer.peak_mib:.1f} for ten times as many")
    for name, facts in (("MadEvent", theirs), ("sigmakin", longer.facts)):
        print(f"{name}: {facts['sigma_pb']:.5g} +- {facts['error_pb']:.2g} pb")
    print(f"excess of overweight events: {warm.facts['overweight_share']:.2%}")
    fast = min(whole / cold.cpu_s, running / warm.cpu_s) >= LEAST_SPEEDUP
    return fast and longer.peak_mib <= MOST_MEMORY_GROWTH * warm.peak_mib


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("folder", type=Path, help="of madevent.py")
    conclude(check, parser.parse_args())


if __name__ == "__main__":
    main()
