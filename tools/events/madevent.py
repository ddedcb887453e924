#!/usr/bin/env python3
"""Has MadEvent generate a sample on one core. Leaves events.lhe.gz and result.json in a folder."""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "madgraph"))

from cases import CASES, SCALE, SQRTS, Case
from commands import ValidationError, attempt
from cpu_time import Stopwatch, pin
from standalone import COMPILER, SETTINGS

TIMED_COMPILER = """#!/bin/bash
TIMEFORMAT='%U %S'
{{ time {compiler} "$@" 2>&3; }} 3>&2 2>>{log}
"""


class MadEvent:
    def __init__(self, madgraph: Path, folder: Path) -> None:
        self.madgraph = madgraph
        self.folder = folder
        self.compiler_log = folder / "compiler-times.txt"
        compiler = shutil.which(COMPILER)
        if not compiler:
            raise ValidationError(f"MadEvent needs {COMPILER}")
        (folder / "bin").mkdir(parents=True)
        timed = folder / "bin" / COMPILER
        quoted = {"compiler": shlex.quote(compiler), "log": shlex.quote(str(self.compiler_log))}
        timed.write_text(TIMED_COMPILER.format(**quoted))
        timed.chmod(0o755)
        alone = f"run_mode = 0\nnb_core = 1\nfortran_compiler = {COMPILER}\n"
        (folder / "mg5_configuration.txt").write_text(
            SETTINGS + alone + "notification_center = False\n"
        )

    def run(self, name: str, lines: list[str]) -> dict[str, float]:
        """The CPU seconds of these commands, and the Fortran compiler's share."""
        (self.folder / f"{name}.txt").write_text("\n".join(lines) + "\n")
        self.compiler_log.write_text("")
        path = [self.folder / "bin", self.madgraph.parent, os.environ.get("PATH", os.defpath)]
        environment = {
            "MADGRAPH_BASE": str(self.folder),
            "PATH": os.pathsep.join(map(str, path)),
            "LC_NUMERIC": "C",
        }
        stopwatch = Stopwatch()
        done = attempt([self.madgraph, f"{name}.txt"], folder=self.folder, environment=environment)
        (self.folder / f"{name}.log").write_text(done.stdout + done.stderr)
        if done.returncode != 0:
            raise ValidationError(f"MadGraph failed; see {self.folder}/{name}.log")
        compiling = sum(map(float, self.compiler_log.read_text().split()))
        return {"cpu_s": stopwatch.seconds(), "compiler_cpu_s": compiling}


def read_result(log: Path) -> dict[str, float]:
    pattern = r"Cross-section :\s+(\S+) \+- (\S+) pb\s+Nb of events :\s+(\d+)"
    found = re.search(pattern, log.read_text())
    if not found:
        raise ValidationError(f"MadEvent gave no result; see {log}")
    return {"sigma_pb": float(found[1]), "error_pb": float(found[2]), "events": int(found[3])}


def free_colour_flows(subprocesses: Path) -> None:
    """MadEvent picks among the flows that its channel's diagram has. This lets it pick among those
    of any diagram, and so by their weights alone. It then cannot write resonance lines."""
    statement = re.compile(r"(DATA\(ICOLAMP\(I,\d+,(\d+)\),I=1,\d+\))/([^/]*)/")
    for path in subprocesses.glob("P*/coloramps.inc"):
        text = re.sub(r"\n     \$ *", "", path.read_text())
        rows: dict[str, list[list[str]]] = {}
        for _, subprocess, flags in statement.findall(text):
            rows.setdefault(subprocess, []).append(flags.split(","))
        if not rows:
            raise ValidationError(f"{path} has no table of colour flows")
        for match in list(statement.finditer(text)):
            union = [".TRUE." if ".TRUE." in flow else ".FALSE." for flow in zip(*rows[match[2]])]
            text = text.replace(match[0], match[1] + "/" + ",\n     $ ".join(union) + "/")
        path.write_text(text)
    mothers = subprocesses / "addmothers.f"
    mothers.write_text(mothers.read_text().replace("is_LC = .true.", "is_LC = .false."))


def run_card(case: Case, events: int, seed: int) -> list[str]:
    settings = {
        "nevents": events,
        "iseed": seed,
        "ebeam1": SQRTS / 2,
        "ebeam2": SQRTS / 2,
        "pdlabel": "nn23lo1",
        "fixed_ren_scale": True,
        "fixed_fac_scale": True,
        "scale": SCALE,
        "dsqrt_q2fact1": SCALE,
        "dsqrt_q2fact2": SCALE,
        "use_syst": False,
        **case.cuts,
    }
    return ["set no_parton_cut", *(f"set {name} {value}" for name, value in settings.items())]


def generate(arguments: argparse.Namespace) -> dict[str, object]:
    case, folder = CASES[arguments.case], arguments.folder.absolute()
    madevent = MadEvent(arguments.madgraph.absolute(), folder)
    lines = ["set zerowidth_tchannel False", "import model sm", f"generate {case.process}"]
    madevent.run("output", [*lines, "output madevent out -f -nojpeg --noeps=True"])
    if arguments.free_colour_flows:
        free_colour_flows(folder / "out/SubProcesses")
    card = run_card(case, arguments.events, arguments.seed)
    madevent.run("launch", ["launch out", "done", *card, "done"])
    result = read_result(folder / "launch.log")
    shutil.copy(folder / "out/Events/run_01/unweighted_events.lhe.gz", folder / "events.lhe.gz")
    return {
        "case": arguments.case,
        "free_colour_flows": arguments.free_colour_flows,
        **result,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("--madgraph", type=Path, required=True, help="mg5_aMC")
    parser.add_argument("--events", type=int, default=10000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--free-colour-flows", action="store_true", help=free_colour_flows.__doc__)
    arguments = parser.parse_args()
    if arguments.folder.exists():
        parser.error(f"{arguments.folder} exists")
    pin()
    try:
        result = json.dumps(generate(arguments), indent=2)
    except ValidationError as error:
        sys.exit(f"madevent.py: {error}")
    (arguments.folder / "result.json").write_text(result + "\n")
    print(result)


if __name__ == "__main__":
    main()
