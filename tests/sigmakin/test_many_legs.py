"""Decay chains of nine to twelve legs against MadGraph's values."""

import sys
import unittest
from pathlib import Path

from programs import SIGMAKIN, ProgramTest, run

COMPARE = (sys.executable, "tools/madgraph/validate.py", "compare", "tests/reference/many_legs")


class Chains(ProgramTest):
    def test_values_agree(self):
        done = run(*COMPARE, "--programs", Path(SIGMAKIN).parent, "--backend", "ref")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("5 agree", done.stdout)


if __name__ == "__main__":
    unittest.main()
