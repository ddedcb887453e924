"""The commands of docs/guide/tutorial.md run, and print what it shows."""

import importlib.util
import math
import os
import re
import sys
import unittest
from pathlib import Path

from library import LIBRARY, sanitized
from programs import SIGMAKIN, ProgramTest, run

TUTORIAL = Path("docs/guide/tutorial.md").read_text()
NUMBER = r"[-+]?\d[\d.]*(?:e[-+]?\d+)?"
MEASURED = rf"({NUMBER}) \+- ({NUMBER})"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", TUTORIAL, re.MULTILINE | re.DOTALL)


def steps():
    """Each command, with the output that is shown under it."""
    pattern = r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)"
    return re.findall(pattern, "".join(blocks("console")), re.MULTILINE)


def words(text):
    """Without the numbers, and the plural that follows from them."""
    return re.sub(NUMBER, "", text).replace("events", "event").split()


class Tutorial(ProgramTest):
    def check_step(self, command, shown, folder):
        path = os.path.dirname(SIGMAKIN) + os.pathsep + os.environ["PATH"]
        done = run("sh", "-c", command, cwd=folder, env={"PATH": path})
        if shown.startswith("sigmakin: "):
            self.assertEqual((done.returncode, done.stderr), (1, shown))
            return
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("sigmakin", done.stderr)
        printed = done.stdout
        if shown.startswith("...\n"):
            shown = shown.removeprefix("...\n")
            printed = "\n".join(printed.splitlines()[-shown.count("\n") :])
        self.assertEqual(words(printed), words(shown))
        pairs = zip(re.findall(MEASURED, printed), re.findall(MEASURED, shown), strict=True)
        for ours, theirs in pairs:
            error = math.hypot(float(ours[1]), float(theirs[1]))
            self.assertLess(abs(float(ours[0]) - float(theirs[0])), 4 * error)

    def test_every_step(self):
        folder = self.folder()
        self.assertEqual(len(steps()), TUTORIAL.count("\n$ "))
        for command, shown in steps():
            with self.subTest(command):
                self.check_step(command, shown, folder)
        self.assertIn("mass (l+, l-)", (folder / "zh.svg").read_text())
        if not importlib.util.find_spec("numpy"):
            self.skipTest("NumPy is not installed")
        if sanitized():
            self.skipTest("Python cannot load a library that is built with AddressSanitizer")
        env = {"PYTHONPATH": os.path.abspath("bindings/python"), "SIGMAKIN_LIBRARY": str(LIBRARY)}
        (script,) = blocks("python")
        ratio = self.output(sys.executable, "-c", script, cwd=folder, env=env).split()[-1]
        self.assert_close(float(ratio), 2.441404 / 2.7, 0.02)


if __name__ == "__main__":
    unittest.main()
