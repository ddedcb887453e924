"""The man pages are well formed, and in step with --help and the header."""

import re
import shutil
import unittest
from pathlib import Path

from programs import CHECK, SIGMAKIN, ProgramTest

PAGES = Path("packaging/man")


def page(name):
    return re.sub(r"\\f[BIR]", "", (PAGES / name).read_text()).replace("\\-", "-")


def flags(text):
    return set(re.findall(r"(?<![\w-])(--[a-z][a-z-]+|-[a-z](?=,))", text))


class Manuals(ProgramTest):
    def test_check(self):
        self.assertEqual(flags(page("check.exe.1")), flags(self.output(CHECK, "--help")))

    def test_sigmakin(self):
        overview = self.output(SIGMAKIN, "--help")
        commands = re.findall(r"^  (\w+) ", overview, re.MULTILINE)
        section = page("sigmakin.1").partition(".SH COMMANDS")[2].partition(".SH")[0]
        self.assertEqual(re.findall(r"\.TP\n\.BI? (\w+)", section), commands)
        helps = overview + "".join(self.output(SIGMAKIN, command, "--help") for command in commands)
        self.assertEqual(flags(page("sigmakin.1")), flags(helps))

    def test_library(self):
        header = Path("include/sigmakin.h").read_text()
        functions = re.findall(r"^SK_API [^(]*\b(sk_\w+)\(", header, re.MULTILINE)
        statuses = re.findall(r"\bSK_ERROR_\w+", header)
        named = set(re.findall(r"\b(?:sk|SK)_\w+", page("sigmakin.3")))
        self.assertEqual({*functions, *statuses} - named, set())
        self.assertEqual(named - set(re.findall(r"\w+", header)), set())

    @unittest.skipUnless(shutil.which("groff"), "groff is not installed")
    def test_groff_has_no_warning(self):
        for path in PAGES.iterdir():
            self.assertIn(
                "SEE ALSO", self.output("groff", "-man", "-ww", "-Tascii", "-P-cbu", path)
            )


if __name__ == "__main__":
    unittest.main()
