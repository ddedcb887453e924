"""Tunings, checkpoints and event files that version 0.1.0 wrote, in today's programs."""

import hashlib
import json
import shutil
import unittest
from pathlib import Path

from exported import table
from generated import EventFile
from programs import GGTTG, SIGMAKIN, ProgramTest, run
from reweighted import weights

RELEASE = Path("tests/released/0.1.0")


class Copies(unittest.TestCase):
    def test_none_has_changed(self):
        """A formatter or a rename across the tree would make the other tests prove nothing."""
        for line in (RELEASE / "SHA256SUMS").read_text().splitlines():
            digest, name = line.split()
            self.assertEqual(
                hashlib.sha256((RELEASE / name).read_bytes()).hexdigest(), digest, name
            )


@unittest.skipUnless("avx2" in Path("/proc/cpuinfo").read_text(), "the tuning is for AVX2")
class Tunings(ProgramTest):
    FLAGS = ("--process", GGTTG, "--arch", "avx2", "--tunings", RELEASE / "tunings")

    def test_it_shapes_the_kernel(self):
        """The release's kernel had 7729 operations with this tuning, and was staged without."""
        [file] = (RELEASE / "tunings").iterdir()
        plan = json.loads(self.output(SIGMAKIN, "explain", "--json", *self.FLAGS))
        self.assertEqual((plan["tuning"], plan["schedule"]), (str(file), "fused"))
        self.assertLessEqual(plan["operations"], 7729)

    def test_its_kernel_gives_madgraphs_values(self):
        rows, expected = table("gg_ttxg")
        text = "".join(" ".join(map(repr, row)) + "\n" for row in rows)
        values = self.output(SIGMAKIN, "eval", *self.FLAGS, "-", stdin=text).split()
        for value, reference in zip(values, expected, strict=True):
            self.assert_close(float(value), reference, 1e-11)


class Checkpoints(ProgramTest):
    def setUp(self):
        self.events = self.folder() / "events.lhe"
        self.checkpoint = self.events.with_name("events.lhe.checkpoint")

    def test_a_finished_run_gives_its_events(self):
        """It has all its events, so the result does not depend on the generator."""
        shutil.copy(RELEASE / "finished.checkpoint", self.checkpoint)
        flags = ("--process", "u d~ > e+ ve", "--sqrts", 80, "--events", 2, "-o", self.events)
        self.assertRegex(run(SIGMAKIN, "generate", *flags).stdout, "resumed +2 events")
        text = self.events.read_text()
        self.assertEqual(text[text.index("<event>") :], (RELEASE / "finished.txt").read_text())

    def test_an_unfinished_run_keeps_its_defaults(self):
        """Its command names neither the scale nor the widths, and has a neutrino beam."""
        flags = ("generate", "--process", "ve e- > ve e-", "--sqrts", 500, "--events", 100)
        flags += ("-o", self.events, "--json")
        recorded = (RELEASE / "unfinished.checkpoint").read_bytes()
        self.checkpoint.write_bytes(recorded)
        self.assert_fails(run(SIGMAKIN, *flags, "--scale", 50), "'scale = 91.188', not")
        self.assertTrue(self.checkpoint.read_bytes() == recorded)
        done = run(SIGMAKIN, *flags)
        self.assertRegex(done.stderr, "recorded settings: scale 91.188 GeV, spacelike widths kept")
        resumed = json.loads(done.stdout)
        self.assertEqual((resumed["scale"], resumed["spacelike_widths"]), (91.188, "kept"))
        self.assertTrue(0 < resumed["resumed_events"] < 100)
        self.assertEqual([event.scale for event in EventFile(self.events).events], [91.188] * 100)
        fresh = json.loads(self.output(SIGMAKIN, *flags))
        self.assertEqual(fresh["scale"], "clustered")
        self.assert_close(resumed["sigma_pb"], fresh["sigma_pb"], 0.02)


class EventFiles(ProgramTest):
    def assert_reweights_as_the_release(self, name, weight_id):
        output = self.folder() / "events.lhe"
        flags = ("--card", "tests/reference/cards/alt1.dat", "-o", output)
        done = run(SIGMAKIN, "reweight", RELEASE / name, *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, "events +4\n.*\nspacelike widths +kept")
        expected = weights((RELEASE / "reweighted.lhe").read_text())
        self.assertEqual(len(expected), 4)
        for ours, theirs in zip(weights(output.read_text(), weight_id), expected, strict=True):
            self.assert_close(ours, theirs, 1e-11)

    def test_reweighting_gives_the_same_weights(self):
        self.assert_reweights_as_the_release("events.lhe", "sigmakin_1")

    def test_a_reweighted_file_takes_another_weight(self):
        self.assert_reweights_as_the_release("reweighted.lhe", "sigmakin_2")

    def test_its_header_serves_as_a_card(self):
        """The events have the default parameters, so the top's mass is changed in a copy."""
        card = self.folder() / "events.lhe"
        card.write_text((RELEASE / "events.lhe").read_text().replace("173 # MT", "300 # MT"))
        flags = ("xsec", "--process", "e+ e- > t t~", "--sqrts", 500, "--card", card)
        self.assert_fails(run(SIGMAKIN, *flags), "threshold.*600")


if __name__ == "__main__":
    unittest.main()
