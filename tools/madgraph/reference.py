"""MadGraph's results on disk, in the format of tests/reference/me.

me/NAME.txt       headers, then the momenta and |M|^2 of one event a row
refused/NAME.txt  headers only: a process for which MadGraph has no single |M|^2
cards/MODEL.dat   the parameters
"""

from __future__ import annotations

import math
import random
import shutil
from dataclasses import dataclass
from pathlib import Path

from commands import ValidationError
from draw import Case
from notation import legs
from phase_space import Event, random_event, rotated
from standalone import Refusal, Standalone

TOLERANCE = 1e-11
ROTATIONS = 6
DEFAULT_CARD = "cards/default.dat"
COLUMNS = "E px py pz of each particle in the order of the process line, then |M|^2 in GeV^(8-2n)"


@dataclass(frozen=True)
class Table:
    path: Path
    headers: dict[str, str]
    events: list[str]
    values: list[float]
    tolerance: float


def difference(value: float, expected: float) -> float:
    if not (math.isfinite(value) and math.isfinite(expected)):
        return math.inf
    if expected == 0:
        return 0 if value == 0 else math.inf
    return abs(value / expected - 1)


def tolerance_for(rounding: float) -> float:
    """Five times MadGraph's own rounding, rounded up to one digit, if that exceeds the default."""
    if 5 * rounding <= TOLERANCE:
        return TOLERANCE
    unit = 10.0 ** math.floor(math.log10(5 * rounding))
    return math.ceil(5 * rounding / unit) * unit


def card_name(model: str) -> str:
    return DEFAULT_CARD if model == "sm" else f"cards/{model}.dat"


def write(path: Path, headers: dict[str, str], lines: list[str]) -> None:
    path.parent.mkdir(exist_ok=True)
    lines = [f"# {key}: {text}" for key, text in headers.items()] + lines
    path.write_text("\n".join(lines) + "\n")


def store_card(folder: Path, model: str, card: Path) -> None:
    (folder / "cards").mkdir(exist_ok=True)
    shutil.copyfile(card, folder / card_name(model))


def store_refusal(folder: Path, case: Case, refusal: Refusal) -> None:
    headers = {"process": case.process, "card": card_name(case.model), "refused": refusal.reason}
    write(folder / "refused" / f"{case.name}.txt", headers, [])


def rows_of(
    process: str, frames: list[Event], values: list[float], rotations: int
) -> tuple[list[str], float]:
    """A table's lines, and MadGraph's rounding. Each event in `frames` has its rotations next."""
    lines, worst = [], 0.0
    for first in range(0, len(frames), rotations + 1):
        value, *others = values[first : first + rotations + 1]
        rounding = max(difference(other, value) for other in others)
        if not math.isfinite(rounding):
            raise ValidationError(f"MadGraph gives '{process}' {value}, and {others} rotated")
        worst = max(worst, rounding)
        numbers = [*(x for momentum in frames[first] for x in momentum), value]
        lines.append(f"# rotated frames differ by {rounding:.1e}")
        lines.append(" ".join(f"{x:.17e}" for x in numbers))
    return lines, worst


def store_values(folder: Path, case: Case, code: Standalone, seed: int, rows: int) -> None:
    generator = random.Random(f"{seed} {case.process}")
    incoming, outgoing = legs(case.process)
    masses = code.masses()
    frames = []
    for _ in range(rows):
        try:
            event = random_event(generator, len(incoming), masses)
        except ValueError as error:
            raise ValidationError(f"'{case.process}': {error}") from None
        frames += [event, *(rotated(generator, event) for _ in range(ROTATIONS))]
    lines, worst = rows_of(case.process, frames, code.values(frames), ROTATIONS)

    source = f"MadGraph5_aMC@NLO {code.version()} standalone, model {case.model}, unitary gauge"
    headers = {"process": case.process, "card": card_name(case.model), "source": source}
    headers |= {"diagrams": str(code.diagrams()), "spacelike-widths": "kept"}
    if "," in case.process:
        headers["particle-order"] = " ".join(incoming + outgoing)
    if tolerance_for(worst) > TOLERANCE:
        headers["tolerance"] = f"{tolerance_for(worst):.0e}"
    write(folder / "me" / f"{case.name}.txt", headers | {"columns": COLUMNS}, lines)


def read(path: Path) -> Table:
    headers, events, values = {}, [], []
    try:
        for line in path.read_text().splitlines():
            if line.startswith("#"):
                key, _, text = line[1:].partition(":")
                headers[key.strip()] = text.strip()
            elif line.strip():
                momenta, value = line.rsplit(maxsplit=1)
                events.append(momenta)
                values.append(float(value))
        tolerance = float(headers.get("tolerance", TOLERANCE))
    except ValueError as error:
        raise ValidationError(f"{path}: {error}") from None
    if not {"process", "card"} <= headers.keys() or not (values or "refused" in headers):
        raise ValidationError(f"{path}: a table needs a process, a card and at least one row")
    return Table(path, headers, events, values, tolerance)


def read_all(folder: Path, pattern: str) -> list[Table]:
    paths = [path for kind in ("me", "refused") for path in folder.glob(f"{kind}/{pattern}.txt")]
    if not paths:
        raise ValidationError(f"there is no table {folder}/me/{pattern}.txt")
    return [read(path) for path in sorted(paths)]
