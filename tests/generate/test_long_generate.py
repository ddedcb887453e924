"""Colour flows, decay chains, memory and rare events of `sigmakin generate`."""

import importlib.util
import unittest

from flow_fractions import check_fractions
from generated import GenerateTest
from programs import EEMUMU, SIGMAKIN, peak_kib, run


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

    @unittest.skipUnless(importlib.util.find_spec("h5py"), "h5py is not installed")
    def test_lheh5_makes_room_for_a_late_event_with_more_particles(self):
        import h5py

        output, count = self.folder() / "events.h5", 520_000
        rare = ("--process", f"{EEMUMU} @1; {EEMUMU} a @2", "--sqrts", 500, "--events", count)
        rare += ("--cut", "pta=249.97", "--cut", "dral=0.4", "--cut", "drll=0.1", "-o", output)
        for seed in range(1, 40):
            done = run(SIGMAKIN, "generate", *rare, "--seed", seed)
            if "needs libhdf5" in done.stderr:
                self.skipTest("sigmakin was built without libhdf5")
            self.assertEqual(done.returncode, 0, done.stderr)
            with h5py.File(output) as file:
                events, codes = file["events"][:], file["particles"][:, 0]
                sigma = file["procInfo"][:, 3].sum()
            (photons,) = (events[:, 0] == 2).nonzero()
            self.assertAlmostEqual(events[:, 9].mean() / sigma, 1, 9)
            self.assertTrue((codes[events[:, 2].astype(int)] == -11).all())
            self.assertEqual((codes == 22).sum(), len(photons))
            if len(photons) and photons[0] > 0.6 * count:
                return
        self.fail("no seed has its first photon late")


if __name__ == "__main__":
    unittest.main()
