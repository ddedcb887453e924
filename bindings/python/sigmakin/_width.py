"""Decay widths and branching ratios."""

from __future__ import annotations

import ctypes
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ._collision import option_words, process_text, whole
from ._library import CHANNEL, WARNING, WidthJob, call, encode_all, library


class WidthWarning(UserWarning):
    """Something in the card or the decay that the width depends on."""


class Channel(NamedTuple):
    process: str
    products: tuple[int, ...]  # PDG codes, after all decays of a chain
    width_gev: float
    error_gev: float
    branching_ratio: float  # its share of the sum


class Width(NamedTuple):
    width_gev: float
    error_gev: float  # 0 if all decays have two products
    mass_gev: float
    alpha_s: float
    channels: tuple[Channel, ...]  # the widest first


def width(
    process: str | Sequence[str],
    *,
    model: str | os.PathLike[str] | None = None,
    card: str | os.PathLike[str] | None = None,
    parameters: Mapping[str, float | str] | None = None,
    alphas: float | None = None,
    accuracy: float = 1e-3,
    seed: int = 0,
    options: Mapping[str, str | int] | None = None,
) -> Width:
    """The width of a decay such as "t > b w+" or "z > all all", as `sigmakin width` gives it.

    A lone particle such as "h" gives its total width. The other arguments are as for a Plan.
    """
    named = {"model": model, **(options or {}), "card": card}
    words = option_words(named, None, None, parameters)
    channels: list[Channel] = []
    texts: list[bytes] = []

    def add_channel(pointer: Any, _context: object) -> None:
        own = pointer.contents
        products = tuple(own.products[: own.product_count])
        numbers = own.width_gev, own.error_gev, own.branching_ratio
        channels.append(Channel(own.process.decode(errors="replace"), products, *numbers))

    job = WidthJob(
        size=ctypes.sizeof(WidthJob),
        seed=whole("seed", seed),
        accuracy=accuracy,
        alpha_s=alphas or 0,
        channel=CHANNEL(add_channel),
        warning=WARNING(lambda text, _context: texts.append(text)),
    )
    terminated = encode_all(words)
    try:
        call(library.sk_width, process_text(process), terminated, ctypes.byref(job))
    finally:
        for text in texts:
            warnings.warn(text.decode(errors="replace"), WidthWarning, stacklevel=2)
    return Width(job.width_gev, job.error_gev, job.mass_gev, job.alpha_s_used, tuple(channels))
