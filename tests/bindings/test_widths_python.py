"""Decay widths in the Python package."""

import unittest

from package import sigmakin
from programs import GGTT


class Widths(unittest.TestCase):
    def test_a_width_has_its_channels(self):
        result = sigmakin.width("t > all all", parameters={"MT": 172.5})
        self.assertAlmostEqual(result.width_gev, 1.476401, 6)
        self.assertEqual((result.error_gev, result.mass_gev), (0, 172.5))
        self.assertEqual(result.channels, (("t > w+ b", (24, 5), result.width_gev, 0, 1),))
        both = sigmakin.width(["w+ > e+ ve", "w+ > u d~"])
        self.assertAlmostEqual(both.width_gev / sigmakin.width("w+ > e+ ve").width_gev, 4)
        toy = sigmakin.width("ul > u go", model="tests/model/ufo/toy", alphas=0.2)
        self.assertEqual(toy.alpha_s, 0.2)

    def test_faults_and_warnings(self):
        with self.assertRaisesRegex(sigmakin.Error, "is closed"):
            sigmakin.width("h > w+ w-")
        with self.assertWarnsRegex(sigmakin.WidthWarning, "the width is 0"):
            sigmakin.width("e-")

    def test_a_parameter_may_be_auto(self):
        with self.assertWarnsRegex(sigmakin.CardWarning, "WT = 1.491472"):
            plan = sigmakin.Plan(GGTT, backend="ref", parameters={"WT": "Auto"})
        self.assertEqual(plan.parameters["WT"], sigmakin.width("t").width_gev)


if __name__ == "__main__":
    unittest.main()
