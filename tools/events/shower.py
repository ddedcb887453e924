#!/usr/bin/env python3
"""Generates events, reads them with pylhe, and showers and hadronises them with Pythia 8. Needs
the Python modules of both, and PYTHIA8DATA, which activating a conda environment sets."""

from __future__ import annotations

import argparse
import importlib
import math
import re
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "madgraph"))

from cases import CASES, JETS, LEPTONS, Case, cut_flags
from commands import ValidationError, output
from observables import Momentum, momentum, read
from program import conclude, parser_for, sigmakin

# Pythia would otherwise mend the incoming momenta without a word.
SETTINGS = ["Beams:frameType = 4", "LesHouches:matchInOut = off", "Next:numberCount = 0"]
# Strings and showers also fail at times with Pythia's own events, and are then tried again.
FAULT = re.compile(
    r"Abort|colou?r|momentum|charge|Les ?Houches|LHEF|ProcessLevel|ProcessCont", re.I
)
# Pythia's own rounding, in about one event of some thousands. The file's balance is checked apart.
ROUNDING = "energy-momentum not quite conserved"
HADRONIC = [
    CASES["ttj"],
    CASES["ttjj"],
    Case("p p > e+ ve j", {**JETS, "ptl": LEPTONS["ptl"], "drjl": LEPTONS["drjl"]}),
    Case("p p > t t~, t > b w+, t~ > b~ w-", {}),
    Case("p p > t t~, (t > b w+, w+ > u d~), (t~ > b~ w-, w- > e- ve~)", {}),
]
LEPTONIC = Case("e+ e- > u u~ g", {"ptj": 10, "drjj": 0.4})


def shower(path: str) -> None:
    """Runs in a process of its own, since Pythia's messages go to standard output."""
    pythia = importlib.import_module("pythia8").Pythia()
    for setting in [*SETTINGS, f"Beams:LHEF = {path}"]:
        if not pythia.readString(setting):
            sys.exit(f"Pythia does not know {setting}")
    if not pythia.init():
        sys.exit(f"Pythia cannot start from {path}")
    showered = 0
    while not pythia.infoPython().atEndOfFile():
        showered += pythia.next()
    pythia.stat()
    print(f"\nshowered {showered}", flush=True)


def imbalance(path: Path) -> tuple[int, float]:
    """The events that pylhe reads, and their worst momentum balance, relative to the energy."""
    events, worst, zero = read(path), 0.0, Momentum(0, 0, 0, 0)
    for event in events:
        p, q = (sum(map(momentum, side), zero) for side in (event.incoming, event.outgoing))
        gaps = [abs(d) / p.e for d in (p.e - q.e, p.x - q.x, p.y - q.y, p.z - q.z)]
        worst = math.inf if math.isnan(sum(gaps)) else max(worst, *gaps)  # max passes over a NaN
    return len(events), worst


def check_file(path: Path, events: int) -> bool:
    count, worst = imbalance(path)
    log = output([sys.executable, __file__, "--shower", path])
    found = re.search(r"^showered (\d+)", log, re.MULTILINE)
    if not found:
        raise ValidationError(f"Pythia printed: {log}")
    messages = re.findall(r"^ \| +(\d+) +((?:Abort|Error|Warning).*?) *\| *$", log, re.MULTILINE)
    messages = [(times, text) for times, text in messages if "reached end of" not in text]
    faults = [text for _, text in messages if FAULT.search(text) and ROUNDING not in text]
    print(f"  pylhe read {count}, balanced to {worst:.0e}; Pythia showered {found[1]}")
    for times, text in messages:
        print(f"  {times:>5} {text}{'  FAULT' if text in faults else ''}")
    return count == events == int(found[1]) and worst < 1e-8 and not faults


def check(arguments: argparse.Namespace) -> bool:
    runs = {case.process: case.flags(arguments.grid) for case in HADRONIC}
    runs[LEPTONIC.process] = ["--process", LEPTONIC.process, "--sqrts", "500"]
    runs[LEPTONIC.process] += cut_flags(LEPTONIC.cuts)
    verdicts = []
    with tempfile.TemporaryDirectory() as folder:
        for number, (process, flags) in enumerate(runs.items()):
            print(process, flush=True)
            path = Path(folder) / f"{number}.lhe.gz"
            wanted = ["--events", str(arguments.events), "-o", str(path)]
            sigmakin(arguments, "generate", flags + wanted)
            verdicts.append(check_file(path, arguments.events))
    return all(verdicts)


def main() -> None:
    if sys.argv[1:2] == ["--shower"]:
        shower(sys.argv[2])
        return
    parser = parser_for(__doc__)
    parser.add_argument("--events", type=int, default=1000)
    conclude(check, parser.parse_args())


if __name__ == "__main__":
    main()
