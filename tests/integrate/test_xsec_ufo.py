"""Cross sections in a UFO model, against closed formulas."""

import json
import unittest
from math import pi

import portal_model
from programs import SIGMAKIN, ProgramTest, run

PB = 0.3893793721e9  # in 1 / GeV^2
S = 1000.0**2


def with_recoil(mass):
    """Of e+ e- > s eta, whose averaged |M|^2 is c4^2 s / 2."""
    return 1e-3**2 / 4 * (1 - mass**2 / S) / (8 * pi) * PB


def to_chi(mass):
    return 0.002**2 * mass * (1 - 4 * 10**2 / mass**2) ** 1.5 / (8 * pi)


class CrossSections(ProgramTest):
    def setUp(self):
        self.model = portal_model.write(self.folder())

    def command(self, process, *flags):
        common = ("--model", self.model, "--sqrts", 1000, "--backend", "ref", "--accuracy", 0.003)
        return (SIGMAKIN, "xsec", "--process", process, *common, "--json", *flags)

    def xsec(self, process, *flags):
        return json.loads(self.output(*self.command(process, *flags)))

    def assert_sigma(self, result, expected):
        self.assert_close(result["sigma_pb"], expected, 0.012)

    def test_contact_vertices_need_no_cuts(self):
        self.assert_sigma(self.xsec("e+ e- > mu+ mu-"), 2e-6**2 * S / (48 * pi) * PB)
        three, four = S / (256 * pi**3) / 6, S**2 / (24576 * pi**5) / 24
        self.assert_sigma(self.xsec("e+ e- > phi phi phi"), 1e-5**2 / 4 * three * PB)
        self.assert_sigma(self.xsec("e+ e- > phi phi phi phi"), 1e-8**2 / 4 * four * PB)

    def test_narrow_resonance_with_a_contact_decay(self):
        partial_width = 0.5**2 * 200**2 / (256 * pi**3) / 6 / (2 * 200)
        result = self.xsec("e+ e- > phi phi phi eta")
        self.assert_sigma(result, with_recoil(200) * partial_width / 1e-4)

    def test_four_peaks_with_the_same_products(self):
        expected = sum(with_recoil(m) * to_chi(m) / 1e-4 for m in portal_model.MASSES.values())
        self.assert_sigma(self.xsec("e+ e- > chi chi~ eta"), expected)

    def test_resonance_at_threshold_keeps_its_width(self):
        flags = ("e+ e- > chi chi~ eta / s2 s3 s4", "--set", "MX=100", "--set", "W1=40")
        expected = self.xsec(*flags, "--spacelike-widths", "kept", "--phase-space", "rambo")
        self.assert_sigma(self.xsec(*flags), expected["sigma_pb"])
        done = run(*self.command(*flags, "--spacelike-widths", "auto"))
        self.assert_fails(done, "just below the threshold")

    def test_peaks_that_cannot_be_integrated(self):
        for width, message in (("0", "W3 must not be zero"), ("1e-20", "lost in rounding")):
            done = run(*self.command("e+ e- > chi chi~ eta", "--set", f"W3={width}"))
            self.assert_fails(done, message)


if __name__ == "__main__":
    unittest.main()
