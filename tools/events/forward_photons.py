#!/usr/bin/env python3
"""Compares cross sections with almost real photons against a calculation that shares nothing with
sigmakin, and measures the pulls of many seeds. Needs NumPy.

That calculation avoids every cancellation in place of using more digits. A beam's photon is given
by light-cone components, its current has the multiple of the photon's momentum taken out, and the
rest of the process is a trace of Dirac matrices. It leaves out the annihilation of the beams and
interference between the diagrams of different beams, which are below 1e-5 of these totals."""

from __future__ import annotations

import argparse
import math
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from program import conclude, parser_for, sigmakin

Array = NDArray[Any]

CARD = Path(__file__).resolve().parents[2] / "tests/faults/massive_leptons.dat"
ELECTRON, MUON, ALPHA, PICOBARN = 5.11e-4, 0.10566, 1 / 132.507, 3.893793721e8
CHARGE2 = 4 * math.pi * ALPHA
METRIC = np.array([1.0, -1, -1, -1])
PAULI = np.array([[[0, 1], [1, 0]], [[0, -1j], [1j, 0]], [[1, 0], [0, -1]]])
GAMMA = np.array([np.kron(PAULI[0], np.eye(2)), *(np.kron(1j * PAULI[1], s) for s in PAULI)])
BLOCK = 5000


def dot(a: Array, b: Array) -> Array:
    return np.asarray((a * b * METRIC).sum(-1))


def slash(p: Array, mass: float = 0) -> Array:
    return np.asarray(np.einsum("...m,mij->...ij", p * METRIC, GAMMA) + mass * np.eye(4))


def cartesian(plus: Array, minus: Array, x: Array, y: Array) -> Array:
    return np.stack([(plus + minus) / 2, x, y, (plus - minus) / 2], -1)


def boosted(p: Array, frame: Array, mass: Array) -> Array:
    """Into the rest frame of `frame`."""
    energy = dot(p, frame) / mass
    moved = p - ((p[:, 0] + energy) / (mass + frame[:, 0]))[:, None] * frame
    return np.concatenate([energy[:, None], moved[:, 1:]], -1)


def log_uniform(
    rng: np.random.Generator, low: Array | float, high: Array | float
) -> tuple[Array, Array]:
    """Numbers with the density 1 / x, and their weights."""
    span = np.log(np.divide(high, low))
    x = low * np.exp(span * rng.random(BLOCK))
    return x, x * span


class Photon(NamedTuple):
    """From an electron along +z whose E + pz is 1. The weight has the electron's phase space."""

    x: Array
    minus: Array  # its own E - pz
    qx: Array
    qy: Array
    t: Array
    weight: Array

    def vectors(self, scale: Array, side: int) -> tuple[Array, Array]:
        """Its momentum and the electron's current, where the beam has E + |pz| = `scale`."""
        current_minus = 2 * (ELECTRON**2 - self.minus / self.x)
        momentum = cartesian(self.x * scale, self.minus / scale, self.qx, self.qy)
        current = cartesian(
            0 * scale, current_minus / scale, -2 * self.qx / self.x, -2 * self.qy / self.x
        )
        flip = np.array([1, 1, 1, side])
        return momentum * flip, current * flip


def emit(rng: np.random.Generator, x: Array, most: float) -> Photon:
    least = (ELECTRON * x) ** 2
    shifted, weight = log_uniform(rng, least, most + least)
    transverse, angle = np.sqrt(shifted - least), 2 * math.pi * rng.random(BLOCK)
    minus = -(ELECTRON**2 * x + transverse**2) / (1 - x)
    t = -shifted / (1 - x)
    weight = weight / (16 * math.pi**2 * (1 - x)) * CHARGE2 / t**2
    return Photon(x, minus, transverse * np.cos(angle), transverse * np.sin(angle), t, weight)


def direction(rng: np.random.Generator, axis: Array, peak: Array) -> tuple[Array, Array]:
    """A unit vector with the density 1 / (peak + 1 -+ cos) about the axis, and its weight."""
    shifted, _ = log_uniform(rng, peak, peak + 2)
    cosine = (1 - (shifted - peak)) * rng.choice([-1, 1], BLOCK)
    weight = np.log1p(2 / peak) / (1 / (peak + 1 - cosine) + 1 / (peak + 1 + cosine))
    along = axis[:, 1:] / np.linalg.norm(axis[:, 1:], axis=-1, keepdims=True)
    across = np.cross(along, rng.normal(size=(BLOCK, 3)))
    across /= np.linalg.norm(across, axis=-1, keepdims=True)
    return cosine[:, None] * along + np.sqrt(1 - cosine**2)[:, None] * across, weight


def with_energy(vector: Array, mass: Array | float) -> Array:
    return np.concatenate([np.sqrt(mass**2 + (vector**2).sum(-1))[:, None], vector], -1)


def tensor(
    current: Array | None, metric_weight: Array | float
) -> list[tuple[Array, Array | float]]:
    """current current + metric_weight g, as a sum of weighted squares of vectors."""
    squares: list[tuple[Array, Array | float]] = [
        (np.eye(4)[k], METRIC[k] * metric_weight) for k in range(4)
    ]
    return squares if current is None else [*squares, (current, 1)]


def line(
    ends: tuple[Array, Array],
    inner: tuple[Array, Array],
    denominators: tuple[Array, Array],
    tensors: tuple[list[tuple[Array, Array | float]], list[tuple[Array, Array | float]]],
) -> Array:
    """The summed square of a fermion line with two photons, in both orders."""
    first, second = (matrix / d[:, None, None] for matrix, d in zip(inner, denominators))
    total = np.zeros(BLOCK)
    for a, weight_a in tensors[0]:
        for b, weight_b in tensors[1]:
            one, two = slash(a), slash(b)
            amplitude = two @ first @ one + one @ second @ two
            conjugate = one @ first @ two + two @ second @ one
            trace = np.einsum("nij,nji->n", ends[1] @ amplitude, ends[0] @ conjugate)
            total += weight_a * weight_b * trace.real
    return CHARGE2**2 * total


def fusion(rng: np.random.Generator, s: float) -> Array:
    """e e > e e mu mu, through a photon from each beam."""
    least = 4 * MUON**2 / s
    product = least / (1 - rng.random(BLOCK) * (1 - least**0.5)) ** 2
    weight = 2 * product**1.5 * (least**-0.5 - 1)
    x, x_weight = log_uniform(rng, product, 1)
    photons = emit(rng, x, s), emit(rng, product / x, s)
    # A boost along z gives both photons the same energy.
    q1, j1 = photons[0].vectors(np.sqrt(s * product) / x, 1)
    q2, j2 = photons[1].vectors(np.sqrt(s / product) * x, -1)
    whole = q1 + q2
    passes = (dot(whole, whole) > 4 * MUON**2) & (whole[:, 0] > 0)
    whole[~passes] = [1, 0, 0, 0]
    mass = np.sqrt(dot(whole, whole))
    q1, j1, q2, j2 = (boosted(p, whole, mass) for p in (q1, j1, q2, j2))
    speed = np.sqrt(1 - 4 * MUON**2 / mass**2)
    unit, angle_weight = direction(rng, q1, 2 * MUON**2 / mass**2)
    muon, anti = (with_energy(sign * unit * (speed * mass / 2)[:, None], MUON) for sign in (1, -1))
    square = line(
        (slash(anti, -MUON), slash(muon, MUON)),
        (slash(q1 - anti, MUON), slash(q2 - anti, MUON)),
        (photons[0].t - 2 * dot(q1, anti), photons[1].t - 2 * dot(q2, anti)),
        (tensor(j1, photons[0].t), tensor(j2, photons[1].t)),
    )
    weight = weight * x_weight / x * photons[0].weight * photons[1].weight * angle_weight
    return np.asarray(np.where(passes, weight * square * speed / (8 * math.pi) / (2 * s), 0))


def compton(rng: np.random.Generator, s: float, mass: Array, least_pt: float) -> Array:
    """e e > e e and a photon of this mass, from either beam."""
    least = np.maximum(mass**2 + 2 * mass * ELECTRON, 2 * least_pt**2) / s
    x, weight = log_uniform(rng, least, 1)
    photon = emit(rng, x, s)
    scale = s / ELECTRON  # the beam's E + pz in the rest frame of the other electron
    squared = ELECTRON**2 + photon.t + x * s + ELECTRON**2 * photon.minus / s
    passes = squared > (mass + ELECTRON) ** 2
    energy = np.sqrt(np.where(passes, squared, 4 * (mass + ELECTRON) ** 2))
    # A boost along z first, which light-cone components do without loss, and then the small rest.
    rapidity = np.sqrt((x * s + ELECTRON**2) / np.abs(ELECTRON**2 * (1 + photon.minus / s)))
    q, current = photon.vectors(scale / rapidity, 1)
    beam = cartesian(scale / rapidity, ELECTRON**2 * rapidity / scale, 0 * x, 0 * x)
    target = cartesian(ELECTRON / rapidity, ELECTRON * rapidity, 0 * x, 0 * x)
    whole = np.where(passes[:, None], q + target, with_energy(0 * q[:, 1:], energy))
    q, current, beam, target = (boosted(p, whole, energy) for p in (q, current, beam, target))
    size = np.sqrt((energy**2 - (mass + ELECTRON) ** 2) * (energy**2 - (mass - ELECTRON) ** 2)) / (
        2 * energy
    )
    unit, angle_weight = direction(rng, target, 2 * ELECTRON**2 / energy**2)
    k, out = with_energy(unit * size[:, None], mass), with_energy(-unit * size[:, None], ELECTRON)
    square = line(
        (slash(target, ELECTRON), slash(out, ELECTRON)),
        (slash(target + q, ELECTRON), slash(target - k, ELECTRON)),
        (energy**2 - ELECTRON**2, mass**2 - 2 * dot(target, k)),
        (tensor(current, photon.t), tensor(None, -1)),
    )
    on_beam, on_target = 2 * dot(k, beam) / s, 2 * dot(k, target) / s
    passes &= s * on_beam * on_target - ELECTRON**2 * (on_beam**2 + on_target**2) >= least_pt**2
    weight = 2 * weight * photon.weight * angle_weight * size / (4 * math.pi * energy)
    return np.asarray(np.where(passes, weight * square / 2 / (2 * s), 0))


def muon_pair(rng: np.random.Generator, s: float) -> Array:
    """e e > e e mu mu. A photon that one beam radiates gives the pair too, without interfering."""
    mass2, weight = log_uniform(rng, 4 * MUON**2, min(s / 4, 1e4 * MUON**2))
    speed = np.sqrt(1 - 4 * MUON**2 / mass2)
    conversion = weight / mass2 * ALPHA / (3 * math.pi) * speed * (3 - speed**2) / 2
    return np.asarray(fusion(rng, s) + conversion * compton(rng, s, np.sqrt(mass2), 0))


def integrate(weights: Callable[[np.random.Generator], Array], blocks: int) -> tuple[float, float]:
    rng = np.random.default_rng(1)
    means = [PICOBARN * float(weights(rng).mean()) for _ in range(blocks)]
    return statistics.mean(means), statistics.stdev(means) / math.sqrt(blocks)


def annihilation(s: float) -> tuple[float, float]:
    """e e > a a, for s far above the electron's mass."""
    return 2 * math.pi * ALPHA**2 / s * (math.log(s / ELECTRON**2) - 1) * PICOBARN, 0


def compare(arguments: argparse.Namespace, flags: list[str], exact: tuple[float, float]) -> bool:
    flags = ["--process", *flags, "--card", str(CARD), "--accuracy", str(arguments.accuracy)]
    runs = [sigmakin(arguments, "xsec", [*flags, "--seed", str(k)]) for k in range(arguments.seeds)]
    mean = statistics.mean(run["sigma_pb"] for run in runs)
    error = statistics.stdev(run["sigma_pb"] for run in runs) / math.sqrt(len(runs))
    width = math.sqrt(
        statistics.mean(((run["sigma_pb"] - mean) / run["error_pb"]) ** 2 for run in runs)
    )
    print(" ".join(flags[1:-4]))
    print(f"  {mean:.6g} +- {error:.2g} pb, exact {exact[0]:.6g} +- {exact[1]:.2g}")
    print(f"  width of the pulls {width:.2f}", flush=True)
    agrees = abs(mean - exact[0]) < 3 * math.hypot(error, exact[1])
    return agrees and abs(width - 1) < 3 / math.sqrt(2 * len(runs))


def check(arguments: argparse.Namespace) -> bool:
    blocks = arguments.points // BLOCK
    verdicts = [compare(arguments, ["e+ e- > a a", "--sqrts", "1e5"], annihilation(1e10))]
    exact = integrate(lambda rng: compton(rng, 100, np.zeros(BLOCK), 1e-3), blocks)
    flags = ["e+ e- > e+ e- a / z h", "--sqrts", "10", "--cut", "pta=0.001"]
    verdicts.append(compare(arguments, flags, exact))
    for sqrts in arguments.sqrts:
        exact = integrate(lambda rng: muon_pair(rng, sqrts**2), blocks)  # noqa: B023
        flags = ["e+ e- > e+ e- mu+ mu- / z h", "--sqrts", str(sqrts)]
        verdicts.append(compare(arguments, flags, exact))
    return all(verdicts)


def main() -> None:
    parser = parser_for(__doc__, needs_grid=False)
    parser.add_argument("--sqrts", type=float, nargs="+", default=[200, 500, 1000, 10000])
    parser.add_argument("--points", type=int, default=2_000_000, help="of the exact calculation")
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--accuracy", type=float, default=5e-3)
    conclude(check, parser.parse_args())


if __name__ == "__main__":
    main()
