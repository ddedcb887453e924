#!/usr/bin/env python3
"""Showers 1 TeV dijets with Pythia 8, ours and its own, and compares how often a third jet is hard.
That follows from the scale at which the events tell the shower to start."""

from __future__ import annotations

import argparse
import importlib
import math
import tempfile
from pathlib import Path

from cases import ALPHA_S, SQRTS
from program import conclude, parser_for, sigmakin

LEAST_PT, THIRD_PT = 1000, 200
COMMON = ["PartonLevel:MPI = off", "HadronLevel:all = off", "Print:quiet = on"]
OWN = [f"Beams:eCM = {SQRTS}", "HardQCD:all = on", f"PhaseSpace:pTHatMin = {LEAST_PT}"]


def hard_third_jets(settings: list[str], events: int) -> int:
    module = importlib.import_module("pythia8")
    pythia = module.Pythia("", False)
    for setting in COMMON + settings:
        pythia.readString(setting)
    pythia.init()
    anti_kt = module.SlowJet(-1, 0.4, THIRD_PT, 5)
    count = 0
    for _ in range(events):
        count += pythia.next() and anti_kt.analyze(pythia.event) and anti_kt.sizeJet() > 2
    return count


def check(arguments: argparse.Namespace) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "dijets.lhe"
        flags = ["--process", "p p > j j", "--sqrts", str(SQRTS), "--cut", f"ptj={LEAST_PT}"]
        flags += ["--pdf", str(arguments.grid), "--alphas-mz", str(ALPHA_S)]
        sigmakin(
            arguments, "generate", [*flags, "--events", str(arguments.events), "-o", str(path)]
        )
        ours = hard_third_jets(["Beams:frameType = 4", f"Beams:LHEF = {path}"], arguments.events)
    theirs = hard_third_jets(OWN, arguments.events)
    print(f"of {arguments.events} events, {ours} of ours and {theirs} of Pythia's have a third jet")
    return abs(ours - theirs) < 3 * math.sqrt(ours + theirs)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--events", type=int, default=4000)
    conclude(check, parser.parse_args())


if __name__ == "__main__":
    main()
