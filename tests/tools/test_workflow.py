"""GitHub's workflow names the steps of .ci/run, so a new step could be forgotten there."""

import re
import unittest
from pathlib import Path


class Workflow(unittest.TestCase):
    def test_it_runs_every_step(self):
        steps = set(re.findall(r"^step_(\w+)\(\)", Path(".ci/run").read_text(), re.M))
        workflow = Path(".github/workflows/ci.yml").read_text()
        named = " ".join(re.findall(r"(?:steps:|run: \.ci/run) ([a-z0-9 ]+)$", workflow, re.M))
        self.assertEqual(set(named.split()), steps - {"baseline"})


if __name__ == "__main__":
    unittest.main()
