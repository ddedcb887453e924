#!/usr/bin/env python3
"""Runs the scripts of tests/reference/jobs, and compares their cross sections and scale variations
with MadEvent's. They need NNPDF23_lo_as_0130_qed, and two of them the MSSM and SMEFTsim."""

from __future__ import annotations

import argparse
import json
import math
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from program import conclude, parser_for, sigmakin

JOBS = Path(__file__).resolve().parents[2] / "tests/reference/jobs"


def agrees(title: str, ours: tuple[float, float], theirs: tuple[float, float]) -> bool:
    """MadEvent's own errors leave out about 1%."""
    gap = ours[0] - theirs[0]
    passed = abs(gap) <= 0.01 * abs(theirs[0]) + 3 * math.hypot(ours[1], theirs[1])
    numbers = "  ".join(f"{sigma:9.5g} +- {error:<7.2g}" for sigma, error in (ours, theirs))
    print(f"{title:24}{numbers} {gap / theirs[0]:+7.2%}{'' if passed else '  FAILED'}", flush=True)
    return passed


def mean_weights(path: Path, events: int) -> dict[str, float]:
    means: dict[str, float] = defaultdict(float)
    with path.open() as file:
        for line in file:
            if found := re.match(r"<wgt id='(\w+)'> *(\S+)", line):
                means[found[1]] += float(found[2]) / events
    return means


def check_job(arguments: argparse.Namespace, name: str, theirs: dict[str, Any], path: Path) -> bool:
    flags = [str(JOBS / f"{name}.mg5"), "--events", str(arguments.events), "-o", str(path)]
    ours = sigmakin(arguments, "run", flags)
    verdicts = [agrees(name, (ours["sigma_pb"], ours["error_pb"]), theirs["sigma_pb"])]
    for own, known in zip(ours["processes"], theirs.get("processes", [])):
        verdicts.append(agrees(f"  @{own['number']}", (own["sigma_pb"], own["error_pb"]), known))
    means = mean_weights(path, arguments.events) if "weights" in theirs else {}
    for weight, known in theirs.get("weights", {}).items():
        pair = (means[weight], ours["error_pb"]), (known, theirs["sigma_pb"][1])
        verdicts.append(agrees(f"  weight {weight}", *pair))
    return all(verdicts)


def check(arguments: argparse.Namespace) -> bool:
    known = json.loads((JOBS / "madevent.json").read_text())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "events.lhe"
        verdicts = [check_job(arguments, n, known[n], path) for n in arguments.names or known]
    return all(verdicts)


def main() -> None:
    parser = parser_for(__doc__, needs_grid=False)
    parser.add_argument("names", nargs="*", help="of the scripts, by default all")
    parser.add_argument("--events", type=int, default=50000)
    conclude(check, parser.parse_args())


if __name__ == "__main__":
    main()
