#!/usr/bin/env python3
"""Learns where the integrand of g g > t t~ g is large, and samples it there.

The model is a mixture of Gaussians in the logits of the unit cube, trained by weighted maximum
likelihood. A normalising flow in PyTorch or JAX would take its place in the same loop, and with
backend="cuda" its points would never leave the GPU.
"""

import numpy as np
from numpy.typing import NDArray

import sigmakin

Reals = NDArray[np.float64]
GAUSSIANS, POINTS = 16, 40000
FLAT_SHARE = 0.1  # of the points stay uniform, so that no corner of the cube is ever missed

collision = sigmakin.Collision("g g > t t~ g", sqrts=1500, alphas=0.118, cuts={"ptj": 20})
integrand = collision.integrand(adapt=False)
dimensions = integrand.dimensions
random = np.random.default_rng(1)

shares = np.full(GAUSSIANS, 1 / GAUSSIANS)
means = random.normal(size=(GAUSSIANS, dimensions))
factors = np.tile(1.8 * np.eye(dimensions), (GAUSSIANS, 1, 1))  # Cholesky's, of the covariances


def draw_logits() -> Reals:
    chosen = random.choice(GAUSSIANS, POINTS, p=shares)
    noise = random.normal(size=(POINTS, dimensions, 1))
    learned = means[chosen] + (factors[chosen] @ noise)[..., 0]
    flat = random.logistic(size=(POINTS, dimensions))
    return np.where(random.random((POINTS, 1)) < FLAT_SHARE, flat, learned)


def densities(logits: Reals) -> Reals:
    """Each Gaussian's part of the density on the cube, as [gaussian, point]."""
    pulls = (logits - means[:, None]) @ np.linalg.inv(factors).transpose(0, 2, 1)
    heights = shares / np.linalg.det(np.sqrt(2 * np.pi) * factors)
    stretch = np.prod(2 + 2 * np.cosh(logits), axis=1)
    parts: Reals = heights[:, None] * np.exp(-0.5 * (pulls**2).sum(axis=2)) * stretch
    return parts


def report(name: str, weights: Reals) -> None:
    print(f"{name}: {weights.mean():.4f} +- {weights.std() / np.sqrt(POINTS):.4f} pb")


report("uniform", integrand(random.random((POINTS, dimensions))).weights)
for _ in range(30):
    logits = draw_logits()
    parts = (1 - FLAT_SHARE) * densities(logits)
    density = FLAT_SHARE + parts.sum(axis=0)
    weights = integrand(1 / (1 + np.exp(-logits))).weights / density

    # A step of expectation maximisation, in which each Gaussian takes its part of each weight.
    taken = weights * parts / density
    shares = taken.sum(axis=1) / taken.sum()
    for k in range(GAUSSIANS):
        means[k] = np.average(logits, axis=0, weights=taken[k])
        factors[k] = np.linalg.cholesky(np.cov(logits.T, aweights=taken[k]))
report("learned", weights)
