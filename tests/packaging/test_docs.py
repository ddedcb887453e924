"""The manual's links and anchors resolve, and its table of contents lists every page."""

import os
import re
import unittest
from pathlib import Path

README = Path("README.md")
PAGES = [Path("CHANGELOG.md"), Path("CONTRIBUTING.md"), *sorted(Path("docs").rglob("*.md"))]


def prose(page):
    """The page without its fenced code, where a `#` starts no heading."""
    text = page.read_text(encoding="utf-8")
    return re.sub(r"^```.*?^```", "", text, flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """GitHub names a heading by its words in lower case, with hyphens for the blanks."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links(page):
    """The file and the anchor of each relative link, images included."""
    for target in re.findall(r"\]\(([^)]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield Path(os.path.normpath(page.parent / path)) if path else page, anchor


class Docs(unittest.TestCase):
    def test_links_resolve(self):
        for page in (README, *PAGES):
            for path, anchor in links(page):
                with self.subTest(page=str(page), link=f"{path}#{anchor}"):
                    self.assertTrue(path.exists(), "there is no such file")
                    if anchor:
                        self.assertEqual(anchors(path).count(anchor), 1, "headings of that name")

    def test_the_readme_lists_every_page(self):
        self.assertIn(Path("docs/guide/tutorial.md"), PAGES)
        self.assertEqual(set(PAGES) - {path for path, _ in links(README)}, set())

    def test_every_image_is_shown(self):
        shown = {path for page in (README, *PAGES) for path, _ in links(page)}
        self.assertEqual(set(Path("docs/images").iterdir()) - shown, set())


if __name__ == "__main__":
    unittest.main()
