#!/usr/bin/env python3
"""Draw the rates in the tables of docs/measurements/performance.md, which are their only record."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

PROGRAMS = ("sigmakin", "madgraph4gpu", "pyamplicol")
SECTIONS = ("H100", "One CPU core")


def first_table(text: str, section: str) -> list[list[str]]:
    """The cells of the section's first table, without the rule under its heading."""
    blocks = text.partition(f"\n## {section}\n")[2].split("\n\n")
    table = next((block for block in blocks if block.startswith("|")), None)
    if table is None:
        sys.exit(f"plot.py: there is no table under '## {section}'")
    rows = [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in table.splitlines()]
    return [rows[0], *rows[2:]]


def draw(axes: Axes, title: str, table: list[list[str]]) -> None:
    heading, *rows = table
    for program in (name for name in PROGRAMS if name in heading):
        cells = [row[heading.index(program)] for row in rows]
        rates = [float(cell) if cell else float("nan") for cell in cells]
        axes.semilogy(range(len(rows)), rates, marker="o", label=program)
    axes.set_xticks(range(len(rows)), [row[0] for row in rows], rotation=30, ha="right")
    axes.set(title=title, ylabel="events/s")
    axes.grid(alpha=0.3)
    axes.legend()


def main() -> None:
    docs = Path(__file__).resolve().parents[2] / "docs"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", type=Path, default=docs / "images/performance.png", metavar="PICTURE")
    picture = parser.parse_args().o
    text = (docs / "measurements/performance.md").read_text(encoding="utf-8")
    figure = Figure(figsize=(9, 4), dpi=100, constrained_layout=True)
    for index, section in enumerate(SECTIONS):
        draw(figure.add_subplot(1, len(SECTIONS), index + 1), section, first_table(text, section))
    figure.savefig(picture)


if __name__ == "__main__":
    main()
