"""What is compared between two samples of events, whatever the order of their particles."""

from __future__ import annotations

import importlib
import itertools
import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

JETS = {-4, -3, -2, -1, 1, 2, 3, 4, 21}


@dataclass(frozen=True)
class Momentum:
    e: float
    x: float
    y: float
    z: float

    def __add__(self, other: Momentum) -> Momentum:
        return Momentum(self.e + other.e, self.x + other.x, self.y + other.y, self.z + other.z)

    def pt(self) -> float:
        return math.hypot(self.x, self.y)

    def rapidity(self) -> float:
        return math.atanh(self.z / self.e)

    def azimuth(self) -> float:
        return math.atan2(self.y, self.x)

    def mass(self) -> float:
        return math.sqrt(max(0, self.e**2 - self.x**2 - self.y**2 - self.z**2))


def momentum(particle: Any) -> Momentum:
    return Momentum(particle.e, particle.px, particle.py, particle.pz)


class Event:
    """The beam along +z, the other beam, particles by PDG code, and jets by falling pT."""

    def __init__(self, event: Any) -> None:
        self.weight: float = event.eventinfo.weight
        self.incoming = sorted((p for p in event.particles if p.status == -1), key=lambda p: -p.pz)
        self.outgoing = sorted(
            (p for p in event.particles if p.status == 1),
            key=lambda p: (math.inf if p.id in JETS else p.id, -momentum(p).pt()),
        )
        self.resonances = tuple(sorted(p.id for p in event.particles if p.status == 2))
        self.legs = self.incoming + self.outgoing

    def names(self) -> list[str]:
        jets = itertools.count(1)
        return [f"j{next(jets)}" if p.id in JETS else str(p.id) for p in self.outgoing]

    def numbers(self) -> Iterator[tuple[str, float]]:
        total = momentum(self.incoming[0]) + momentum(self.incoming[1])
        yield "m(all)", total.mass()
        yield "y(all)", total.rapidity()
        named = list(zip(self.names(), map(momentum, self.outgoing)))
        yield f"phi({named[0][0]})", named[0][1].azimuth()
        for name, p in named:
            yield f"pT({name})", p.pt()
            yield f"y({name})", p.rapidity()
        for (first, p), (second, q) in itertools.combinations(named, 2):
            turn = math.remainder(p.azimuth() - q.azimuth(), 2 * math.pi)
            yield f"m({first}, {second})", (p + q).mass()
            yield f"dR({first}, {second})", math.hypot(p.rapidity() - q.rapidity(), turn)

    def colour_flow(self) -> Hashable:
        """With tags numbered in the order in which they appear."""
        numbers = {0: 0}
        tags = [tag for p in self.legs for tag in (p.color1, p.color2)]
        return tuple(numbers.setdefault(tag, len(numbers)) for tag in tags)

    def classes(self) -> Iterator[tuple[str, Hashable]]:
        flavours = tuple(p.id for p in self.legs)
        kinds = tuple(0 if p.id == 21 else math.copysign(1, p.id) for p in self.legs)
        helicities = tuple(p.spin for p in self.legs)
        rapidities = [momentum(p).rapidity() for p in self.outgoing]
        directions = rapidities[0] > rapidities[1], rapidities[-1] > rapidities[0]
        yield "flavours", flavours
        yield "flavours and boost", (flavours, self.incoming[0].e > self.incoming[1].e)
        yield "helicities", (kinds, helicities)
        yield "helicities and directions", (kinds, helicities, directions)
        yield "colour flows", self.colour_flow()
        yield "colour flows and directions", (self.colour_flow(), directions)


def read(path: Path) -> list[Event]:
    pylhe = importlib.import_module("pylhe")
    return [Event(event) for event in pylhe.LHEFile.fromfile(path).events]
