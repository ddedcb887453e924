"""Cross sections and unweighted events."""

from __future__ import annotations

import contextlib
import ctypes
import itertools
import operator
import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ._library import GenerateJob, XsecJob, call, encode, encode_all, library
from ._plan import parameter_words
from ._progress import Progress, run_job


class CollisionWarning(UserWarning):
    """Something in the card, the cuts or the parton densities that the result depends on."""


class ProcessShare(NamedTuple):
    """One of the processes that a job sums."""

    process: str
    number: int  # after its "@", or else its place from 1; its events' IDPRUP
    subprocesses: int
    sigma_pb: float
    error_pb: float
    events: int  # that `generate` has written


class Uncertainty(NamedTuple):
    """How far the cross section moves under a group of the weights of the option systematics."""

    name: str  # "scale", "emission scale", "scale choice", or that of a set of densities
    type: str  # "envelope", "replicas", "hessian" or "symmhessian"
    sigma_pb: float
    up_pb: float
    down_pb: float


class CrossSectionFields(NamedTuple):
    sigma_pb: float
    error_pb: float
    events: int  # the points that enter the result
    matrix_elements: int  # those of them that pass the cuts


class CrossSection(CrossSectionFields):
    """`processes` is no item of the tuple, so that programs can still unpack that."""

    processes: tuple[ProcessShare, ...] = ()


class SampleFields(NamedTuple):
    sigma_pb: float
    error_pb: float
    events: int
    trials: int
    matrix_elements: int
    unit_weight_pb: float
    overweight_events: int
    overweight_share: float  # of the cross section, in their weight above the unit
    largest_weight: float  # in units
    negative_events: int
    resumed_events: int


class Sample(SampleFields):
    """`processes` is as in a CrossSection, and `uncertainties` is no item of the tuple either."""

    processes: tuple[ProcessShare, ...] = ()
    uncertainties: tuple[Uncertainty, ...] = ()


def whole(name: str, number: float) -> int:
    """Also from a float such as 1e6. ctypes would wrap a number that is out of range."""
    is_whole_float = isinstance(number, float) and number.is_integer() and number < 2**53
    value = int(number) if is_whole_float else operator.index(number)  # type: ignore[arg-type]
    if not 0 <= value < 2**64:
        raise ValueError(f"{name} must be from 0 to 2**64 - 1, not {number}")
    return value


def option_words(
    named: Mapping[str, str | float | os.PathLike[str] | None],
    beams: tuple[float, float] | None,
    cuts: Mapping[str, float] | None,
    parameters: Mapping[str, float | str] | None,
) -> list[str]:
    words = [
        f"{name}={os.fspath(value) if isinstance(value, os.PathLike) else value}"
        for name, value in named.items()
        if value is not None
    ]
    words += [] if beams is None else ["beams=" + ",".join(repr(float(e)) for e in beams)]
    words += [f"cut={name}={float(value)!r}" for name, value in (cuts or {}).items()]
    return words + parameter_words(parameters, named.get("model"))


def process_text(process: str | Sequence[str]) -> bytes:
    """Several processes become one script. The line break ends a comment in the one before."""
    if isinstance(process, Sequence) and not isinstance(process, (str, bytes)):
        process = "\n;".join(process)
    return encode(process)


def create_collision(process: str | Sequence[str], words: list[str]) -> ctypes.c_void_p:
    handle = ctypes.c_void_p()
    call(
        library.sk_collision_create, process_text(process), encode_all(words), ctypes.byref(handle)
    )
    return handle


@contextlib.contextmanager
def collision(process: str | Sequence[str], words: list[str]) -> Iterator[ctypes.c_void_p]:
    handle = create_collision(process, words)
    try:
        yield handle
    finally:
        listed = (library.sk_collision_warning(handle, index) for index in itertools.count())
        texts = list(itertools.takewhile(bool, listed))
        library.sk_collision_destroy(handle)
        for text in texts:
            warnings.warn(text.decode(errors="replace"), CollisionWarning, stacklevel=4)


def process_shares(handle: ctypes.c_void_p) -> tuple[ProcessShare, ...]:
    listed = (library.sk_collision_process(handle, index) for index in itertools.count())
    return tuple(
        ProcessShare(info.process.decode(), *(getattr(info, n) for n in ProcessShare._fields[1:]))
        for info in (pointer.contents for pointer in itertools.takewhile(bool, listed))
    )


def uncertainties(handle: ctypes.c_void_p) -> tuple[Uncertainty, ...]:
    listed = (library.sk_collision_uncertainty(handle, index) for index in itertools.count())
    return tuple(
        Uncertainty(os.fsdecode(one.name), one.type.decode(), one.sigma_pb, one.up_pb, one.down_pb)
        for one in (pointer.contents for pointer in itertools.takewhile(bool, listed))
    )


def make_sample(handle: ctypes.c_void_p, job: GenerateJob, progress: Progress | None) -> Sample:
    run_job(library.sk_generate, handle, job=job, progress=progress)
    sample = Sample._make(getattr(job, name) for name in Sample._fields)
    sample.processes = process_shares(handle)
    sample.uncertainties = uncertainties(handle)
    return sample


def xsec(
    process: str | Sequence[str],
    *,
    sqrts: float | None = None,
    beams: tuple[float, float] | None = None,
    pdf: str | os.PathLike[str] | None = None,
    scale: float | str | None = None,
    alphas: float | None = None,
    alphas_mz: float | None = None,
    cuts: Mapping[str, float] | None = None,
    accuracy: float = 1e-3,
    seed: int = 1,
    backend: str = "cpu",
    precision: str = "double",
    model: str | os.PathLike[str] | None = None,
    card: str | os.PathLike[str] | None = None,
    parameters: Mapping[str, float | str] | None = None,
    options: Mapping[str, str | int] | None = None,
    progress: Progress | None = None,
) -> CrossSection:
    """What `sigmakin xsec` gives for the flags of the same names; `cuts` is like {"ptj": 20}.

    `process` may be a list of processes and definitions, which are summed. `model`, `parameters`
    and `options` are as for a Plan. `progress(stage, done)` is called now and then.
    """
    job = XsecJob(size=ctypes.sizeof(XsecJob), seed=whole("seed", seed), accuracy=accuracy)
    named = {"sqrts": sqrts, "pdf": pdf, "scale": scale, "alphas": alphas, "card": card}
    named = {**named, "alphas-mz": alphas_mz, "model": model}
    named = {**named, "backend": backend, "precision": precision, **(options or {})}
    with collision(process, option_words(named, beams, cuts, parameters)) as handle:
        run_job(library.sk_xsec, handle, job=job, progress=progress)
        result = CrossSection._make(getattr(job, name) for name in CrossSection._fields)
        result.processes = process_shares(handle)
    return result


def generate(
    process: str | Sequence[str],
    *,
    events: float,
    output: str | os.PathLike[str],
    plot: str | os.PathLike[str] | None = None,
    sqrts: float | None = None,
    beams: tuple[float, float] | None = None,
    pdf: str | os.PathLike[str] | None = None,
    scale: float | str | None = None,
    alphas: float | None = None,
    alphas_mz: float | None = None,
    cuts: Mapping[str, float] | None = None,
    accuracy: float | None = None,
    seed: int = 1,
    backend: str = "cpu",
    precision: str = "double",
    model: str | os.PathLike[str] | None = None,
    card: str | os.PathLike[str] | None = None,
    parameters: Mapping[str, float | str] | None = None,
    options: Mapping[str, str | int] | None = None,
    progress: Progress | None = None,
) -> Sample:
    """Writes the file that `sigmakin generate` does. The other arguments are those of `xsec`.

    After an exception or a kill, the same call resumes from its checkpoint.
    """
    job = GenerateJob(
        size=ctypes.sizeof(GenerateJob),
        seed=whole("seed", seed),
        accuracy=accuracy or 0,
        events=whole("events", events),
        output=encode(output),
        plot=None if plot is None else encode(plot),
    )
    named = {"sqrts": sqrts, "pdf": pdf, "scale": scale, "alphas": alphas, "card": card}
    named = {**named, "alphas-mz": alphas_mz, "model": model}
    named = {**named, "backend": backend, "precision": precision, **(options or {})}
    with collision(process, option_words(named, beams, cuts, parameters)) as handle:
        return make_sample(handle, job, progress)
