"""Events and cross sections with more than eight legs."""

import json
import unittest

from generated import GenerateTest
from programs import SIGMAKIN

CORE = "e+ e- > t t~ z z / h"
TOPS = "(t > b w+, w+ > u d~), (t~ > b~ w-, w- > e- ve~)"
BOSONS = "z > mu+ mu-, z > vm vm~"
ENERGY = ("--sqrts", 1200, "--scale", 91.188)


class TwelveLegs(GenerateTest):
    def sigma(self, process):
        flags = ("--process", process, *ENERGY, "--backend", "cpu", "--json")
        return json.loads(self.output(SIGMAKIN, "xsec", *flags))["sigma_pb"]

    def test_each_decay_brings_its_own_factor(self):
        expected = (
            self.sigma(f"{CORE}, {TOPS}") * self.sigma(f"{CORE}, {BOSONS}") / self.sigma(CORE)
        )
        chain, file = self.generate(f"{CORE}, {TOPS}, {BOSONS}", *ENERGY, "--events", 300)
        self.assert_close(chain["sigma_pb"], expected, 0.025)
        for event in file.events:
            self.assertEqual(len(event.with_status(1)), 10)
            parents = sorted(particle.pdg for particle in event.with_status(2))
            self.assertEqual(parents, [-24, -6, 6, 23, 23, 24])


class NineLegs(GenerateTest):
    def test_jets_get_colours_that_close(self):
        cuts = ("--cut", "ptj=40", "--cut", "drjj=0.7", "--sqrts", 500, "--alphas", 0.118)
        _, file = self.generate("e+ e- > t t~ g, t > b u d~, t~ > b~ s c~", *cuts, "--events", 20)
        self.assertEqual({len(event.with_status(1)) for event in file.events}, {7})


if __name__ == "__main__":
    unittest.main()
