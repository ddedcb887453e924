"""Eight and nine legs against pyamplicol's values, which share no colour algebra with ours."""

import sys
import unittest
from pathlib import Path

from programs import SIGMAKIN, ProgramTest, run

COMPARE = (sys.executable, "tools/madgraph/validate.py", "compare", "tests/reference/pyamplicol")


class ManyLegs(ProgramTest):
    def agree(self, backend):
        done = run(*COMPARE, "--programs", Path(SIGMAKIN).parent, "--backend", backend)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, "ok +gg_ttxgggg ")
        self.assertRegex(done.stdout, "ok +ud_epemudggg ")


class OnTheCpu(ManyLegs):
    def test_values_agree(self):
        self.agree("cpu")


if __name__ == "__main__":
    unittest.main()
