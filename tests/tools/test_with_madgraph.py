"""tools/madgraph, with the MadGraph that SIGMAKIN_MADGRAPH names."""

import os
import sys
import unittest
from pathlib import Path

from programs import SIGMAKIN, ProgramTest

VALIDATE = (sys.executable, "tools/madgraph/validate.py")
PROGRAMS = ("--programs", Path(SIGMAKIN).parent)
MADGRAPH = os.environ.get("SIGMAKIN_MADGRAPH")


@unittest.skipUnless(MADGRAPH, "SIGMAKIN_MADGRAPH does not name MadGraph's mg5_aMC")
class WithMadGraph(ProgramTest):
    def test_fresh_tables_agree(self):
        names, folder = self.folder() / "list.txt", self.folder()
        names.write_text("a sm g g > t t~\nb sm t > b e+ ve\nc sm g g > h h\n")
        self.output(*VALIDATE, "generate", "--madgraph", MADGRAPH, "--list", names, folder)
        summary = self.output(*VALIDATE, "compare", *PROGRAMS, folder).splitlines()[-1]
        self.assertRegex(summary, "2 agree .* 1 are refused by both, 0 fail")

    def test_a_ufo_model_agrees(self):
        madgraph, folder = Path(MADGRAPH), self.folder()
        beside = madgraph.with_name("python")
        python = os.environ.get("SIGMAKIN_MADGRAPH_PYTHON", beside)
        model = madgraph.resolve().parents[1] / "models/sm"
        flags = ("--madgraph", madgraph, "--model", model, "--restriction", "full")
        processes = ("--process", "u s~ > w+ h", "--process", "g g > h h")
        self.output(python, "tools/madgraph/ufo.py", *flags, *processes, folder)
        summary = self.output(*VALIDATE, "compare", *PROGRAMS, folder).splitlines()[-1]
        self.assertRegex(summary, "1 agree .* 1 are refused by both, 0 fail")

    def test_speed_is_judged_by_the_ratio(self):
        flags = ("--process", "g g > t t~", "--repeats", 1, "--fflags=-O0")
        text = self.output(
            *VALIDATE, "speed", "--madgraph", MADGRAPH, *PROGRAMS, *flags, self.folder()
        )
        ours, theirs, ratio = map(float, text.splitlines()[-1].strip("| ").split(" | ")[1:])
        self.assert_close(ratio, ours / theirs, 0.02)
        self.assertGreater(ratio, 20)


if __name__ == "__main__":
    unittest.main()
