#!/usr/bin/env python3
"""Compare `sigmakin reweight` with ratios of MadGraph's matrix elements.

See docs/measurements/event-validation.md.
"""

from __future__ import annotations

import argparse
import math
import random
import re
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import notation
import standalone
from commands import ValidationError, output
from phase_space import Event, Momentum, random_event
from validate import add_programs_flag, existing, make_empty, positive

Helicities = tuple[int, ...]

SUMMED = 9
ALPHA_S = 0.1  # of the events; the cards that sigmakin gets keep their own
TOLERANCE = 1e-9
WIDTHS = {"WT": 9.0, "WZ": 7.0, "WW": 5.0, "WH": 3.0, "ymt": 120.0, "ymb": 30.0}
CHANGES: dict[str, Mapping[str, float]] = {
    "widths": WIDTHS,
    "couplings": {**WIDTHS, "aEWM1": 128.0, "Gf": 1.2e-5, "MZ": 95.0, "MH": 140.0},
    "zeros": {"WT": 0.0, "WZ": 0.0, "ymt": 0.0},
}
CASES = {
    "gg_ttxg": ("g g > t t~ g", "widths"),
    "uux_ttx_mixed": ("u u~ > t t~ QED=2", "couplings"),
    "gc_mupmumc": ("g c > mu+ mu- c", "couplings"),
    "ud_ud_mixed": ("u d > u d QED=2 / a", "couplings"),
    "epem_ttxh": ("e+ e- > t t~ h", "zeros"),
    "bbx_wpwm": ("b b~ > w+ w-", "widths"),
    "gb_twm": ("g b > t w-", "widths"),
    "t_bepvea": ("t > b e+ ve a", "couplings"),
    "chain_zz_alike": ("e+ e- > z z, z > e+ e-", "couplings"),
    "chain_zh_alike": ("u u~ > z h, z > b b~, h > b b~", "couplings"),
    "chain_nested": ("u u~ > t t~ QED=2, (t > b w+, w+ > u d~)", "couplings"),
    "s_channel": ("d d~ > z > e+ e-", "couplings"),
}
# The parent and the legs of each decay, in MadGraph's order of the legs.
RESONANCES: dict[str, list[tuple[int, tuple[int, ...]]]] = {
    "chain_zz_alike": [(23, (2, 3)), (23, (4, 5))],
    "chain_zh_alike": [(23, (2, 3)), (25, (4, 5))],
    "chain_nested": [(6, (2, 3, 4)), (24, (3, 4))],
}
CODES = dict(zip(("d", "u", "s", "c", "b", "t"), range(1, 7)))
CODES |= dict(zip(("e-", "ve", "mu-", "vm", "ta-", "vt"), range(11, 17)))
CODES |= dict(zip(("g", "a", "z", "w+", "h"), range(21, 26)))
CODES |= {
    notation.anti(name): -code for name, code in CODES.items() if code not in (21, 22, 23, 25)
}


def edited(card: str, changes: Mapping[str, float]) -> str:
    for name, value in changes.items():
        card, count = re.subn(rf"\S+( # {name})\b", rf"{value!r}\1", card, flags=re.I)
        if count != 1:
            raise ValidationError(f"MadGraph's card has {count} lines for {name}")
    return card


def helicity_values(
    code: standalone.Standalone, card: str, events: list[Event]
) -> list[dict[Helicities, float]]:
    code.card.write_text(card)
    return code.helicity_values(events)


def ratio(old: dict[Helicities, float], new: dict[Helicities, float], spins: Helicities) -> float:
    return sum(new.values()) / sum(old.values()) if SUMMED in spins else new[spins] / old[spins]


def boosted(p: Momentum, rapidity: float) -> Momentum:
    cosh, sinh = math.cosh(rapidity), math.sinh(rapidity)
    return [cosh * p[0] + sinh * p[3], p[1], p[2], sinh * p[0] + cosh * p[3]]


class Line(NamedTuple):
    pdg: int
    status: int
    legs: tuple[int, ...]
    mass: float
    spin: int


def event_text(generator: random.Random, lines: list[Line], event: Event, weight: float) -> str:
    """In a laboratory frame, with the beams and the outgoing legs in any order."""
    lines = sorted(lines, key=lambda line: ((-1, 2, 1).index(line.status), generator.random()))
    incoming = sum(line.status == -1 for line in lines)
    rapidity = generator.uniform(-2, 2) if incoming == 2 else 0
    flip = -1 if lines[0].legs == (1,) else 1  # half a turn about the x axis
    text = f"<event>\n{len(lines)} 1 1.0 100 0.0075 {ALPHA_S}\n"
    for line in lines:
        total = [math.fsum(event[leg][mu] for leg in line.legs) for mu in range(4)]
        energy, px, py, pz = boosted(total, rapidity)
        owners = [(len(x.legs), k + 1) for k, x in enumerate(lines) if {*line.legs} < {*x.legs}]
        mothers = (
            (0, 0) if line.status == -1 else (min(owners)[1],) * 2 if owners else (1, incoming)
        )
        numbers = " ".join(map(repr, (px, flip * py, flip * pz, energy, line.mass)))
        text += f"{line.pdg} {line.status} {mothers[0]} {mothers[1]} 0 0 {numbers} 0 {line.spin}\n"
    return text + f"<rwgt>\n<wgt id='madgraph'> {weight!r} </wgt>\n</rwgt>\n</event>\n"


def invariant_mass(event: Event, legs: tuple[int, ...]) -> float:
    energy, *vector = (math.fsum(event[leg][mu] for leg in legs) for mu in range(4))
    return math.sqrt(energy**2 - math.hypot(*vector) ** 2)


def case_text(name: str, code: standalone.Standalone, card: str, count: int) -> str:
    """Every third event is summed over helicities. The others draw theirs by its value."""
    process, changes = CASES[name]
    generator = random.Random(name)
    incoming, outgoing = notation.legs(re.sub(r"> \w+ >", ">", process))
    code.card.write_text(card)
    masses = code.masses()
    events = [random_event(generator, len(incoming), masses) for _ in range(count)]
    old = helicity_values(code, edited(card, {"aS": ALPHA_S}), events)
    new = helicity_values(code, edited(card, {"aS": ALPHA_S, **CHANGES[changes]}), events)
    text = (
        f"<LesHouchesEvents version='3.0'>\n<!-- card: {changes}.dat -->\n<header>\n"
        f"<MG5ProcCard>\ngenerate {process}\n</MG5ProcCard>\n</header>\n"
        "<init>\n2212 2212 6500 6500 0 0 0 0 3 1\n1 0 1 1\n</init>\n"
    )
    for number, event in enumerate(events):
        # The root favours the rare helicities, which depend most on the frame.
        chances = [math.sqrt(value) for value in old[number].values()]
        (spins,) = generator.choices(list(old[number]), chances)
        spins = spins if number % 3 else (SUMMED,) * len(spins)
        lines = [
            Line(CODES[particle], -1 if leg < len(incoming) else 1, (leg,), masses[leg], spins[leg])
            for leg, particle in enumerate(incoming + outgoing)
        ]
        for parent, legs in RESONANCES.get(name, []):
            lines.append(Line(parent, 2, legs, invariant_mass(event, legs), 0))
        text += event_text(generator, lines, event, ratio(old[number], new[number], spins))
    return text + "</LesHouchesEvents>\n"


def run_generate(args: argparse.Namespace) -> bool:
    make_empty(args.folder)
    processes = [process for process, _ in CASES.values()]
    results = standalone.generate(args.madgraph, args.folder / "madgraph", "sm", processes, "-O0")
    codes = [existing(result, process) for result, process in zip(results, processes)]
    card = codes[0].card.read_text()
    # Without the dependent lines, which a change of the inputs would make untrue.
    inputs = "".join(re.findall(r"^[^#:\n]*\w[^:\n]*\n", card, flags=re.M))
    for name, changes in {"old": {}, **CHANGES}.items():
        (args.folder / f"{name}.dat").write_text(edited(inputs, changes).replace(" \n", "\n"))
    for name, code in zip(CASES, codes):
        code.compile()
        (args.folder / f"{name}.lhe").write_text(case_text(name, code, card, args.events))
    return True


def reweighted(args: argparse.Namespace, path: Path, *flags: str | Path) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "out.lhe"
        program = args.programs.absolute() / "sigmakin"
        output([program, "reweight", path, "-o", result, "--backend", args.backend, *flags])
        return [float(x) for x in re.findall(r"<wgt id='sigmakin_1'>([^<]*)", result.read_text())]


def report(name: str, ours: list[float], theirs: list[float], tolerance: float) -> bool:
    if len(ours) != len(theirs) or not ours:
        raise ValidationError(f"{name}: {len(ours)} weights for {len(theirs)} events")
    differences = (abs(a - b) / (abs(b) or 1) for a, b in zip(ours, theirs))
    worst = max(math.inf if math.isnan(d) else d for d in differences)  # max passes over a NaN
    span = f"weights from {min(theirs):.4g} to {max(theirs):.4g}"
    print(f"{name:26} {len(ours):4} events, {span:36} largest difference {worst:.1e}")
    return worst <= tolerance


def run_compare(args: argparse.Namespace) -> bool:
    verdicts = []
    for path in sorted(args.folder.glob(f"{args.only}.lhe")):
        text = path.read_text()
        card = args.folder / re.findall(r"<!-- card: (\S+)", text)[0]
        ours = reweighted(args, path, "--from", args.folder / "old.dat", "--card", card)
        theirs = [float(x) for x in re.findall(r"<wgt id='madgraph'>([^<]*)", text)]
        verdicts.append(report(path.stem, ours, theirs, TOLERANCE))
    return bool(verdicts) and all(verdicts)


class RealEvent(NamedTuple):
    process: str
    weight: float
    alpha_s: float
    momenta: Event  # in the partons' rest frame
    spins: Helicities


def read_event(text: str) -> RealEvent:
    first, *rest = (line.split() for line in text.strip().splitlines())
    rows = [[float(x) for x in row] for row in rest[: int(first[0])] if abs(int(row[1])) == 1]
    name_of = {code: name for name, code in CODES.items()}
    names = [name_of[int(row[0])] for row in rows]
    rapidity = math.atanh((rows[0][8] + rows[1][8]) / (rows[0][9] + rows[1][9]))
    momenta = [boosted([row[9], *row[6:9]], -rapidity) for row in rows]
    process = " ".join([*names[:2], ">", *names[2:]])
    spins = tuple(int(row[12]) for row in rows)
    return RealEvent(process, float(first[2]), float(first[5]), momenta, spins)


def run_file(args: argparse.Namespace) -> bool:
    make_empty(args.folder)
    text = args.file.read_text()
    events = [read_event(body) for body in re.findall(r"<event[^>]*>([^<]*)", text)]
    processes = sorted({event.process for event in events})
    results = standalone.generate(args.madgraph, args.folder / "madgraph", "sm", processes, "-O0")
    codes = {process: existing(result, process) for result, process in zip(results, processes)}
    for code in codes.values():
        code.compile()
    card = codes[processes[0]].card.read_text()
    cards = {"old": card, "new": edited(card, WIDTHS)}
    theirs: dict[str, list[float]] = {"given": [], "summed": []}
    for event in events:
        (old,), (new,) = (
            helicity_values(codes[event.process], edited(x, {"aS": event.alpha_s}), [event.momenta])
            for x in cards.values()
        )
        theirs["given"].append(event.weight * ratio(old, new, event.spins))
        theirs["summed"].append(event.weight * ratio(old, new, (SUMMED,)))
    for name, content in cards.items():
        (args.folder / f"{name}.dat").write_text(content)
    flags: list[str | Path] = ["--from", args.folder / "old.dat", "--card", args.folder / "new.dat"]
    flags += ["--spacelike-widths", "kept", "--helicities"]
    # MadGraph gets the file's rounded momenta, which are slightly off shell.
    verdicts = [
        report(f"helicities {mode}", reweighted(args, args.file, *flags, mode), weights, 1e-6)
        for mode, weights in theirs.items()
    ]
    return all(verdicts)


def main() -> None:
    theirs = argparse.ArgumentParser(add_help=False)
    theirs.add_argument("--madgraph", type=Path, required=True, help="the path of mg5_aMC")
    theirs.add_argument("folder", type=Path, help="a new or empty folder")
    ours = argparse.ArgumentParser(add_help=False)
    add_programs_flag(ours)
    ours.add_argument("--backend", default="ref", help="(default: ref)")

    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(required=True, dest="mode")
    mode = modes.add_parser(
        "generate", parents=[theirs], help="write events with MadGraph's ratios"
    )
    mode.add_argument("--events", type=positive, default=6, help="of each process (default: 6)")
    mode.set_defaults(run=run_generate)
    mode = modes.add_parser("compare", parents=[ours], help="run sigmakin on such events")
    mode.add_argument("folder", type=Path, help="what 'generate' wrote")
    mode.add_argument("--only", default="*", metavar="PATTERN", help="files, such as 'chain_*'")
    mode.set_defaults(run=run_compare)
    mode = modes.add_parser("file", parents=[theirs, ours], help="run both on a file of your own")
    mode.add_argument("file", type=Path, help="plain LHE of the model sm, with default orders")
    mode.set_defaults(run=run_file)
    args = parser.parse_args()
    try:
        sys.exit(0 if args.run(args) else 1)
    except (ValidationError, OSError) as error:
        sys.exit(f"reweighting.py: {error}")


if __name__ == "__main__":
    main()
