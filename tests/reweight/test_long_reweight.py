"""MadGraph's ratios from compiled kernels, and round trips with more legs."""

import unittest

from reweighted import ReweightTest, card


class Long(ReweightTest):
    def test_madgraph(self):
        self.assert_madgraphs("*", "cpu")

    def test_chain_with_identical_particles(self):
        self.assert_round_trip("e+ e- > z z, z > e+ e-", card(WZ=3, aEWM1=128), "--sqrts", 400)

    def test_spacelike_widths(self):
        flags = ("--beams", "800,200", "--spacelike-widths", "zero")
        self.assert_round_trip("g g > t t~ h", card(WT=100, ymt=100), *flags)
        self.assertEqual(self.report["spacelike_widths"], "zero")

    def test_labels_and_orders(self):
        flags = ("--sqrts", 300, "--cut", "ptj=20")
        self.assert_round_trip("u u~ > j j QCD=0", card(aEWM1=110, WZ=30), *flags)


if __name__ == "__main__":
    unittest.main()
