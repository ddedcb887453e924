"""MadGraph's scripts and folders of cards."""

from __future__ import annotations

import ctypes
import itertools
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ._collision import Sample, collision, make_sample, option_words, whole
from ._library import WARNING, Error, GenerateJob, Status, call, encode, encode_all, library
from ._progress import Progress


class JobWarning(UserWarning):
    """Something in a script or its cards that is passed over, or that the result depends on."""


class Run(NamedTuple):
    """One launch of a job, or one point of its scan."""

    process: str
    options: tuple[str, ...]  # of its collision, as "name=value"
    events: int
    seed: int
    output: str
    scan: dict[str, float]  # the scanned values of this point
    sample: Sample | None  # None after a check, and for one of several runs that can have no events


def texts(listed: Iterable[bytes | None]) -> list[str]:
    """Those before the first null pointer."""
    return [os.fsdecode(text or b"") for text in itertools.takewhile(bool, listed)]


def read_runs(script: ctypes.c_void_p) -> list[Run]:
    listed = (library.sk_script_get(script, index) for index in itertools.count())
    runs = []
    for pointer in itertools.takewhile(bool, listed):
        given = pointer.contents
        scan = {name: float(value) for name, value in (s.split("=") for s in texts(given.scan))}
        process, output = os.fsdecode(given.process), os.fsdecode(given.output)
        options = tuple(texts(given.options))
        runs.append(Run(process, options, given.events, given.seed, output, scan, None))
    return runs


def write_events(planned: Run, progress: Progress | None) -> Run:
    job = GenerateJob(
        size=ctypes.sizeof(GenerateJob),
        seed=planned.seed,
        events=planned.events,
        output=encode(planned.output),
    )
    with collision(planned.process, list(planned.options)) as handle:
        return planned._replace(sample=make_sample(handle, job, progress))


def run(
    job: str | os.PathLike[str],
    *,
    output: str | os.PathLike[str] | None = None,
    events: float | None = None,
    seed: int | None = None,
    pdf: str | os.PathLike[str] | None = None,
    check: bool = False,
    backend: str | None = None,
    cuts: Mapping[str, float] | None = None,
    options: Mapping[str, str | int] | None = None,
    progress: Progress | None = None,
) -> list[Run]:
    """Does what `sigmakin run` does for a script or a folder of cards, and returns each run.

    The arguments override the cards. `cuts`, `options` and `progress` are as for `xsec`, and
    `options` also takes {"skip-madspin": "on"}.
    """
    named = {
        "output": output,
        "events": None if events is None else whole("events", events),
        "seed": None if seed is None else whole("seed", seed),
        "pdf": pdf,
        "check": "on" if check else None,
        "backend": backend,
        **(options or {}),
    }
    words = option_words(named, None, cuts, None)
    terminated = encode_all(words)
    script = ctypes.c_void_p()
    call(library.sk_script_read, encode(job), terminated, ctypes.byref(script))
    try:
        notes = texts(library.sk_script_warning(script, index) for index in itertools.count())
        runs = read_runs(script)
        take = WARNING(lambda text, _: notes.append(os.fsdecode(text)))
        for index in range(len(runs) if check else 0):
            call(library.sk_script_check, script, index, take, None)
    finally:
        library.sk_script_destroy(script)
    for note in notes:
        warnings.warn(note, JobWarning, stacklevel=2)
    for index in range(0 if check else len(runs)):
        try:
            runs[index] = write_events(runs[index], progress)
        except Error as error:
            if len(runs) == 1 or error.status != Status.KINEMATICS:
                raise
            warnings.warn(f"run {index + 1}: {error}", JobWarning, stacklevel=2)
    return runs
