"""Cross sections with beams of every kind, against direct integrals and MadEvent 3.5.7."""

import json
import math
from functools import cache, partial

import numpy as np
import toy_pdf
from programs import SIGMAKIN

PICOBARN, ALPHA, MW = 3.893793721e8, 1 / 132.507, 80.419002445756
MASSES = {"e": 0.511e-3, "mu": 0.105658}

gauss_rule = cache(np.polynomial.legendre.leggauss)


def gauss(low, high, count=200):
    knots, weights = gauss_rule(count)
    return low + (high - low) * (knots + 1) / 2, (high - low) * weights / 2


def radiating_lepton(mass, scale, least):
    """Fractions above `least` and their probabilities, from a variable that flattens the peak."""
    beta = 0.007562397 / math.pi * (2 * math.log(scale / mass) - 1)
    t, weights = gauss(0, (1 - least) ** beta)
    gap = np.maximum(t ** (1 / beta), 1e-12)
    x = 1 - gap
    second = (1 + 3 * x * x) / gap * np.log(x) + 4 * (1 + x) * np.log(gap) + 5 + x
    hard = (-(1 + x) / 2 - beta * second / 8) * gap ** (1 - beta)
    return x, weights * (1 + 0.75 * beta + (27 - 8 * math.pi**2) / 96 * beta**2 + hard)


def photon_flux(mass, scale, least):
    logarithm, weights = gauss(math.log(least), 0)
    x = np.exp(logarithm)
    low, high = mass**2 * x * x / (1 - x), scale**2
    density = 2 * mass**2 * x * (1 / high - 1 / low) + (2 - 2 * x + x * x) / x * np.log(high / low)
    return x, weights * x * 0.0072992701 / (2 * math.pi) * np.maximum(density, 0)


def no_density(_least):
    return np.ones(1), np.ones(1)


def folded(first, second, least, cross_section):
    """Folds a function of x1 x2, which is zero below `least`, with two densities."""
    total = 0
    for x, chance in zip(*first(least), strict=True):
        others, chances = second(least / x)
        total += chance * np.sum(chances * cross_section(x * others))
    return total


def other_toy(parent):
    """Writes a set with another ID, other knots, and the toy's densities times 1 + 4x."""
    kept = toy_pdf.xf, toy_pdf.LHAPDF_ID, toy_pdf.X_KNOTS
    toy_pdf.xf = lambda pdg, x, q: (1 + 4 * x) * kept[0](pdg, x, q)
    toy_pdf.LHAPDF_ID, toy_pdf.X_KNOTS = kept[1] + 100, kept[2][4:]
    try:
        return toy_pdf.write(parent)
    finally:
        toy_pdf.xf, toy_pdf.LHAPDF_ID, toy_pdf.X_KNOTS = kept


def w_luminosity(first, second, sqrts):
    """For p p > w+, from each beam's x f(x) by PDG code. Also gives the W's mean rapidity."""
    y, weights = gauss(-math.log(sqrts / MW), math.log(sqrts / MW), 40)
    x = MW / sqrts * np.exp(y), MW / sqrts * np.exp(-y)
    pairs = ((2, -1), (-1, 2), (4, -3), (-3, 4))
    shape = weights * sum(first(a, x[0]) * second(b, x[1]) for a, b in pairs)
    return shape.sum(), (shape * y).sum() / shape.sum()


def nucleon(scale, particle="p", tilt=0):
    def density(pdg, x):
        pdg = -pdg if particle.endswith("~") else pdg
        if particle.startswith("n"):
            pdg = {1: 2, 2: 1, -1: -2, -2: -1}.get(pdg, pdg)
        return (1 + tilt * x) * toy_pdf.xf(pdg, x, scale)

    return density


class BeamChecks:
    """Mix it into a ProgramTest that has `backend`."""

    def xsec(self, process, *flags, accuracy=3e-3):
        flags = ("--process", process, *flags, "--backend", self.backend, "--accuracy", accuracy)
        summary = json.loads(self.output(SIGMAKIN, "xsec", *flags, "--json"))
        return summary["sigma_pb"], summary["error_pb"]

    def assert_agrees(self, found, expected, error=0):
        self.assertLess(abs(found[0] - expected), 3.5 * math.hypot(found[1], error), found)

    def test_polarised_w_pairs_are_madevents(self):
        for degrees, sigma, error in (("30,-80", 16.71, 0.09), ("-30,80", 1.076, 0.007)):
            found = self.xsec("e+ e- > w+ w-", "--sqrts", 500, "--polarisation", degrees)
            self.assert_agrees(found, sigma, error)

    def test_a_photon_is_made_only_by_opposite_helicities(self):
        found = self.xsec("e+ e- > mu+ mu- / z", "--sqrts", 100, "--polarisation", "60,-100")
        self.assert_agrees(found, 1.6 * PICOBARN * 4 * math.pi * ALPHA**2 / 3e4)

    def test_radiating_beams_give_madevents_zh(self):
        found = self.xsec("e+ e- > z h", "--sqrts", 240, "--pdf", "isronlyll")
        self.assert_agrees(found, 0.2030, 0.0002)

    def test_radiating_beams_give_the_direct_integral(self):
        flags = ("--sqrts", 100, "--cut", "mmjj=20", "--factorisation-scale", "500,30")
        born = PICOBARN * 4 * math.pi * ALPHA**2 / 3e4
        for lepton, pdf in (("e", "isronlyll"), ("mu", "isronlyll,none"), ("e", "none,isronlyll")):
            densities = [
                no_density if name == "none" else partial(radiating_lepton, MASSES[lepton], scale)
                for name, scale in zip((pdf.split(",") * 2)[:2], (500, 30), strict=True)
            ]
            found = self.xsec(f"{lepton}+ {lepton}- > u u~ / z", *flags, "--pdf", pdf)
            self.assert_agrees(found, folded(*densities, 0.04, lambda tau: 4 / 3 * born / tau))

    def test_photons_of_leptons_give_the_direct_integral(self):
        def pairs(tau):
            cosine = np.sqrt(np.maximum(1 - 0.01 / tau, 0))
            return (
                PICOBARN * 4 * math.pi * ALPHA**2 / (4e4 * tau) * (2 * np.arctanh(cosine) - cosine)
            )

        fluxes = partial(photon_flux, MASSES["e"], 50), partial(photon_flux, MASSES["mu"], 5)
        flags = ("--sqrts", 200, "--pdf", "iww", "--beam-particles", "e+,mu-", "--cut", "ptl=10")
        found = self.xsec("a a > mu+ mu-", *flags, "--factorisation-scale", "50,5", accuracy=5e-3)
        self.assert_agrees(found, folded(*fluxes, 0.01, pairs))

    def test_each_hadron_has_its_own_particle_set_and_scale(self):
        toy, other = toy_pdf.write(self.folder()), other_toy(self.folder())
        plain = self.xsec("p p > w+", "--sqrts", 600, "--pdf", toy)[0]
        unit = plain / w_luminosity(nucleon(MW), nucleon(MW), 600)[0]
        for pdf, particles, scales, first, second in (
            (toy, "p,n", "80", nucleon(80), nucleon(80, "n")),
            (toy, "n~,p", "5,0", nucleon(5, "n~"), nucleon(MW)),
            (f"{toy},{other}", "n,p", "500,5", nucleon(500, "n"), nucleon(5, tilt=4)),
        ):
            flags = ("--pdf", pdf, "--beam-particles", particles, "--factorisation-scale", scales)
            found = self.xsec("p p > w+", "--sqrts", 600, *flags)
            expected = unit * w_luminosity(first, second, 600)[0]
            self.assert_agrees(found, expected, 2e-3 * expected)

    def test_a_radiating_lepton_and_a_hadron_may_change_sides(self):
        toy, cuts = toy_pdf.write(self.folder()), ("--cut", "ptj=30", "--cut", "etaj=1.5")
        flags = ("--pdf", f"isronlyll,{toy}", "--beams", "30,900", "--polarisation", "-50,0")
        sigma, error = self.xsec("e- u > ve d", *flags, *cuts, accuracy=0.01)
        flags = ("--pdf", f"{toy},isronlyll", "--beams", "900,30", "--phase-space", "rambo")
        found = self.xsec("u e- > ve d", *flags, *cuts, accuracy=0.01)
        self.assert_agrees(found, sigma / 1.5, error / 1.5)
