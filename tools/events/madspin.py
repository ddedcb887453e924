#!/usr/bin/env python3
"""Generates top pairs, and hands the files as they are to MadGraph's reader, its unweighting and
MadSpin. Run it with a Python that can run MadGraph."""

from __future__ import annotations

import argparse
import importlib
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1] / "madgraph"))

from cases import ALPHA_S, SQRTS
from commands import output
from program import conclude, parser_for, sigmakin

DEFAULT_CARD = Path(__file__).resolve().parents[2] / "tests/reference/cards/default.dat"
DECAYS = "decay t > w+ b, w+ > all all\ndecay t~ > w- b~, w- > all all\nlaunch\n"
# The process, the top's mass and the b's. Another top mass shows that MadSpin reads our card.
RUNS = [("p p > t t~", 173.0, 4.7), ("p p~ > t t~", 165.0, 0.0)]


def reader(path: Path) -> Any:
    return importlib.import_module("madgraph.various.lhe_parser").EventFile(str(path))


def check_run(arguments: argparse.Namespace, folder: Path, run: tuple[str, float, float]) -> bool:
    process, top, bottom = run
    card, path = folder / "card.dat", folder / "events.lhe"
    text = DEFAULT_CARD.read_text()
    card.write_text(text.replace("1.730000e+02", str(top)).replace("4.700000e+00", str(bottom)))
    flags = ["--process", process, "--sqrts", str(SQRTS), "--card", str(card), "-o", str(path)]
    flags += ["--pdf", str(arguments.grid), "--alphas-mz", str(ALPHA_S)]
    facts = sigmakin(arguments, "generate", [*flags, "--events", str(arguments.events)])

    sigma = reader(path).cross
    for event in reader(path):
        event.check()
    kept = reader(path).unweight(str(folder / "unweighted.lhe"), event_target=arguments.events)
    commands = folder / "commands"
    commands.write_text(f"import {path}\n{DECAYS}")
    output([sys.executable, arguments.madgraph / "MadSpin/madspin", commands], "", folder)
    decayed = reader(folder / "events_decayed.lhe.gz")
    masses = [line.mass for event in decayed for line in event if (line.pdg, line.status) == (6, 2)]
    peak = statistics.median(masses)
    print(f"{process}: {facts['sigma_pb']:.5g} pb, read as {sigma:.5g}; unweighting keeps {kept}")
    print(f"  MadSpin decays {len(masses)} with a top of {peak:.1f} GeV, at {decayed.cross:.5g} pb")
    return bool(
        abs(sigma / facts["sigma_pb"] - 1) < 1e-9
        and kept > arguments.events / 2
        and len(masses) == arguments.events
        and abs(peak - top) < 0.5
        and abs(decayed.cross / sigma - 1) < 0.01
    )


def check(arguments: argparse.Namespace) -> bool:
    sys.path.append(str(arguments.madgraph))
    verdicts = []
    for run in RUNS:
        with tempfile.TemporaryDirectory() as folder:
            verdicts.append(check_run(arguments, Path(folder), run))
    return all(verdicts)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--madgraph", type=Path, required=True, help="the folder that has MadSpin")
    parser.add_argument("--events", type=int, default=200)
    conclude(check, parser.parse_args())


if __name__ == "__main__":
    main()
