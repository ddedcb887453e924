"""Colour flows, decay chains and memory of `sigmakin generate`."""

import unittest

from flow_fractions import check_fractions
from generated import GenerateTest
from programs import EEMUMU, SIGMAKIN, peak_kib


class Generate(GenerateTest):
    def test_flows_and_helicities_have_their_weights(self):
        check_fractions(self, "cpu")

    def test_a_chain_has_its_resonances(self):
        process = "g g > t t~, (t > b w+, w+ > e+ ve), t~ > b~ w-"
        plot = self.folder() / "plot.svg"
        _, file = self.generate(process, "--sqrts", 1000, "--events", 500, "--plot", plot)
        for event in file.events:
            mothers = {p.pdg: event.particles[p.mothers[0] - 1].pdg for p in event.particles[2:]}
            self.assertEqual(
                mothers, {6: 21, -6: 21, 5: 6, 24: 6, -11: 24, 12: 24, -5: -6, -24: -6}
            )
        self.assertIn("mass (resonant t~)", plot.read_text())

    def test_memory_is_the_same_for_ten_times_the_events(self):
        flags = ("--process", EEMUMU, "--sqrts", 500, "--plot", self.folder() / "plot.svg")
        output = self.folder() / "events.lhe.gz"
        _, few, many = (
            peak_kib(SIGMAKIN, "generate", *flags, "-o", output, "--events", events)
            for events in (1, 200_000, 2_000_000)
        )
        self.assertLess(many, 1.2 * few)


if __name__ == "__main__":
    unittest.main()
