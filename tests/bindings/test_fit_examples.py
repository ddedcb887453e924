"""The examples of a fit and of a learned sampler."""

import importlib.util
import math
import re
import unittest

from callers import CallerTest


def measurements(output):
    return [(float(a), float(b)) for a, b in re.findall(r"(\S+) \+- (\S+)", output)]


class Examples(CallerTest):
    def test_the_fit_finds_the_top_mass(self):
        if not importlib.util.find_spec("matplotlib"):
            self.skipTest("Matplotlib is not installed")
        plot = self.folder() / "likelihood.svg"
        ((mass, error),) = measurements(self.python("examples/top_mass_fit.py", plot))
        # A Breit-Wigner peak gives the error width / sqrt(2 N), and there are N = 400 top quarks.
        self.assert_close(error, 1.4915 / math.sqrt(800), 0.15)
        self.assertLess(abs(mass - 172.5), 3.5 * error)
        self.assertIn("Top mass [GeV]", plot.read_text())

    def test_the_learned_sampler_has_the_same_integral_and_less_variance(self):
        uniform, learned = measurements(self.python("examples/learned_sampler.py"))
        self.assertLess(abs(learned[0] - uniform[0]), 4 * math.hypot(learned[1], uniform[1]))
        self.assertLess(learned[1], 0.7 * uniform[1])


if __name__ == "__main__":
    unittest.main(verbosity=2)
