"""MadGraph's process strings, as far as the comparison needs them: who the legs are."""

from __future__ import annotations

import re

NEUTRAL_BOSONS = ("g", "a", "z", "h")


def anti(name: str) -> str:
    if name in NEUTRAL_BOSONS:
        return name
    if name[-1] in "+-":
        return name[:-1] + ("+" if name[-1] == "-" else "-")
    return name[:-1] if name[-1] == "~" else name + "~"


def split_chain(process: str) -> list[str]:
    """The core and each of its decays, without their outer parentheses."""
    parts, depth = [""], 0
    for character in process:
        depth += (character == "(") - (character == ")")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [re.sub(r"^\((.*)\)$", r"\1", part.strip()) for part in parts]


def legs(process: str) -> tuple[list[str], list[str]]:
    """Incoming and outgoing particles, with each decay's products in their parent's place."""
    core, *decays = split_chain(process.lower())
    before, after = re.sub(r"(/|@|qcd|qed|weighted).*", "", core).split(">")
    products: dict[str, list[list[str]]] = {}
    for (parent,), children in map(legs, decays):
        products.setdefault(parent, []).append(children)
    outgoing = []
    for name in after.split():
        waiting = products.get(name, [[name]])
        # The last decay of a particle serves all its remaining copies.
        outgoing += waiting.pop(0) if len(waiting) > 1 else waiting[0]
    return before.split(), outgoing
