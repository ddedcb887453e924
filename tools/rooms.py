#!/usr/bin/env python3
"""Checks the layout of src/: a room includes and calls only rooms below it, no files call each
other in a ring, and no folder has grown too large. The calls are read from a build's objects."""

from __future__ import annotations

import argparse
import graphlib
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

# From the bottom up. Rooms on one line do not know of each other.
FLOORS = """
support
system lanes options
expr simd
model model/beams
model/built_in
colour
model/ufo
process
helas rambo pdf
sigmakin/amplitude
sigmakin/instances
sigmakin/recipe
sigmakin/schedule
sigmakin/emit sigmakin/interpret
sigmakin
backend
backend/host
backend/gpu
backend/cuda backend/hip
export width cluster
plan
tune phasespace lhe
phasespace/backends beams cuts systematics
collision surrogate
integrate reweight plot
generate/files
generate
umami arrays
job
farm
api
cli/common
cli/check cli/sigmakin
"""
FLOOR = {room: floor for floor, line in enumerate(FLOORS.split("\n")) for room in line.split()}
MOST_FILES = 32

Edge = tuple[Path, Path]  # the first file uses the second; both are relative to src/


def includes(source: Path, files: list[Path]) -> Iterator[Edge]:
    for file in files:
        text = (source / file).read_text()
        for bracket, name in re.findall(r'^#include (["<])(\S+/\S+)[">]', text, re.M):
            if bracket == '"' or Path(name) in files:  # not a system's header, as <sys/stat.h>
                yield file, Path(name)


def calls(objects: Path, files: list[Path]) -> list[Edge]:
    owners: dict[str, list[Path]] = {}
    needs = []
    for file in (file for file in files if file.suffix == ".c"):
        command = ["nm", "-gP", str(objects / file.with_suffix(".o"))]
        for line in subprocess.check_output(command, text=True).splitlines():
            name, kind = line.split()[:2]
            if kind == "U":
                needs.append((file, name))
            else:
                owners.setdefault(name, []).append(file)
    # The two programs are linked apart, and may each have a function of one name.
    return sorted(
        {
            (file, owner)
            for file, name in needs
            for owner in owners.get(name, [])
            if len(owners[name]) == 1 or owner.parent == file.parent
        }
    )


def may_use(user: Path, used: Path, verb: str) -> bool:
    room, other = str(user.parent), str(used.parent)
    if room.startswith("cli/") and not other.startswith("cli/"):
        # The programs have only the public header and the plumbing.
        return other in ("support", "system", "options") or (verb == "calls" and other == "api")
    return room == other or FLOOR.get(other, len(FLOOR)) < FLOOR.get(room, 0)


def rings(edges: list[Edge]) -> Iterator[list[Path]]:
    remaining = set(edges)
    while True:
        sorter: graphlib.TopologicalSorter[Path] = graphlib.TopologicalSorter()
        for user, used in sorted(remaining):
            sorter.add(used, user)
        try:
            sorter.prepare()
            return
        except graphlib.CycleError as error:
            ring = error.args[1]
            yield ring
            remaining -= set(zip(ring, ring[1:]))


def faults(source: Path, objects: Path) -> Iterator[str]:
    files = sorted(file.relative_to(source) for file in source.rglob("*") if file.is_file())
    if not files:
        yield f"{source} has no source files"
    for room, count in Counter(str(file.parent) for file in files).items():
        if room not in FLOOR:
            yield f"{room} has no floor in {Path(__file__).name}"
        if count > MOST_FILES:
            yield f"{room} has {count} files, and at most {MOST_FILES} fit a room"
    called = calls(objects, files)
    for verb, edges in ("includes", list(includes(source, files))), ("calls", called):
        for user, used in edges:
            if not may_use(user, used, verb):
                yield f"{user} {verb} {used}, which is not in a room below it"
    for ring in rings([(user, used) for user, used in called if user.parent == used.parent]):
        yield "these call each other in a ring: " + " > ".join(map(str, ring))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder of a finished build")
    parser.add_argument("--source", type=Path, default=Path("src"))
    arguments = parser.parse_args()
    found = list(faults(arguments.source, arguments.build / "obj/src"))
    print("\n".join(found or ["the rooms are in order"]))
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
