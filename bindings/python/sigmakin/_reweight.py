"""Weights for other param cards, added to a Les Houches event file."""

from __future__ import annotations

import ctypes
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ._library import WARNING, WEIGHT, ReweightJob, encode, encode_all, library
from ._progress import Progress, run_job


class ReweightWarning(UserWarning):
    """Something in the cards or the events that the new weights depend on."""


class NewWeight(NamedTuple):
    id: str  # in the file
    card: str  # its path, or for the point of a reweight card the lines that set it
    sigma_pb: float
    ratio: float  # to the old cross section; NaN if the old weights add up to 0
    ratio_error: float


class Reweighted(NamedTuple):
    events: int
    subprocesses: int
    spacelike_widths: str
    sigma_pb: float  # as the input states it, or else as its weights give it; NaN if unknown
    weights: tuple[NewWeight, ...]


def reweight(
    file: str | os.PathLike[str],
    *,
    cards: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
    reweight_card: str | os.PathLike[str] | None = None,
    output: str | os.PathLike[str],
    from_card: str | os.PathLike[str] | None = None,
    helicities: str = "given",
    process: str | None = None,
    model: str | os.PathLike[str] | None = None,
    backend: str = "cpu",
    precision: str = "double",
    options: Mapping[str, str | int] | None = None,
    progress: Progress | None = None,
) -> Reweighted:
    """Writes the file that `sigmakin reweight` does, with one more weight for each of `cards`,
    or for each point of MadGraph's `reweight_card`.

    `model` and `options` are as for a Plan. `progress(stage, done)` is called now and then.
    """
    paths = [os.fspath(x) for x in ([cards] if isinstance(cards, (str, os.PathLike)) else cards)]
    named = {"helicities": helicities, "backend": backend, "precision": precision}
    folder = None if model is None else os.fspath(model)
    chosen = {**named, "process": process, "model": folder, **(options or {})}
    words = [encode(f"{name}={value}") for name, value in chosen.items() if value is not None]
    results: list[tuple[str, str, float, float]] = []
    texts: list[bytes] = []

    def keep(pointer: Any, _context: object) -> None:
        own = pointer.contents
        card = paths[len(results)] if paths else own.description.decode(errors="replace")
        results.append((own.id.decode(), card, own.ratio, own.error))

    job = ReweightJob(
        size=ctypes.sizeof(ReweightJob),
        cards=encode_all(paths),
        old_card=None if from_card is None else encode(from_card),
        warning=WARNING(lambda text, _context: texts.append(text)),
        reweight_card=None if reweight_card is None else encode(reweight_card),
        weight=WEIGHT(keep),
    )
    arguments = (encode(file), encode(output), encode_all(words))
    try:
        run_job(library.sk_reweight, *arguments, job=job, progress=progress)
    finally:
        for text in texts:
            warnings.warn(text.decode(errors="replace"), ReweightWarning, stacklevel=2)
    weights = tuple(
        NewWeight(name, card, job.sigma_pb * ratio, ratio, error)
        for name, card, ratio, error in results
    )
    widths = job.spacelike_widths.decode()
    return Reweighted(job.events, job.subprocesses, widths, job.sigma_pb, weights)
