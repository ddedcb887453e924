"""Random processes and inputs for any model. As in draw.py, a process grows from a tree diagram."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

LEG_WEIGHTS = {4: 5, 5: 4, 6: 2}


@dataclass(frozen=True)
class Particle:
    name: str
    anti_name: str
    states: int  # 2 s + 1
    colours: int


@dataclass(frozen=True)
class Vertex:
    particles: tuple[Particle, ...]
    orders: tuple[tuple[str, int], ...]


class Draw:
    def __init__(self, generator: random.Random, vertices: list[Vertex]) -> None:
        self.random = generator
        families: dict[object, list[Vertex]] = {}
        for vertex in vertices:
            shape = sorted((each.states, abs(each.colours)) for each in vertex.particles)
            families.setdefault(tuple(shape), []).append(vertex)
        # Families are drawn alike, or thousands of four-scalar vertices would crowd out the rest.
        self.families = list(families.values())

    def vertex(self, most_fields: int, name: str | None = None) -> Vertex | None:
        """A vertex, with the named particle if there is a name."""
        for family in self.random.sample(self.families, len(self.families)):
            if len(family[0].particles) <= most_fields:
                fitting = [
                    vertex
                    for vertex in family
                    if name is None or any(each.name == name for each in vertex.particles)
                ]
                if fitting:
                    return self.random.choice(fitting)
        return None

    def branch(self, legs: list[Particle], size: int, orders: Counter[str]) -> list[Particle]:
        """Takes one of the outgoing `legs` away, and returns what it turns into, if anything."""
        parent = self.random.choice(legs)
        vertex = self.vertex(size - len(legs) + 2, parent.anti_name)
        if vertex is None:
            return []
        orders.update(dict(vertex.orders))
        legs.remove(parent)
        products = list(vertex.particles)
        products.remove(next(each for each in products if each.name == parent.anti_name))
        return products

    def tree(self, size: int) -> tuple[list[Particle], Counter[str]] | None:
        first = self.vertex(size)
        if first is None:
            return None
        legs, orders = list(first.particles), Counter(dict(first.orders))
        while len(legs) < size:
            products = self.branch(legs, size, orders)
            if not products:
                return None
            legs += products
        self.random.shuffle(legs)
        return legs, orders

    def bounds(self, orders: Counter[str]) -> str:
        """Often none, which leaves the choice of the orders to the programs."""
        if not orders or self.random.random() < 0.35:
            return ""
        return "".join(f" {name}<={max(power, 0)}" for name, power in sorted(orders.items()))

    def decay(self, legs: list[Particle]) -> str:
        parent = self.random.choice(legs)
        orders: Counter[str] = Counter()
        products = self.branch([parent], 2, orders)
        if not products or parent in products:
            return ""
        return f", {parent.name} > {' '.join(each.name for each in products)}{self.bounds(orders)}"

    def process(self) -> str | None:
        (size,) = self.random.choices(list(LEG_WEIGHTS), list(LEG_WEIGHTS.values()))
        is_chain = size > 4 and self.random.random() < 0.3
        grown = self.tree(size - is_chain)
        if grown is None:
            return None
        legs, orders = grown
        beams = " ".join(each.anti_name for each in legs[:2])
        core = f"{beams} > {' '.join(each.name for each in legs[2:])}{self.bounds(orders)}"
        return core + (self.decay(legs[2:]) if is_chain else "")


def processes(seed: int, vertices: list[Vertex]) -> Iterator[str]:
    """Distinct processes, until the model seems to have no more."""
    draw = Draw(random.Random(seed), vertices)
    seen: set[str] = set()
    misses = 0
    while misses < 1000:
        process = draw.process()
        misses += 1
        if process and process not in seen:
            seen.add(process)
            misses = 0
            yield process


def varied(generator: random.Random, block: str, value: float) -> float:
    """A random value for an input. Most change little, so that mixing angles stay real, but one
    that is 0, or a tiny coefficient, would hide its terms and becomes of order 1."""
    is_positive = block in ("MASS", "DECAY", "SMINPUTS", "YUKAWA")
    if abs(value) > (0 if is_positive else 1e-3):
        return value * generator.uniform(0.99, 1.01)
    sign = 1 if is_positive else generator.choice((1, -1))
    sign = -sign if value < 0 else sign
    return sign * generator.uniform(0.1, 0.9)
