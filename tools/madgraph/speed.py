"""Events a second on one core: MadGraph's standalone Fortran against the cpu back end."""

from __future__ import annotations

import os
import random
import re
import resource
import statistics
import time
from pathlib import Path

from commands import ValidationError, output
from notation import legs
from phase_space import random_event
from standalone import Standalone

PROCESSES = ["u u~ > e+ e- g g g", "g g > g g g g", "g g > t t~ t t~", "u u~ > t t~ d d~"]
REQUIRED_RATIO = 20
MADGRAPH_EVENTS = 16
BATCH = 2048


def pin_to_one_core() -> int:
    core = max(os.sched_getaffinity(0))
    os.sched_setaffinity(0, {core})
    os.environ["OMP_NUM_THREADS"] = "1"
    return core


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def sigmakin_rate(check: Path, process: str, iterations: int) -> float:
    """check.exe times by the wall clock, so its rate is divided by its share of the core."""
    command = [str(check), "--backend", "cpu", "--process", process, "-p", "1", str(BATCH)]
    used, start = children_seconds(), time.monotonic()
    report = output([*command, str(iterations)])
    share = (children_seconds() - used) / (time.monotonic() - start)
    rate = re.search(r"EvtsPerSec\[MECalcOnly\] \(3a\) = \( *(\S+)", report)
    if not rate:
        raise ValidationError(f"{check} printed no rate")
    return float(rate[1]) / share


def iterations_for(check: Path, process: str, seconds: float) -> int:
    # The first run may compile the kernel, the second sizes the timed ones.
    sigmakin_rate(check, process, 1)
    return max(1, round(seconds * sigmakin_rate(check, process, 1) / BATCH))


def measure(
    check: Path, process: str, code: Standalone, repeats: int, seconds: float
) -> tuple[float, float]:
    """The median rates of sigmakin and MadGraph."""
    generator, masses = random.Random(process), code.masses()
    incoming = len(legs(process)[0])
    events = [random_event(generator, incoming, masses) for _ in range(MADGRAPH_EVENTS)]
    iterations = iterations_for(check, process, seconds)
    # Interleaved, so that a change in the machine's load meets both programs.
    rounds = [
        (sigmakin_rate(check, process, iterations), code.rate(events, seconds))
        for _ in range(repeats)
    ]
    ours, theirs = map(statistics.median, zip(*rounds))
    return ours, theirs


def compare(check: Path, codes: dict[str, Standalone], repeats: int, seconds: float) -> bool:
    core = pin_to_one_core()
    print(f"Events for each second of CPU time on core {core}, median of {repeats} runs.\n")
    print("| Process | sigmakin | MadGraph | Ratio |\n| --- | --- | --- | --- |")
    slow = []
    for process, code in codes.items():
        ours, theirs = measure(check, process, code, repeats, seconds)
        print(f"| `{process}` | {ours:.2e} | {theirs:.2e} | {ours / theirs:.1f} |", flush=True)
        if ours < REQUIRED_RATIO * theirs:
            slow.append(process)
    if slow:
        print(f"\nBelow {REQUIRED_RATIO} times MadGraph: {'; '.join(slow)}")
    return not slow
