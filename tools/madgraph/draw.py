"""Random processes. Each grows from a random tree diagram, so sigmakin has no say in the draw."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from notation import anti, legs
from phase_space import COLLISION_ENERGY

QUARKS = ("u", "d", "c", "s", "t", "b")
CHARGED_LEPTONS = ("e-", "mu-", "ta-")
NEUTRINOS = ("ve", "vm", "vt")
DOUBLETS = (("u", "d"), ("c", "s"), ("t", "b"), *zip(NEUTRINOS, CHARGED_LEPTONS))
BOSONS = ("g", "a", "z", "h", "w+", "w-")
UNSTABLE = ("t", "t~", "z", "h", "w+", "w-", "ta+", "ta-")
SAME_CHARGE = (("u", "c", "t"), ("d", "s", "b"), CHARGED_LEPTONS, NEUTRINOS, ("g", "a", "z", "h"))

# Rounded up, and the largest of any model: they only decide whether a decay is open.
MASSES = {"t": 173, "h": 125, "z": 92, "w+": 81, "b": 4.7, "ta-": 1.8, "c": 1.6, "mu-": 0.11}

# For each model, its share of the draw and the fermions that couple to the Higgs boson.
MODELS = {
    "sm": (0.76, ("t", "b", "ta-")),
    "sm-lepton_masses": (0.10, ("t", "b", *CHARGED_LEPTONS)),
    "sm-c_mass": (0.07, ("t", "b", "c", "ta-")),
    "sm-no_b_mass": (0.07, ("t", "ta-")),
}
# A process of another model must have one of these, or it would test nothing new.
CHANGED = {"sm-lepton_masses": ("e-", "mu-"), "sm-c_mass": ("c",), "sm-no_b_mass": ("b",)}

LEG_WEIGHTS = {3: 5, 4: 22, 5: 32, 6: 28, 7: 10, 8: 3}
CHAIN_LEG_WEIGHTS = {4: 1, 5: 3, 6: 6, 7: 5, 8: 5}
# MadGraph's time grows with the number of diagrams, and bosons add the most.
MOST_BOSONS = {7: 3, 8: 1}


@dataclass(frozen=True)
class Case:
    name: str
    model: str
    process: str


@dataclass(frozen=True)
class Tree:
    """The outgoing legs of a diagram, and its coupling orders."""

    legs: list[str]
    qcd: int
    qed: int


def mass(name: str) -> float:
    return MASSES.get(name, MASSES.get(anti(name), 0))


def vertex_families(model: str) -> list[list[tuple[str, ...]]]:
    """Families are drawn alike, or the many fermions would crowd out the bosons' vertices."""

    def neutral(boson: str, fermions: tuple[str, ...]) -> list[tuple[str, ...]]:
        return [(fermion, anti(fermion), boson) for fermion in fermions]

    def bosonic(text: str) -> list[tuple[str, ...]]:
        return [tuple(vertex.split()) for vertex in text.split(",")]

    charged: list[tuple[str, ...]] = [(up, anti(down), "w-") for up, down in DOUBLETS]
    return [
        neutral("g", QUARKS),
        neutral("g", QUARKS),
        neutral("a", QUARKS + CHARGED_LEPTONS),
        neutral("z", QUARKS + CHARGED_LEPTONS + NEUTRINOS),
        neutral("h", MODELS[model][1]),
        charged + [tuple(map(anti, vertex)) for vertex in charged],
        bosonic("g g g, g g g g"),
        bosonic("w+ w- a, w+ w- z, w+ w- a a, w+ w- a z, w+ w- z z, w+ w- w+ w-"),
        bosonic("w+ w- h, z z h, h h h, w+ w- h h, z z h h, h h h h"),
    ]


class Draw:
    def __init__(self, generator: random.Random, model: str) -> None:
        self.random = generator
        self.families = vertex_families(model)

    def weighted(self, weights: dict[int, int]) -> int:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def grow(self, root: str, size: int) -> Tree:
        """A diagram in which `root` turns into `size` particles."""
        leaves, qcd, qed = [root], 0, 0
        while len(leaves) < size:
            place = self.random.randrange(len(leaves))
            vertex = list(self.random.choice(self.random.choice(self.families)))
            if anti(leaves[place]) not in vertex or len(leaves) + len(vertex) - 2 > size:
                continue
            if "g" in vertex:
                qcd += len(vertex) - 2
            else:
                qed += len(vertex) - 2
            vertex.remove(anti(leaves[place]))
            leaves[place : place + 1] = vertex
        self.random.shuffle(leaves)
        return Tree(leaves, qcd, qed)

    def restrictions(self, tree: Tree, in_chain: bool) -> str:
        text = ""
        if self.random.random() < 0.2:
            names = self.random.sample([*BOSONS, "t", "b~"], self.random.choice((1, 1, 2)))
            text += " / " + " ".join(names)
        if self.random.random() < 0.35:
            # MadGraph refuses == in a chain.
            relations = ("=", "<=") if in_chain else ("=", "<=", "==")
            orders = [("QCD", tree.qcd), ("QED", tree.qed)]
            for name, order in self.random.sample(orders, self.random.choice((1, 1, 1, 2))):
                bound = max(0, order + self.random.choice((0, 0, 0, 0, 2, 2, -1)))
                text += f" {name}{self.random.choice(relations)}{bound}"
        return text

    def core(self, beams: int, size: int) -> tuple[list[str], Tree]:
        if beams == 1:
            parent = self.random.choice(UNSTABLE)
            return [parent], self.grow(parent, size - 1)
        first = self.random.choice(self.random.choice(self.random.choice(self.families)))
        tree = self.grow(first, size - 1)
        return [first, anti(tree.legs[0])], Tree(tree.legs[1:], tree.qcd, tree.qed)

    def plain(self, beams: int, size: int) -> str:
        while True:
            incoming, tree = self.core(beams, size)
            if sum(name in BOSONS for name in incoming + tree.legs) <= MOST_BOSONS.get(size, size):
                break
        if self.random.random() < 0.15:
            self.change_a_leg(tree.legs)
        return f"{' '.join(incoming)} > {' '.join(tree.legs)}{self.restrictions(tree, False)}"

    def change_a_leg(self, names: list[str]) -> None:
        """Keeps the electric charge, but often leaves no diagram."""
        place = self.random.randrange(len(names))
        for group in SAME_CHARGE:
            if names[place] in group:
                names[place] = self.random.choice(group)
            elif anti(names[place]) in group:
                names[place] = anti(self.random.choice(group))

    def products(self, parent: str) -> Tree:
        """Seldom with the parent among them, as in t > t g."""
        while True:
            tree = self.grow(parent, self.random.choice((2, 2, 2, 3)))
            if parent not in tree.legs or self.random.random() < 0.05:
                return tree

    def with_decays(self, incoming: list[str], tree: Tree, chance: float) -> str:
        kinds = sorted({name for name in tree.legs if name in UNSTABLE})
        kinds = [name for name in kinds if self.random.random() < chance]
        # One decay for each kind or one for each leg: any other count is a sum of processes.
        parents = self.random.choice((kinds, [name for name in tree.legs if name in kinds]))
        self.random.shuffle(parents)
        parts = [f"{' '.join(incoming)} > {' '.join(tree.legs)}{self.restrictions(tree, True)}"]
        for parent in parents:
            decay = self.with_decays([parent], self.products(parent), chance / 2)
            parts.append(f"({decay})" if "," in decay else decay)
        return ", ".join(parts)

    def chain(self, beams: int, size: int, twins: bool) -> str:
        while True:
            incoming, tree = self.core(beams, self.random.randint(3, min(size - 1, 5)))
            if twins and all(tree.legs.count(name) < 2 for name in UNSTABLE):
                continue
            process = self.with_decays(incoming, tree, 0.8)
            if "," in process and sum(map(len, legs(process))) == size:
                return process

    def process(self) -> str:
        """The kind is drawn first, or those that often lack phase space would be rare."""
        chained = self.random.random() < 0.3
        size = self.weighted(CHAIN_LEG_WEIGHTS if chained else LEG_WEIGHTS)
        beams = 1 if size == 3 or self.random.random() < 0.15 else 2
        twins = size > 5 and self.random.random() < 0.35
        while True:
            process = self.chain(beams, size, twins) if chained else self.plain(beams, size)
            if has_phase_space(process):
                return process


def has_phase_space(process: str) -> bool:
    incoming, outgoing = legs(process)
    energy = mass(incoming[0]) if len(incoming) == 1 else COLLISION_ENERGY
    return sum(map(mass, outgoing)) < 0.95 * energy


def cases(seed: int) -> Iterator[Case]:
    """Distinct processes without end; a longer draw starts with the shorter one."""
    generator = random.Random(seed)
    seen = set()
    for number in count(1):
        (model,) = generator.choices(list(MODELS), [share for share, _ in MODELS.values()])
        while True:
            process = Draw(generator, model).process()
            incoming, outgoing = legs(process)
            present = {side for name in incoming + outgoing for side in (name, anti(name))}
            relevant = not present.isdisjoint(CHANGED.get(model, present))
            if relevant and (model, process) not in seen:
                break
        seen.add((model, process))
        yield Case(f"random_{number:03}", model, process)
