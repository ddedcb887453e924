"""sigmakin.reweight."""

import math
import unittest

from package import sigmakin
from reweighted import OLD_CARD, WIDE, ReweightTest, card, event, lhe

EVENTS = [event((2, -2, 11, -11), energy) for energy in (80, 91)]


class Reweight(ReweightTest):
    def test_writes_the_programs_file(self):
        text = self.reweight(lhe(EVENTS), cards=[WIDE, OLD_CARD])
        cards, ours = sorted(self.place.glob("*.dat")), self.place / "ours.lhe"
        result = sigmakin.reweight(self.input, cards=cards, output=ours, backend="ref")
        self.assertEqual(ours.read_text(), text)
        weights = [weight._asdict() for weight in result.weights]
        self.assertEqual({**result._asdict(), "weights": weights}, self.report)

    def test_a_placeholder_is_no_cross_section(self):
        settings = {"cards": self.file("wide.dat", WIDE), "output": self.result, "backend": "ref"}
        result = sigmakin.reweight(self.file("in.lhe", lhe(EVENTS, None, -4, -1)), **settings)
        self.assertEqual(result.sigma_pb, 0.25)
        result = sigmakin.reweight(self.file("in.lhe", lhe(EVENTS, None, 3, -1)), **settings)
        self.assertTrue(math.isnan(result.sigma_pb) and math.isnan(result.weights[0].sigma_pb))

    def test_warnings_and_errors(self):
        bare = self.file("bare.lhe", lhe(EVENTS, header=""))
        settings = {"cards": self.file("new.dat", card(aS=0.2)), "output": self.result}
        with self.assertRaisesRegex(sigmakin.Error, "holds no card"):
            sigmakin.reweight(bare, **settings)
        old = self.file("old.dat", OLD_CARD)
        with self.assertWarnsRegex(sigmakin.ReweightWarning, "differ in aS"):
            sigmakin.reweight(bare, **settings, from_card=old, backend="ref")

    def test_progress_can_stop_it(self):
        file, wide = self.file("in.lhe", lhe(EVENTS)), self.file("wide.dat", WIDE)
        with self.assertRaises(ZeroDivisionError):
            sigmakin.reweight(file, cards=wide, output=self.result, progress=lambda *_: 1 / 0)
        self.assertFalse(self.result.exists())


if __name__ == "__main__":
    unittest.main()
