"""Archives for the nodes of a farm, and the merging of their event files."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ._collision import collision, option_words, whole
from ._library import MergeJob, PackJob, encode, encode_all, library
from ._progress import Progress, run_job


class Pack(NamedTuple):
    sigma_pb: float
    error_pb: float
    instruction_sets: tuple[str, ...]  # that it has kernels for


class Merged(NamedTuple):
    events: int
    sigma_pb: float
    error_pb: float
    event_norm: str


def pack(
    process: str | Sequence[str],
    *,
    output: str | os.PathLike[str],
    program: str | os.PathLike[str] | None = None,
    events: float = 1e6,
    accuracy: float | None = None,
    seed: int = 1,
    beams: tuple[float, float] | None = None,
    cuts: Mapping[str, float] | None = None,
    parameters: Mapping[str, float | str] | None = None,
    options: Mapping[str, str | int] | None = None,
    progress: Progress | None = None,
    **named: str | float | os.PathLike[str] | None,
) -> Pack:
    """Writes the archive that `sigmakin pack` does. It takes the arguments of `generate`.

    The archive holds `program`, or else the sigmakin in $PATH, which must be of this very version.
    """
    job = PackJob(
        size=ctypes.sizeof(PackJob),
        seed=whole("seed", seed),
        accuracy=accuracy or 0,
        events=whole("events", events),
        output=encode(output),
        program=None if program is None else encode(program),
    )
    chosen = {**{name.replace("_", "-"): value for name, value in named.items()}, **(options or {})}
    with collision(process, option_words(chosen, beams, cuts, parameters)) as handle:
        run_job(library.sk_pack, handle, job=job, progress=progress)
    return Pack(job.sigma_pb, job.error_pb, tuple(job.instruction_sets.decode().split()))


def merge(
    files: Iterable[str | os.PathLike[str]],
    *,
    output: str | os.PathLike[str],
    progress: Progress | None = None,
) -> Merged:
    """Writes the file that `sigmakin merge` does."""
    paths = [encode(path) for path in ([files] if isinstance(files, str) else files)]
    job = MergeJob(size=ctypes.sizeof(MergeJob))
    listed = encode_all(paths)
    run_job(library.sk_merge, listed, encode(output), job=job, progress=progress)
    return Merged(job.events, job.sigma_pb, job.error_pb, job.event_norm.decode())
