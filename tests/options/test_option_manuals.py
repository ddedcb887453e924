"""The manuals' lists of options are those that the table gives."""

import shutil
import sys
import unittest
from pathlib import Path

from programs import SIGMAKIN, ProgramTest, run

TOOL = (
    sys.executable,
    "tools/options/manuals.py",
    Path(SIGMAKIN).with_name("sigmakin-option-rows"),
)
REFERENCE = "docs/reference/options.md"
PAGES = (REFERENCE, *map(str, Path("packaging/man").iterdir()))


class Lists(ProgramTest):
    def copy_with(self, page, old, new):
        root = self.folder()
        for name in PAGES:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(name, root / name)
        self.assertIn(old, Path(page).read_text())
        (root / page).write_text(Path(page).read_text().replace(old, new))
        return root

    def assert_refused(self, root, pattern):
        done = run(*TOOL, "--check", "--root", root)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, pattern)

    def test_no_list_is_stale(self):
        self.output(*TOOL, "--check")

    def test_a_stale_list_is_found_and_rewritten(self):
        for page in PAGES:
            with self.subTest(page):
                root = self.copy_with(page, "maxrregcount", "registers")
                self.assert_refused(root, f"stale in {page}: run make manuals")
                self.output(*TOOL, "--root", root)
                self.assertEqual((root / page).read_text(), Path(page).read_text())

    def test_an_option_that_no_list_has_is_named(self):
        root = self.copy_with(REFERENCE, "options: own export", "options: own tune")
        self.assert_refused(root, "needs a list for name, an option of export")

    def test_a_misspelt_list_is_named(self):
        root = self.copy_with(REFERENCE, "options: own export", "options: own exports")
        self.assert_refused(root, "no option fits 'own exports'")


if __name__ == "__main__":
    unittest.main()
