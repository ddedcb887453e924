"""CPU time of whole process trees, which other work on the machine hardly changes."""

from __future__ import annotations

import os
import resource


def pin() -> None:
    """Keeps this process, and those that it starts, on one core."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Stopwatch:
    """Counts the children that end after it is made, with their own."""

    def __init__(self) -> None:
        self.start = children_seconds()

    def seconds(self) -> float:
        return children_seconds() - self.start
