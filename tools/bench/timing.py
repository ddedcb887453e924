"""The gate's timed half: two builds of check.exe in turn, as a ratio with its interval."""

from __future__ import annotations

import math
import os
import statistics
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from compare import BenchError, Report, print_heading, print_row, run

LIMIT = 0.90  # a loss is clear if the whole interval of the speed ratio lies below this
CONFIDENCE = 0.999
LOOKS = (12, 24, 48, 96)  # pairs of runs; more are made only while an interval holds the limit

ON_CPU = "DEBUG: running on the CPU: "
KERNEL = "matrix element"
# Many short iterations, of which the fastest counts: it is the one that nothing interrupted.
GRIDS = {
    "e+ e- > mu+ mu-": {"cpu": "16 256 48", "gpu": "16384 256 20"},
    "g g > t t~": {"cpu": "8 256 48", "gpu": "16384 256 20"},
    "g g > t t~ g": {"cpu": "2 256 48", "gpu": "4096 256 20"},
    "g g > t t~ g g": {"cpu": "1 64 48", "gpu": "512 256 20"},
    "g g > t t~ g g g": {"cpu": "1 16 32", "gpu": "64 256 10"},
}
# check.exe gives only the total time of these steps. One process shows them.
GENERATOR_PROCESS = "g g > t t~"
GENERATOR_STEPS = {
    "random numbers": "TotalTime[RndNumGen]    (1)",
    "RAMBO": "TotalTime[Rambo]        (2)",
}


@dataclass(frozen=True)
class Ratio:
    median: float
    low: float
    high: float
    pairs: int

    @property
    def verdict(self) -> str:
        if self.high < LIMIT:
            return "SLOWER"
        return "passed" if self.low >= LIMIT else "unclear"


def estimate(ratios: Sequence[float]) -> Ratio:
    """The median, with the sign test's interval: that assumes nothing of the noise's shape."""
    n, ordered = len(ratios), sorted(ratios)
    outside, chance = -1, 0.0
    while (chance := chance + 2 * math.comb(n, outside + 1) / 2**n) <= 1 - CONFIDENCE:
        outside += 1
    if outside < 0:  # too few for any interval
        return Ratio(statistics.median(ordered), 0, math.inf, n)
    return Ratio(statistics.median(ordered), ordered[outside], ordered[-1 - outside], n)


def seconds(report: Report, process: str) -> dict[str, float]:
    labels = {KERNEL: "[Min,Max]TimeInMECalcOnly"}
    if process == GENERATOR_PROCESS:
        labels.update(GENERATOR_STEPS)
    times = {step: report.number(label) for step, label in labels.items()}
    if not all(0 < time < math.inf for time in times.values()):
        raise BenchError(f"{report.program} printed a time that is not positive")
    return times


@contextmanager
def one_core() -> Iterator[None]:
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def compare(base: Path, ours: Path, backend: str, process: str) -> dict[str, Ratio] | str:
    """Our speed over the base's for each step, or why the base cannot be timed."""

    def time(program: Path) -> dict[str, float]:
        command = [str(program), "--backend", backend, "--process", process]
        return seconds(run(command, GRIDS[process]["cpu" if backend == "cpu" else "gpu"]), process)

    ratios: dict[str, list[float]] = {step: [] for step in time(ours)}  # these two runs compile
    try:
        time(base)
    except BenchError as error:
        return str(error)
    with one_core():
        for pair in range(1, LOOKS[-1] + 1):
            # The order alternates, so that neither a drift nor going first favours one.
            if pair % 2:
                old, new = time(base), time(ours)
            else:
                new, old = time(ours), time(base)
            for step, values in ratios.items():
                values.append(old[step] / new[step])
            if pair in LOOKS and all(estimate(r).verdict != "unclear" for r in ratios.values()):
                break
    return {step: estimate(values) for step, values in ratios.items()}


def find_backends(check: Path) -> tuple[list[str], list[str]]:
    """The CPU and the GPU that check.exe chooses, and what cannot be checked if it finds none.
    A GPU that is there and fails is an error."""
    report = run([str(check), "-d"], "1 32 1")
    chosen = report.text("Back end").split()[0]
    if chosen != "cpu":
        return ["cpu", chosen], []
    reasons = [line.removeprefix(ON_CPU) for line in report.lines if line.startswith(ON_CPU)]
    return ["cpu"], [f"timing on a GPU: {' '.join(reasons)}"]


def check(
    base: Path, ours: Path, backends: Sequence[str], processes: Sequence[str]
) -> tuple[bool, list[str]]:
    """Prints a table. Returns whether no step is clearly slower, and what could not be checked."""
    os.environ["OMP_NUM_THREADS"] = "1"
    print(f"Speed over the base's, with its {CONFIDENCE:.1%} interval; the limit is {LIMIT:.2f}.\n")
    print_heading("Back end", "Process", "Step", "Ratio", "Interval", "Pairs", "Verdict")
    verdicts, unchecked = [], []
    for backend in backends:
        for process in processes:
            ratios = compare(base, ours, backend, process)
            if isinstance(ratios, str):
                unchecked.append(f"'{process}' on {backend}: the base fails: {ratios}")
                continue
            for step, r in ratios.items():
                figures = (f"{r.median:.3f}", f"{r.low:.3f} to {r.high:.3f}", str(r.pairs))
                print_row(backend, f"`{process}`", step, *figures, r.verdict)
                verdicts.append(r.verdict)
    passed, unclear, slower = map(verdicts.count, ("passed", "unclear", "SLOWER"))
    print(f"\nTiming: {passed} passed, {unclear} unclear, {slower} slower.")
    return not slower, unchecked
