#!/usr/bin/env python3
"""Gives the events of a job_sample.py folder weights for random points of some Wilson coefficients,
with MadGraph's reweighting and with sigmakin's, each on one core and from nothing. Compares the
times and the weights. MadGraph needs f2py for this."""

from __future__ import annotations

import argparse
import gzip
import random
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "madgraph"))

from cpu_time import pin
from madevent import MadEvent
from program import conclude, parser_for
from race import timed

LEAST_SPEEDUP = 100
TOLERANCE = 1e-4  # MadGraph rounds its cards and its models to seven digits


def card_text(coefficients: list[str], points: int) -> str:
    draw = random.Random(1)
    lines = ["change helicity False"]
    for point in range(points):
        lines.append(f"launch --rwgt_name=point_{point}")
        lines += [f"set {name} {draw.uniform(-1, 1):.3f}" for name in coefficients]
    return "\n".join(lines) + "\n"


def weights(path: Path) -> Iterator[float]:
    with gzip.open(path, "rt") as file:
        for line in file:
            if found := re.match(r"\s*<wgt id='point_\d+'>\s*(\S+)", line):
                yield float(found[1])


def check(arguments: argparse.Namespace) -> bool:
    pin()
    with tempfile.TemporaryDirectory() as name:
        folder, events = Path(name), arguments.folder / "events.lhe.gz"
        (output,) = (cards.parent for cards in arguments.folder.glob("*/Cards"))
        shutil.copytree(output, folder / "output", symlinks=True)
        theirs, ours = (
            folder / "output/Events/run_01/unweighted_events.lhe.gz",
            folder / "new.lhe.gz",
        )
        shutil.copy(events, theirs)
        card = folder / "output/Cards/reweight_card.dat"
        card.write_text(card_text(arguments.coefficients.split(","), arguments.points))
        flags = [str(events), "--reweight-card", str(card), "-o", str(ours)]
        run = timed(arguments, "reweight", flags, folder)
        commands = ["launch output -i", "reweight run_01 -from_cards"]
        seconds = MadEvent(arguments.madgraph.absolute(), folder).run("reweight", commands)["cpu_s"]
        gaps = [abs(a / b - 1) for a, b in zip(weights(ours), weights(theirs), strict=True)]
    speedup = seconds / run.cpu_s
    print(f"MadGraph {seconds:.1f} s of CPU, sigmakin {run.cpu_s:.2f}: {speedup:.0f} times as fast")
    print(f"{len(gaps)} weights differ by {max(gaps):.1e} at most")
    return speedup >= LEAST_SPEEDUP and max(gaps) < TOLERANCE


def main() -> None:
    parser = parser_for(__doc__, needs_grid=False)
    parser.add_argument("folder", type=Path, help="of job_sample.py")
    parser.add_argument("--madgraph", type=Path, required=True, help="mg5_aMC")
    parser.add_argument("--coefficients", default="ctGRe,cG,cQj18,cQj38,ctj8,cQu8,ctu8,ctd8")
    parser.add_argument("--points", type=int, default=200)
    conclude(check, parser.parse_args())


if __name__ == "__main__":
    main()
