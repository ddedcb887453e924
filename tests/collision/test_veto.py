"""The veto of `$` in cross sections and events."""

import json
import unittest

from generated import GenerateTest
from programs import SIGMAKIN

MZ, WZ = 91.188, 2.441404


class Veto(GenerateTest):
    def sigma(self, process, sqrts, *flags):
        words = ("--process", process, "--sqrts", sqrts, "--accuracy", 0.002, "--json")
        return json.loads(self.output(SIGMAKIN, "xsec", *words, "--backend", "ref", *flags))[
            "sigma_pb"
        ]

    def assert_alike(self, vetoed, other, sqrts, *flags):
        self.assert_close(self.sigma(vetoed, sqrts, *flags), self.sigma(other, sqrts), 0.01)

    def test_the_window_is_bwcutoff_widths_to_each_side(self):
        process = "e+ e- > mu+ mu-"
        for widths, flags in ((15, ()), (2.5, ("--cut", "bwcutoff=2.5"))):
            for side in (-1, 1):
                inside, outside = (MZ + side * (widths + step) * WZ for step in (-0.01, 0.01))
                self.assert_alike(f"{process} $ z", f"{process} / z", inside, *flags)
                self.assert_alike(f"{process} $ z", process, outside, *flags)

    def test_only_the_named_s_channel_is_vetoed(self):
        self.assert_alike("e- ve~ > e- ve~ $ w-", "e- ve~ > e- ve~ $$ w-", 80)
        self.assert_alike("e- ve~ > e- ve~ $ w+ z", "e- ve~ > e- ve~", 80)
        self.assert_alike("e+ e- > z h $ z, z > mu+ mu-", "e+ e- > z h, z > mu+ mu-", 300)

    def test_subprocesses_that_differ_only_by_a_veto_share_no_kernel(self):
        core, decays = "u d~ > t b~", ("t > b e+ ve $ w+", "t > b mu+ vm")
        apart = sum(self.sigma(f"{core}, {decay}", 500, "--accuracy=0.01") for decay in decays)
        together = self.sigma(", ".join((core, *decays)), 500, "--accuracy=0.01")
        self.assert_close(together, apart, 0.05)

    def test_the_vetoed_peak_leaves_the_events(self):
        flags = ("--sqrts", 240, "--events", 2000, "--cut", "mmll=20")
        process = "e+ e- > mu+ mu- h"
        whole, _ = self.generate(process, *flags)
        rest, file = self.generate(f"{process} $ z", *flags)
        # The tails of a peak beyond 15 widths hold about 2% of it, less what phase space cuts off.
        self.assertTrue(0.003 < rest["sigma_pb"] / whole["sigma_pb"] < 0.02)
        for event in file.events:
            self.assertEqual(event.with_status(2), [])
            plus, minus = (p.momentum for p in event.with_status(1)[:2])
            energy, *vector = (a + b for a, b in zip(plus, minus, strict=True))
            self.assertGreater(abs((energy**2 - sum(p * p for p in vector)) ** 0.5 - MZ), 15 * WZ)


if __name__ == "__main__":
    unittest.main()
