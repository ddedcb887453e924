"""Random events by RAMBO (Kleiss, Stirling and Ellis), and rotations of them."""

from __future__ import annotations

import math
import random

Momentum = list[float]
Event = list[Momentum]

COLLISION_ENERGY = 1500.0


def direction(generator: random.Random) -> list[float]:
    cosine, angle = generator.uniform(-1, 1), generator.uniform(0, 2 * math.pi)
    sine = math.sqrt(1 - cosine**2)
    return [sine * math.cos(angle), sine * math.sin(angle), cosine]


def dot(left: list[float], right: list[float]) -> float:
    return math.fsum(a * b for a, b in zip(left, right))


def on_shell(mass: float, vector: list[float]) -> Momentum:
    return [math.hypot(mass, *vector), *vector]


def with_energy(energy: float, masses: list[float], vectors: list[list[float]]) -> Event:
    """Scales three-momenta that sum to zero until the energies sum to `energy`."""
    if sum(masses) >= energy:
        raise ValueError(f"{energy:g} GeV is below the threshold of {sum(masses):g} GeV")
    lengths = [math.hypot(*vector) for vector in vectors]
    # The sum is convex in the scale, so Newton's method falls to the root from the massless one.
    scale = energy / sum(lengths)
    for _ in range(50):
        energies = [math.hypot(m, scale * length) for m, length in zip(masses, lengths)]
        slope = sum(scale * length**2 / e for length, e in zip(lengths, energies))
        scale -= math.fsum([*energies, -energy]) / slope
    return [on_shell(m, [scale * x for x in vector]) for m, vector in zip(masses, vectors)]


def rambo(generator: random.Random, energy: float, masses: list[float]) -> Event:
    if len(masses) < 2:
        raise ValueError("RAMBO needs at least two outgoing particles")
    energies = [generator.gammavariate(2, 1) for _ in masses]
    rays = [[e * x for x in direction(generator)] for e in energies]
    total = [math.fsum(column) for column in zip(*rays)]
    total_mass = math.sqrt(sum(energies) ** 2 - dot(total, total))
    vectors = []
    for e, ray in zip(energies, rays):
        shift = (dot(total, ray) / (sum(energies) + total_mass) - e) / total_mass
        vectors.append([x + shift * t for x, t in zip(ray, total)])
    vectors[-1] = [-math.fsum(column) for column in zip(*vectors[:-1])]
    return with_energy(energy, masses, vectors)


def random_event(
    generator: random.Random, incoming: int, masses: list[float], energy: float = COLLISION_ENERGY
) -> Event:
    """In the centre-of-mass frame, with the beams along z."""
    if incoming == 1:
        return [on_shell(masses[0], [0, 0, 0]), *rambo(generator, masses[0], masses[1:])]
    beams: list[list[float]] = [[0, 0, 1], [0, 0, -1]]
    return with_energy(energy, masses[:2], beams) + rambo(generator, energy, masses[2:])


def rotated(generator: random.Random, event: Event) -> Event:
    """By a uniform quaternion. A uniform angle would often leave a beam just off the -z axis,
    where HELAS's spinors lose digits, and so inflate the tolerance."""
    quaternion = [generator.gauss(0, 1) for _ in range(4)]
    real, *axis = (x / math.hypot(*quaternion) for x in quaternion)

    def cross(v: list[float]) -> list[float]:
        return [axis[k - 2] * v[k - 1] - axis[k - 1] * v[k - 2] for k in range(3)]

    def turn(v: list[float]) -> list[float]:
        return [x + 2 * (real * y + z) for x, y, z in zip(v, cross(v), cross(cross(v)))]

    return [[energy, *turn(vector)] for energy, *vector in event]
