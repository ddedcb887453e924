#!/usr/bin/env python3
"""Times the default kernels of random processes on a GPU, each as a share of its ceiling.

The ceiling is the rate at which the card could do the kernel's operations or move its momenta and
values, whichever is lower. The default limits are those measured on an H100.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LEG_COUNTS = (5, 6, 7, 8)
BLOCK_THREADS = 256
SECONDS_OF_BATCH = 0.01
MOST_HEAVY_BOSONS = 2
# Sets of outgoing particles that conserve all charges, and how often each is drawn.
NEUTRAL_SETS = {
    "g": 8,
    "a": 2,
    "z": 2,
    "h": 1,
    "u u~": 3,
    "d d~": 3,
    "t t~": 3,
    "e- e+": 2,
    "mu- mu+": 1,
    "w+ w-": 1,
    "u d~ w-": 1,
    "u d~ e- ve~": 1,
}
# What an outgoing particle becomes when it is crossed into a beam.
BEAMS = {"g": "g", "u": "u~", "u~": "u", "d": "d~", "d~": "d", "e-": "e+", "e+": "e-"}


@dataclass
class Kernel:
    process: str
    operations: int
    ceiling: float  # events a second


def legs_of(process: str) -> int:
    return len(process.split()) - 1


def candidates(seed: int, legs: int) -> list[str]:
    """More processes than a survey needs, since some have no diagram."""
    generator = random.Random(f"{seed} {legs}")
    found: dict[str, str] = {}
    for _ in range(2000):
        names: list[str] = []
        while len(names) < legs:
            names += generator.choices(list(NEUTRAL_SETS), list(NEUTRAL_SETS.values()))[0].split()
        crossable = [name for name in names if name in BEAMS]
        heavy = sum(name[0] in "wzh" for name in names)
        if len(names) > legs or len(crossable) < 2 or heavy > MOST_HEAVY_BOSONS:
            continue
        particles = " ".join(sorted(names))
        beams = generator.sample(crossable, 2)
        for name in beams:
            names.remove(name)
        found.setdefault(particles, " ".join([*(BEAMS[name] for name in beams), ">", *names]))
    return list(found.values())


def compile_kernel(args: argparse.Namespace, process: str) -> Kernel | None:
    """Fills the cache. Returns None for a process that has no diagram or is past a limit."""
    command = [str(args.programs / "sigmakin"), "explain", "--json", "--backend", args.backend]
    done = subprocess.run([*command, "--process", process], capture_output=True, check=False)
    if done.returncode:
        print(done.stderr.decode().strip(), file=sys.stderr)
        return None
    operations = json.loads(done.stdout)["operations"]
    moved = 8 * (4 * legs_of(process) + 1)
    return Kernel(process, operations, min(args.operations / operations, args.bytes / moved))


def draw(args: argparse.Namespace) -> list[Kernel]:
    """The first processes of each size that can be computed."""
    wanted = args.count // len(LEG_COUNTS)
    waiting = {legs: candidates(args.seed, legs) for legs in LEG_COUNTS}
    kernels: list[Kernel] = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while True:
            tried = []
            for legs in reversed(LEG_COUNTS):
                missing = wanted - sum(legs_of(kernel.process) == legs for kernel in kernels)
                tried += waiting[legs][:missing]
                del waiting[legs][:missing]
            if not tried:
                return sorted(kernels, key=lambda kernel: kernel.operations)
            kernels += filter(None, pool.map(lambda p: compile_kernel(args, p), tried))


def rate(args: argparse.Namespace, kernel: Kernel) -> float:
    blocks = min(max(round(kernel.ceiling * SECONDS_OF_BATCH / BLOCK_THREADS), 64), 65536)
    command = [str(args.programs / "check.exe"), "--backend", args.backend, "-p"]
    command += [str(blocks), str(BLOCK_THREADS), "4", "--process", kernel.process]
    report = subprocess.run(command, capture_output=True, text=True, check=False)
    match = re.search(r"EvtsPerSec\[MECalcOnly\].*= \( *(\S+)", report.stdout)
    if not match:
        sys.exit(f"survey.py: {report.stderr.strip()}")
    return float(match[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--backend", default="cuda")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=40, help="a quarter each of 5 to 8 legs")
    parser.add_argument("--operations", type=float, default=1.67e13, help="a second, at most")
    parser.add_argument("--bytes", type=float, default=3.0e12, help="a second, at most")
    args = parser.parse_args()
    shares = []
    print("| Process | Operations | Events/s | Share of the ceiling |\n|---|---|---|---|")
    for kernel in draw(args):
        measured = rate(args, kernel)
        shares.append(measured / kernel.ceiling)
        row = f"| `{kernel.process}` | {kernel.operations:,} | {measured:.2e} | {shares[-1]:.0%} |"
        print(row, flush=True)
    print(f"\nLeast {min(shares):.0%}, median {statistics.median(shares):.0%}")


if __name__ == "__main__":
    main()
