#!/usr/bin/env python3
"""Store MadGraph's |M|^2 for random processes of a UFO model, for `validate.py compare`.

Run it with MadGraph's Python. MadGraph runs the model's code, so give it only a model that you
trust. See docs/measurements/validation.md."""

from __future__ import annotations

import argparse
import importlib
import logging
import os
import random
import shutil
import signal
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import reference
import ufo_draw
from commands import ValidationError
from phase_space import COLLISION_ENERGY, Event, random_event, rotated
from standalone import SETTINGS
from validate import make_empty, positive

ROWS = 2
# Two rotated frames give only a rough measure of MadGraph's rounding, so the floor is higher.
LEAST_TOLERANCE = 1e-10


class TooSlow(BaseException):
    """It is no Exception, because MadGraph catches those."""


def give_up(*_: object) -> None:
    raise TooSlow


class MadGraph:
    """One MadGraph with one model. Its Python evaluator saves building Fortran for each process."""

    def __init__(
        self, root: Path, work: Path, model: Path, restriction: str | None, complex_masses: bool
    ) -> None:
        (work / "mg5_configuration.txt").write_text(SETTINGS)
        os.environ["MADGRAPH_BASE"] = str(work)
        os.chdir(work)
        sys.path.insert(0, str(root))
        logging.disable(logging.CRITICAL)
        interface = importlib.import_module("madgraph.interface.madgraph_interface")
        self.checks = importlib.import_module("madgraph.various.process_checks")
        self.helas = importlib.import_module("madgraph.core.helas_objects")
        self.cards = importlib.import_module("models.check_param_card")
        self.diagrams = importlib.import_module("madgraph.core.diagram_generation")
        self.version = importlib.import_module("madgraph.various.misc").get_pkg_info()["version"]
        # MadGraph rewrites a model for Python 3 in place, and would load any pickle in its folder.
        copy = work / "ufo_model"
        copy.mkdir()
        for path in (*model.glob("*.py"), *model.glob("*.dat")):
            shutil.copyfile(path, copy / path.name)
        # MadGraph would merge couplings that are equal for the restriction's values, if only by
        # chance. That is wrong for other values, as in SMEFTatNLO-LO.
        importer = importlib.import_module("models.import_ufo")
        importer.RestrictModel.merge_iden_couplings = lambda *_: None
        self.shell = interface.MadGraphCmd()
        self.shell.do_convert_model([str(copy), "-f"])
        try:
            if complex_masses:
                self.shell.do_set("complex_mass_scheme True")
            self.shell.do_import(f"model {copy}" + (f"-{restriction}" if restriction else ""))
        except Exception as error:
            raise ValidationError(f"MadGraph cannot read {model}: {error}") from None
        self.model = self.shell._curr_model
        self.restriction = copy / f"restrict_{restriction or 'default'}.dat"

    def vertices(self) -> list[ufo_draw.Vertex]:
        def particle(own: Any) -> ufo_draw.Particle:
            anti = self.model.get_particle(own.get_anti_pdg_code())
            return ufo_draw.Particle(own.get_name(), anti.get_name(), own["spin"], own["color"])

        # A loop model also has counterterms, and the ghosts that run in its loops. MadGraph keeps
        # the Goldstone bosons of a model that allows only the Feynman gauge.
        def is_physical(own: Any) -> bool:
            return own["type"] not in ("ghost", "goldstone")

        return [
            ufo_draw.Vertex(tuple(map(particle, each["particles"])), tuple(each["orders"].items()))
            for each in self.model["interactions"]
            if each["type"] == "base" and all(map(is_physical, each["particles"]))
        ]

    def use_random_card(self, path: Path, seed: int) -> None:
        fixed = self.cards.ParamCard(str(self.restriction)) if self.restriction.exists() else None
        blocks: dict[str, list[str]] = {}
        for each in self.model["parameters"][("external",)]:
            block, value = each.lhablock.upper(), complex(each.value).real
            # The cards of SLHA2 models keep the inputs that the restriction has fixed or tied.
            key = abs(value) if fixed and value else each.name
            if not fixed or fixed.get_value(block.lower(), each.lhacode, 0.5) not in (0, 1):
                value = ufo_draw.varied(random.Random(f"{seed} {key}"), block, value)
            keys = " ".join(map(str, each.lhacode))
            blocks.setdefault(block, []).append(f"{keys} {value!r} # {each.name}\n")
        text = "".join(f"DECAY {line}" for line in blocks.pop("DECAY", []))
        heads = (f"Block {block}\n  " + "  ".join(lines) for block, lines in blocks.items())
        path.parent.mkdir()
        path.write_text("".join(heads) + text)
        self.evaluator = self.checks.MatrixElementEvaluator(
            self.model, str(path), reuse=False, cmd=self.shell
        )
        # MadGraph's Fortran gives a Majorana fermion's width the sign of its mass. Its Python means
        # to, but loses the result.
        values = self.evaluator.full_model["parameter_dict"]
        for each in self.model["particles"]:
            if each.is_fermion() and each["self_antipart"] and values[each["mass"]].real < 0:
                values[each["width"]] = -abs(values[each["width"]])

    def matrix_element(self, process: str) -> Any:
        """Returns None for a process without diagrams."""
        try:
            self.shell.do_generate(process)
        except self.diagrams.NoDiagramException:
            return None
        (element,) = self.helas.HelasMultiProcess(self.shell._curr_amps)["matrix_elements"]
        return element

    def masses(self, element: Any) -> list[float]:
        values = self.evaluator.full_model["parameter_dict"]
        return [abs(values[leg.get("mass")]) for leg in element.get_external_wavefunctions()]

    def values(self, element: Any, events: list[Event]) -> list[float]:
        first, _ = self.evaluator.evaluate_matrix_element(element, events[0])
        # The first call has left the code of the process in the evaluator's module, as `data`.
        model = self.evaluator.full_model
        return [first, *(self.checks.data.smatrix(event, model) for event in events[1:])]


def store(madgraph: MadGraph, folder: Path, name: str, headers: dict[str, str], seed: int) -> str:
    element = madgraph.matrix_element(headers["process"])
    if element is None:
        reference.write(folder / "refused" / f"{name}.txt", headers | {"refused": "no diagram"}, [])
        return "no diagram"
    generator = random.Random(f"{seed} {headers['process']}")
    masses = madgraph.masses(element)
    incoming = element.get_nexternal_ninitial()[1]
    energy = max(COLLISION_ENERGY, 1.5 * sum(masses[:2]), 1.5 * sum(masses[2:]))
    frames = []
    for _ in range(ROWS):
        event = random_event(generator, incoming, masses, energy)
        frames += [event, rotated(generator, event)]
    values = madgraph.values(element, frames)
    lines, rounding = reference.rows_of(headers["process"], frames, values, 1)
    diagrams = len(element["diagrams"])
    headers = headers | {
        "source": f"MadGraph5_aMC@NLO {madgraph.version} in Python",
        "diagrams": str(diagrams),
        "spacelike-widths": "kept",
        "tolerance": f"{max(LEAST_TOLERANCE, reference.tolerance_for(10 * rounding)):.0e}",
        "columns": reference.COLUMNS,
    }
    reference.write(folder / "me" / f"{name}.txt", headers, lines)
    return f"{diagrams} diagrams"


def generate(args: argparse.Namespace) -> None:
    folder, model = args.folder.absolute(), args.model.resolve()
    make_empty(folder)
    (folder / "madgraph").mkdir()
    root = args.madgraph.resolve().parents[1]
    madgraph = MadGraph(root, folder / "madgraph", model, args.restriction, args.complex_masses)
    card = "cards/random.dat"
    madgraph.use_random_card(folder / card, args.seed)
    name = f"{model}-{args.restriction}" if args.restriction else str(model)
    drawn = ufo_draw.processes(args.seed, madgraph.vertices())
    processes: Iterable[str] = args.process or drawn
    signal.signal(signal.SIGPROF, give_up)
    for number, process in zip(range(1, args.count + 1), processes):
        headers = {"process": process, "model": name, "card": card}
        if args.complex_masses:
            headers["complex-mass-scheme"] = "True"
        signal.setitimer(signal.ITIMER_PROF, args.seconds)
        try:
            outcome = store(madgraph, folder, f"ufo_{number:03}", headers, args.seed)
        except TooSlow:
            outcome = "skipped, since MadGraph takes too long"
        except Exception as error:  # MadGraph's failures have no common class.
            outcome = f"skipped, since MadGraph fails: {error!r}"
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        print(f"ufo_{number:03} '{process}': {outcome}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--madgraph", type=Path, required=True, help="the path of mg5_aMC")
    parser.add_argument("--model", type=Path, required=True, help="the UFO folder")
    parser.add_argument("--restriction", help="such as 'full' (default: the model's own)")
    parser.add_argument("--complex-mass-scheme", action="store_true", dest="complex_masses")
    parser.add_argument("--seed", type=int, default=1, help="of all that is random (default: 1)")
    parser.add_argument("--count", type=positive, default=20, help="processes (default: 20)")
    parser.add_argument("--process", action="append", help="in place of the draw; may be repeated")
    parser.add_argument(
        "--seconds", type=positive, default=10, help="of CPU a process (default: 10)"
    )
    parser.add_argument("folder", type=Path, help="a new or empty folder")
    try:
        generate(parser.parse_args())
    except (ValidationError, OSError, ImportError) as error:
        sys.exit(f"ufo.py: {error}")


if __name__ == "__main__":
    main()
