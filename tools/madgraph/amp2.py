#!/usr/bin/env python3
"""Writes MadEvent's AMP2, the square of each diagram, at random points of some processes.

MadEvent's own lines that sum the squares are put into MadGraph's standalone code, which has the
same amplitudes. The result, on standard output, is tests/reference/amp2.json.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import subprocess
from pathlib import Path
from typing import Any

from phase_space import random_event

MASSES = {"t": 173.0, "z": 91.188, "w": 80.419002445756163}
PROCESSES = ["g g > t t~ g g", "g g > g g g", "u d~ > w+ g g", "e+ e- > w+ w- z", "u u > u u g"]
MOST_DIAGRAMS = 200
COMMON = f"      REAL*8 AMP2({MOST_DIAGRAMS})\n      COMMON/SQUARES/AMP2\n"
DRIVER = f"""      PROGRAM SQUARE
      INCLUDE 'nexternal.inc'
      REAL*8 P(0:3,NEXTERNAL), TOTAL
{COMMON}      CALL SETPARA('param_card.dat')
      READ(*,*) P
      AMP2=0
      CALL SMATRIX(P,TOTAL)
      WRITE(*,*) 'AMP2', AMP2
      END
"""


def amplitude_calls(source: str) -> list[str]:
    return re.findall(r"CALL(\w+\(W\(1,\d+\)).*?AMP\((\d+)\)", re.sub(r"\n     \$| ", "", source))


def build(madgraph: Path, process: str, folder: Path) -> tuple[Path, str]:
    """Returns the program, and the source of its matrix element."""
    folder.mkdir(parents=True)
    script = f"set zerowidth_tchannel False\ngenerate {process}\noutput standalone alone\n"
    (folder / "script").write_text(script + "output madevent event -nojpeg\n")
    subprocess.run([madgraph, "script"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    theirs = next(folder.glob("event/SubProcesses/P*/matrix1_orig.f")).read_text()
    matrix = next(folder.glob("alone/SubProcesses/P*/matrix.f"))
    source = matrix.read_text()
    if amplitude_calls(source) != amplitude_calls(theirs):
        raise SystemExit(f"amp2.py: the two outputs of '{process}' number their amplitudes apart")
    sums = "".join(re.findall(r"(?m)^ +AMP2\(\d+\)=AMP2.*\n(?:     \$.*\n)*", theirs))
    source = re.sub(
        r"(?m)^ +COMPLEX\*16 AMP\(NGRAPHS\).*\n", lambda m: m[0] + COMMON, source, count=1
    )
    source = re.sub(r"(?m)^ +MATRIX = 0\.D0\n", lambda m: sums + m[0], source, count=1)
    matrix.write_text(source)
    matrix.with_name("check_sa.f").write_text(DRIVER)
    subprocess.run(["make", "check"], cwd=matrix.parent, check=True, stdout=subprocess.DEVNULL)
    return matrix.with_name("check"), source


def table(madgraph: Path, process: str, folder: Path) -> dict[str, Any]:
    program, source = build(madgraph, process, folder)
    diagrams = sorted({int(number) for number in re.findall(r"AMP2\((\d+)\)=", source)})
    masses = [MASSES.get(name[0], 0) for name in process.split() if name != ">"]
    generator = random.Random(process)
    events = [random_event(generator, 2, masses) for _ in range(2)]
    squares = []
    for event in events:
        numbers = " ".join(repr(x) for momentum in event for x in momentum)
        output = subprocess.check_output([program], input=numbers, text=True, cwd=program.parent)
        found = output.split("AMP2")[1].split()
        squares.append([float(found[number - 1]) for number in diagrams])
    rows = re.findall(r"DATA \(NHEL\(I, *\d+\),I=1,\d+\) */(.*)/", source)
    helicities = ["".join("-0+"[int(x) + 1] for x in row.split(",")) for row in rows]
    return {"process": process, "momenta": events, "amp2": squares, "helicities": helicities}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--madgraph", type=Path, required=True, help="its mg5_aMC")
    parser.add_argument("folder", type=Path, help="a new folder to work in")
    args = parser.parse_args()
    tables = [
        json.dumps(table(args.madgraph.absolute(), process, args.folder.absolute() / str(number)))
        for number, process in enumerate(PROCESSES)
    ]
    print("[" + ",\n".join(tables) + "]")


if __name__ == "__main__":
    main()
