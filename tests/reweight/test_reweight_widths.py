"""Reweighting treats widths, and small denominators, as the collision that made the events did."""

import json
import unittest
from pathlib import Path

from generated import EventFile
from programs import SIGMAKIN
from reweighted import ReweightTest, card, weights

LEPTONS = Path("tests/faults/massive_leptons.dat")


class Widths(ReweightTest):
    def test_longitudinal_bosons_follow_a_heavy_higgs_boson(self):
        """The new card lets the Higgs boson resonate, and so needs another kernel."""
        flags = ("--process", "w+ w- > z z", "--backend", "ref")
        self.output(SIGMAKIN, "generate", *flags, "--sqrts", 200, "--events", 20, "-o", self.input)
        heavy = card(MH=200, WH=8)
        text = self.reweight(self.input.read_text(), "--helicities=summed", cards=[heavy])
        self.assertEqual(self.report["spacelike_widths"], "auto")
        events = EventFile(self.input).events
        rows = [" ".join(str(x) for leg in e.particles for x in leg.momentum) for e in events]
        flags += ("--spacelike-widths=auto", self.file("rows.txt", "\n".join(rows)))
        old = self.output(SIGMAKIN, "eval", *flags).split()
        new = self.output(SIGMAKIN, "eval", *flags, "--card", self.file("heavy.dat", heavy)).split()
        expected = [e.weight * float(b) / float(a) for e, a, b in zip(events, old, new)]
        self.assert_all_close(weights(text), expected, 1e-9)

    def test_a_chain_stays_on_its_poles(self):
        self.assert_round_trip("z z > w+ w-, w- > e- ve~", card(WW=3), "--sqrts", 30000)

    def test_factored_resonances_stay_factored(self):
        self.assert_round_trip("e+ e- > w+ w- vm vm~", card(WZ=4), "--sqrts", 5e4)
        self.assertIn("WZ factored", EventFile(self.input).settings["widths"])

    def test_events_with_almost_real_photons_keep_their_helicities(self):
        flags = ("--process", "e+ e- > e+ e- z", "--sqrts", 3000, "--card", LEPTONS, "--json")
        made = self.output(SIGMAKIN, "generate", *flags, "--events", 300, "-o", self.input)
        self.assertEqual(json.loads(made)["precision"], "double-double")
        events = EventFile(self.input).events
        forward = [min(leg.pt for leg in event.with_status(1)) for event in events]
        self.assertLess(min(forward), 1e-5)
        # The width matters only for the few events whose electrons come from a Z.
        text = self.reweight(
            self.input.read_text(), cards=[LEPTONS.read_text().replace("2.441404", "2.5")]
        )
        ratios = sorted(new / event.weight for new, event in zip(weights(text), events))
        self.assert_close(ratios[150], 1, 1e-3)
        self.assertTrue(ratios[0] > 0.9 and ratios[-1] < 1.1)


if __name__ == "__main__":
    unittest.main()
