"""MadGraph's scales in closed form, and scales apart for alpha_s and for each beam."""

import math
import unittest

import toy_pdf
from generated import GenerateTest, total


def sum_of_transverse_masses(legs):
    return sum(math.hypot(leg.pt, leg.mass) for leg in legs)


def sum_of_transverse_energies(legs):
    """In the rest frame of the legs."""
    energy, _, _, along = total(legs)
    boost = math.atanh(along / energy)
    result = 0
    for leg in legs:
        own = math.atanh(leg.momentum[3] / leg.momentum[0]) - boost
        mass = math.hypot(leg.pt, leg.mass)
        result += mass * math.cosh(own) * leg.pt / math.hypot(leg.pt, mass * math.sinh(own))
    return result


class Scales(GenerateTest):
    def tops(self, *flags):
        flags += ("--pdf", toy_pdf.write(self.folder()), "--beams", "3000,1000", "--events", 20)
        return self.generate("u u~ > t t~", *flags, "--backend", "ref", "--accuracy", 0.02)

    def test_a_formula_and_its_factor_give_all_scales(self):
        for name, formula in (("et", sum_of_transverse_energies), ("ht", sum_of_transverse_masses)):
            for event in self.tops("--scale", name, "--scale-factor", 0.75)[1].events:
                expected = 0.75 * formula(event.with_status(1))
                self.assert_close(event.scale, expected, 1e-7)
                self.assert_close(event.alpha_s, toy_pdf.alpha_s(expected), 1e-3)

    def test_a_fixed_renormalisation_scale_changes_only_alpha_s(self):
        flags = ("--scale", "ht", "--scale-factor", 2, "--renormalisation-scale")
        (low, file), (high, _) = self.tops(*flags, 30), self.tops(*flags, 500)
        ratio = (toy_pdf.alpha_s(30) / toy_pdf.alpha_s(500)) ** 2
        self.assert_close(low["sigma_pb"] / high["sigma_pb"], ratio, 1e-6)
        for event in file.events:
            self.assert_close(event.scale, 2 * sum_of_transverse_masses(event.with_status(1)), 1e-7)
            self.assert_close(event.alpha_s, toy_pdf.alpha_s(30), 1e-7)

    def test_the_shower_starts_at_the_larger_factorisation_scale(self):
        for event in self.tops("--scale", "ht", "--factorisation-scale", "0,450")[1].events:
            own = sum_of_transverse_masses(event.with_status(1))
            self.assert_close(event.scale, max(own, 450), 1e-7)
            self.assert_close(event.alpha_s, toy_pdf.alpha_s(own), 1e-3)

    def test_the_cards_alpha_s_runs_without_densities(self):
        """The value is MadEvent's at this scale, for 0.130 at MZ."""
        flags = ("--set", "aS=0.13", "--alphas-running", "--sqrts", 13.062228, "--events", 5)
        _, file = self.generate("u u~ > d d~", *flags, "--scale", "sqrts", "--backend", "ref")
        for event in file.events:
            self.assert_close(event.alpha_s, 0.19336879, 1e-5)


if __name__ == "__main__":
    unittest.main()
