#!/usr/bin/env python3
"""Rewrites the manuals' lists of options from the table in src/options. `make manuals` runs it.

A list stands between the comments "options: WORDS" and "end of options". It has the rows that fit
all the words, each of which is a topic or a scope as print_rows.c spells it. A word after "-"
excludes rows, so "own generate -xsec" lists the flags that generate has beyond those of xsec. In a
man page, the word "names" asks for the flags' names alone."""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

REFERENCE = "docs/reference/options.md"
PAGES = (REFERENCE, *(f"packaging/man/{p}" for p in ("sigmakin.1", "check.exe.1", "sigmakin.3")))
JOBS = ("plan", "collision", "reweighting")
LIST = re.compile(
    r'^((?:<!--|\.\\") options: ([a-z -]+?)(?: -->)?\n).*?^((?:<!--|\.\\") end of options)',
    re.MULTILINE | re.DOTALL,
)


@dataclass
class Row:
    """An OptionRow. Its `scopes` leave out those in which a variant replaces it."""

    name: str
    letter: str
    scopes: list[str]
    gpus: list[str]
    topic: str
    on_off: bool
    only_choices: bool
    argument: str | None
    choices: list[str]
    values: str
    repeats: bool
    preset: str | None
    otherwise: str | None
    required: bool
    manual: str

    def fits(self, words: list[str]) -> bool:
        own = {self.topic, *self.scopes}
        return all(word[1:] not in own if word[0] == "-" else word in own for word in words)

    def belongs_in(self, page: str) -> bool:
        if page == REFERENCE:
            return True
        if page.endswith("check.exe.1"):
            return "check" in self.scopes
        if page.endswith(".3"):
            return bool({*self.scopes} & {*JOBS})
        return bool({*self.scopes} - {*JOBS, "check"})

    @property
    def flags(self) -> list[str]:
        return [f"-{self.letter}", f"--{self.name}"] if self.letter else [f"--{self.name}"]

    @property
    def default(self) -> str:
        return f"`{self.preset}`" if self.preset else self.with_choices_marked(self.otherwise or "")

    @property
    def meaning(self) -> str:
        gpus = " and ".join(f"`{gpu}`" for gpu in self.gpus)
        text = self.manual + (f" It is only for {gpus}." if gpus else "")
        return text + (" It may be repeated." if self.repeats else "")

    def with_choices_marked(self, text: str) -> str:
        return re.sub(r"[\w/-]+", lambda w: f"`{w[0]}`" if w[0] in self.choices else w[0], text)


# ---- Markdown


def markdown_table(rows: list[Row], table: list[Row]) -> list[str]:
    def cells(row: Row) -> dict[str, str]:
        # A kernel flag is also an option of the jobs that have a variant of it.
        same = [row] if row.topic == "own" else [other for other in table if other.name == row.name]
        jobs = [job for job in JOBS if any(job in other.scopes for other in same)]
        bare = "none; as an option, `on` or `off`" if jobs else ""
        return {
            "Flag": ", ".join(f"`{flag}`" for flag in row.flags),
            "Values": bare if row.on_off else row.with_choices_marked(row.values),
            "Default": "required" if row.required else row.default,
            "Option of a": ", ".join(jobs),
            "Meaning": row.meaning,
        }

    def line(texts: list[str]) -> str:
        return "|" + "|".join(f" {escape_cell(text)} " if text else " " for text in texts) + "|"

    entries = [cells(row) for row in rows]
    columns = [column for column in entries[0] if any(entry[column] for entry in entries)]
    body = [line([entry[column] for column in columns]) for entry in entries]
    return ["", line(columns), "|---" * len(columns) + "|", *body, ""]


def escape_cell(text: str) -> str:
    """A bar would end the cell, and a tilde outside backquotes could strike text out."""
    parts = text.replace("|", r"\|").split("`")
    parts[::2] = [part.replace("~", r"\~") for part in parts[::2]]
    return "`".join(parts)


# ---- Man pages


def roff(markdown: str) -> str:
    text = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", markdown).replace("\\", r"\e")
    for character, escape in ("-", r"\-"), ("~", r"\(ti"), ("^", r"\(ha"):
        text = text.replace(character, escape)
    text = re.sub(r"`([^`]+)`", r"\\fB\1\\fR", text)
    return r"\&" + text if text.startswith((".", "'")) else text


def roff_entry(row: Row, as_option: bool) -> list[str]:
    words = [f"`{choice}`" for choice in (["on", "off"] if row.on_off else row.choices)]
    arguments = [roff(word) for word in words]
    if not row.on_off and not row.only_choices:
        arguments.insert(0, rf"\fI{roff(row.argument or '')}\fR")
    if as_option:
        head = roff(f"`{row.name}=`") + "|".join(arguments)
    else:
        head = roff(", ".join(f"`{flag}`" for flag in row.flags))
        head += "" if row.on_off else " " + " | ".join(arguments)
    text = row.meaning
    if not row.on_off and not row.only_choices and row.values not in ("a file", row.argument):
        text += f" It takes {row.with_choices_marked(row.values)}."
    if row.required:
        text += " It is required."
    elif row.default:
        text += f" Default: {row.default}."
    return [".TP", head, *map(roff, re.split(r"(?<=\.) (?=[A-Z`])", text))]


def roff_names(rows: list[Row]) -> list[str]:
    ends = [","] * (len(rows) - 1) + ["."]
    return [roff(f"`--{row.name}`{end}") for row, end in zip(rows, ends)]


# ---- Pages


def rewrite(page: str, text: str, table: list[Row]) -> str:
    listed: list[Row] = []

    def fill(match: re.Match[str]) -> str:
        words = match[2].split()
        rows = [row for row in table if row.fits([word for word in words if word != "names"])]
        if not rows:
            sys.exit(f"{page}: no option fits '{match[2]}'")
        listed.extend(rows)
        if page.endswith(".md"):
            lines = markdown_table(rows, table)
        elif "names" in words:
            lines = roff_names(rows)
        else:
            lines = [line for row in rows for line in roff_entry(row, page.endswith(".3"))]
        return match[1] + "".join(f"{line}\n" for line in lines) + match[3]

    text = LIST.sub(fill, text)
    for row in table:
        if not row.scopes:
            sys.exit(f"a row of {row.name} serves no scope that print_rows.c names")
        if row.belongs_in(page) and row not in listed:
            sys.exit(f"{page} needs a list for {row.name}, an option of {', '.join(row.scopes)}")
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built print_rows.c")
    parser.add_argument("--check", action="store_true", help="only fail if a page is stale")
    parser.add_argument("--root", type=Path, default=Path(), help="the checkout with the pages")
    arguments = parser.parse_args()
    printed = subprocess.check_output([arguments.program.absolute()])
    table = [Row(**fields) for fields in json.loads(printed)]
    stale = []
    for page in PAGES:
        path = arguments.root / page
        old = path.read_text(encoding="utf-8")
        new = rewrite(page, old, table)
        if new != old and arguments.check:
            stale.append(page)
        elif new != old:
            path.write_text(new, encoding="utf-8")
    if stale:
        sys.exit(f"the options are stale in {', '.join(stale)}: run make manuals")


if __name__ == "__main__":
    main()
