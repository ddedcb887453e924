"""madspace integrates g g > t t~ g g with a UMAMI library, to sigmakin's own cross section."""

import importlib.util
import json
import math
import sys
import unittest

from programs import SIGMAKIN, ProgramTest, skip_all

PROCESS = ("--process", "g g > t t~ g g")
AS_IN_THE_EXAMPLE = ("--sqrts", "1000", "--cut", "ptj=50", "--cut", "drjj=0.4", "--alphas", "0.118")


class Madspace(ProgramTest):
    def test_the_example(self):
        library, events = self.folder() / "process.so", self.folder() / "events.lhe"
        self.output(SIGMAKIN, "umami", *PROCESS, "-o", library)
        example = ("examples/madspace_events.py", library, events, "--events", "5000")
        sigma, _, error, _ = self.output(sys.executable, *example).splitlines()[-1].split()
        flags = (*PROCESS, *AS_IN_THE_EXAMPLE, "--spacelike-widths", "kept", "--json")
        own = json.loads(self.output(SIGMAKIN, "xsec", *flags))
        both = math.hypot(float(error), own["error_pb"])
        self.assertLess(both, 0.01 * own["sigma_pb"])
        self.assertLess(abs(float(sigma) - own["sigma_pb"]), 4 * both)
        self.assertEqual(events.read_text().count("<event>"), 5000)


if __name__ == "__main__":
    if not importlib.util.find_spec("madspace"):
        skip_all("madspace is not installed: pip install madspace")
    unittest.main()
