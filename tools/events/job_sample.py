#!/usr/bin/env python3
"""Has MadGraph run a script as it is, on one core and from nothing. Leaves the script, its
events.lhe.gz and result.json in a folder, for the tools that compare `sigmakin run` with it."""

from __future__ import annotations

import argparse
import json
import shutil
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "madgraph"))

from commands import ValidationError
from cpu_time import pin
from madevent import MadEvent, read_result

SCRIPT = "job.txt"


def generate(madgraph: Path, script: Path, folder: Path) -> dict[str, object]:
    times = MadEvent(madgraph, folder).run(Path(SCRIPT).stem, script.read_text().splitlines())
    result = read_result(folder / "job.log")
    (events,) = folder.glob("*/Events/run_01/unweighted_events.lhe.gz")
    shutil.move(events, folder / "events.lhe.gz")
    return {**result, **times}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("--madgraph", type=Path, required=True, help="mg5_aMC")
    arguments = parser.parse_args()
    if arguments.folder.exists():
        parser.error(f"{arguments.folder} exists")
    pin()
    try:
        facts = generate(
            arguments.madgraph.absolute(), arguments.script, arguments.folder.absolute()
        )
    except ValidationError as error:
        sys.exit(f"job_sample.py: {error}")
    (arguments.folder / "result.json").write_text(json.dumps(facts, indent=2) + "\n")
    print(json.dumps(facts, indent=2))


if __name__ == "__main__":
    main()
