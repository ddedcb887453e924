#!/usr/bin/env python3
"""Fits the top quark's mass by the matrix-element method, and plots the likelihood.

    examples/top_mass_fit.py likelihood.svg

An event's probability is its flavour sum over the cross section, as the flux and the phase space do
not depend on the mass. The detector is perfect here. A real analysis would also integrate each
event's flavour sum over the momenta that could have given the measured ones.
"""

import sys
from typing import Any

import numpy as np
from matplotlib.figure import Figure

import sigmakin

PROCESS = "e+ e- > t t~, (t > b w+, w+ > j j), t~ > b~ w-"
TRUE_MASS, EVENTS = 172.5, 200


def settings(mass: float) -> dict[str, Any]:
    return {"sqrts": 500, "parameters": {"MT": mass, "ymt": mass}}


data = next(sigmakin.Collision(PROCESS, **settings(TRUE_MASS)).events(EVENTS)).momenta

masses = np.linspace(172.2, 172.8, 7)
deviance = np.empty(len(masses))  # -2 ln L
for k, mass in enumerate(masses):
    sums = sigmakin.Collision(PROCESS, **settings(mass)).flavour_sum(data)
    sigma = sigmakin.xsec(PROCESS, **settings(mass), accuracy=5e-4).sigma_pb
    deviance[k] = -2 * np.log(sums / sigma).sum()

curvature, slope, _ = parabola = np.polyfit(masses - masses.mean(), deviance, 2)
shift, error = -slope / (2 * curvature), curvature**-0.5
result = f"MT = {masses.mean() + shift:.3f} +- {error:.3f} GeV"
print(result)

least, fine = np.polyval(parabola, shift), np.linspace(masses[0], masses[-1])
figure = Figure(figsize=(5, 3.5), layout="constrained")
axes = figure.subplots()
axes.plot(fine, np.polyval(parabola, fine - masses.mean()) - least, label="parabola")
axes.plot(masses, deviance - least, "o", label=f"{EVENTS} events")
axes.axvline(TRUE_MASS, color="grey", linestyle=":", label="true mass")
axes.set(xlabel="Top mass [GeV]", ylabel="-2 ln (L / L_max)", title=result)
axes.legend()
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "likelihood.svg")
