#!/usr/bin/env python3
"""Times the Python package on a GPU's arrays, beside check.exe with as many events."""

from __future__ import annotations

import argparse
import functools
import importlib
import os
import re
import subprocess
import time
from collections.abc import Callable
from typing import Any

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
os.environ["JAX_ENABLE_X64"] = "1"
THREADS, CALLS = 256, 12


def rate(work: Callable[[], Any], events: int) -> float:
    """Reading a number of the last result waits for all the calls."""
    float(work()[0])
    start = time.perf_counter()
    for _ in range(CALLS):
        result = work()
    float(result[0])
    return CALLS * events / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--process", default="g g > t t~ g g")
    parser.add_argument("--blocks", type=int, default=8192, help=f"of {THREADS} events")
    parser.add_argument("--check", default="./check.exe")
    args = parser.parse_args()
    grid = map(str, (args.blocks, THREADS, CALLS))
    command = [args.check, "--backend", "cuda", "--process", args.process, "-p", *grid]
    report = subprocess.check_output(command, text=True)
    base = float(re.findall(r"EvtsPerSec\[MECalcOnly\].*= \( (\S+)", report)[0])
    print(f"check.exe {base:.3g}")

    sigmakin = importlib.import_module("sigmakin")
    plan, events = sigmakin.Plan(args.process, backend="cuda"), args.blocks * THREADS
    momenta = plan.rambo(1500, events).momenta
    for name, place in ("torch", {"device": "cuda"}), ("cupy", {}), ("jax.numpy", {}):
        own = importlib.import_module(name).asarray(momenta, **place)
        for check in True, False:
            found = rate(functools.partial(plan.evaluate, own, check=check), events)
            print(f"{name} check={check} {found:.3g} ({found / base:.0%})")


if __name__ == "__main__":
    main()
