#!/usr/bin/env python3
"""Has Pythia 8 match MadEvent's MLM sample in a job_sample.py folder, and sigmakin's for the same
script. Compares the cross sections and the differential jet rates that remain. Needs pylhe, a C++
compiler and pythia8-config."""

from __future__ import annotations

import argparse
import gzip
import itertools
import json
import math
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "madgraph"))

from chi_square import compare, survival
from commands import output
from distributions import CHANCE_OF_FALSE_ALARM
from program import conclude
from same_job import job_parser, run_job, stated_cross_sections

SETTINGS = [
    "Beams:frameType = 4",
    "Beams:setProductionScalesFromLHEF = on",
    "JetMatching:merge = on",
    "JetMatching:scheme = 1",
    "JetMatching:coneRadius = 1",
    "JetMatching:etaJetMax = 1000",
    "PartonLevel:MPI = off",
    "HadronLevel:all = off",
    "Next:numberCount = 0",
]
RATES = 4
BINS_PER_DECADE = 10


def build(folder: Path) -> Path:
    flags = output(["pythia8-config", "--cxxflags", "--libs"]).split()
    output(["c++", Path(__file__).with_name("match.cc"), *flags, "-o", folder / "match"])
    return folder / "match"


def spelt_out(events: Path) -> list[str]:
    """What setMad should take from the run card, but Pythia 8.312 does not find in MadEvent's."""
    with gzip.open(events, "rt") as file:
        header = "".join(itertools.takewhile(lambda line: "<init>" not in line, file))
    card = {name: value for value, name in re.findall(r"(?m)^\s*(\S+)\s*= (\w+)", header)}
    names = {"qCut": "xqcut", "nQmatch": "maxjetflavor", "clFact": "alpsfact"}
    return [f"JetMatching:{own} = {card[theirs]}" for own, theirs in names.items()]


def matched(program: Path, events: Path, result: Path, settings: list[str]) -> list[list[float]]:
    output([program, events, result, *SETTINGS, *settings])
    return [[float(word) for word in line.split()] for line in result.read_text().splitlines()]


def rate_bin(row: list[float], jets: int) -> int | None:
    rate = row[2 + jets] if len(row) > 2 + jets else 0
    return math.floor(BINS_PER_DECADE * math.log10(rate)) if rate > 0 else None


def remaining(path: Path, rows: list[list[float]], events: int) -> tuple[float, float]:
    """The cross section after the matching, and its error."""
    stated = stated_cross_sections(path).values()
    sigma, error = sum(s for s, _ in stated), math.hypot(*(e for _, e in stated))
    kept = sum(row[0] for row in rows) / (events * sigma)
    return kept * sigma, math.hypot(kept * error, sigma * math.sqrt(kept * (1 - kept) / events))


def check(arguments: argparse.Namespace) -> bool:
    counts = [
        arguments.events,
        json.loads((arguments.folder / "result.json").read_text())["events"],
    ]
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        folder = Path(name)
        program = build(folder)
        paths = [run_job(arguments, folder), arguments.folder / "events.lhe.gz"]
        settings = [["JetMatching:setMad = on"], ["JetMatching:setMad = off", *spelt_out(paths[1])]]
        jets = f"JetMatching:nJetMax = {arguments.most_jets}"
        runs = [
            pool.submit(matched, program, path, folder / f"{side}.txt", [jets, *settings[side]])
            for side, path in enumerate(paths)
        ]
        samples = [run.result() for run in runs]
        (a, a_error), (b, b_error) = map(remaining, paths, samples, counts)
    pull = (a - b) / math.hypot(a_error, b_error)
    print(f"sigmakin {a:.5g} +- {a_error:.2g} pb, MadEvent {b:.5g} +- {b_error:.2g}")
    print(f"difference: {pull:+.1f} sigma")
    tests = {"process numbers": compare([[(row[1], row[0]) for row in rows] for rows in samples])}
    for n in range(RATES):
        binned = [[(rate_bin(row, n), row[0]) for row in rows] for rows in samples]
        tests[f"rate {n} -> {n + 1}"] = compare(binned)
    chances = [survival(*test) for test in tests.values()]
    for (title, (chi_square, degrees)), chance in zip(tests.items(), chances):
        print(f"{title:16} chi-square {chi_square:6.1f} / {degrees:<3} p = {chance:.3f}")
    return abs(pull) < 3 and min(chances) > CHANCE_OF_FALSE_ALARM / len(tests)


def main() -> None:
    parser = job_parser(__doc__)
    parser.add_argument("--most-jets", type=int, required=True, help="of the script's processes")
    conclude(check, parser.parse_args())


if __name__ == "__main__":
    main()
