#!/usr/bin/env python3
"""Times `sigmakin run` on one core, from the script of a job_sample.py folder to the finished file.
Then checks that ten times the events need no more memory."""

from __future__ import annotations

import argparse
import json
import tempfile
from pathlib import Path

from cpu_time import pin
from job_sample import SCRIPT
from program import conclude, parser_for
from race import MOST_MEMORY_GROWTH, print_time, timed

LEAST_SPEEDUP = 30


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
    print_time("sigmakin, warm cache", events, warm.cpu_s)
    print_time("sigmakin, ten times the events", 10 * events, longer.cpu_s)
    print(f"peak memory: {warm.peak_mib:.1f} MiB, and {longer.peak_mib:.1f} for ten times as many")
    return speedup >= LEAST_SPEEDUP and longer.peak_mib <= MOST_MEMORY_GROWTH * warm.peak_mib


def main() -> None:
    parser = parser_for(__doc__, needs_grid=False)
    parser.add_argument("folder", type=Path, help="of job_sample.py")
    conclude(check, parser.parse_args())


if __name__ == "__main__":
    main()
