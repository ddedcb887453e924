"""A collision's numbers as arrays: its flavour sum, its integrand and its events."""

from __future__ import annotations

import ctypes
import functools
import math
import operator
import os
import warnings
import weakref
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, Arrays, Reals
from ._collision import CollisionWarning, create_collision, option_words, process_shares, whole
from ._library import BlockJob, GenerateJob, IntegrandJob, MapJob, SumJob, call, library
from ._progress import Progress, run_job

Integers = NDArray[np.intc]


class Points(NamedTuple):
    weights: Array  # [...] in pb; 0 outside the cuts
    momenta: Array  # [..., leg, 4] in the laboratory
    groups: Array  # [...]; an index into the integrand's `groups`


class EventBlock(NamedTuple):
    """The legs that an event's process lacks are zeros."""

    momenta: Reals  # [event, leg, 4] in the laboratory
    pdg: Integers  # [event, leg]
    helicities: Integers  # [event, leg]
    colours: Integers  # [event, leg, 2]: Les Houches colour and anticolour tags
    weights: Reals  # 1, or more for an overweight event; it may be negative
    scales: Reals  # in GeV, at which a shower starts
    alpha_s: Reals
    processes: Integers  # each event's process number
    variations: dict[str, Reals]  # by the id of each weight of systematics: its ratio to `weights`
    sigma_pb: float  # from all trials so far
    error_pb: float


def release(destroy: Any, handle: int | None, _collision: ctypes.c_void_p) -> None:
    """The last argument keeps the collision alive until then."""
    destroy(handle)


class Unpicklable:
    def __reduce__(self) -> NoReturn:
        name = type(self).__name__
        raise TypeError(f"a sigmakin.{name} cannot be pickled: make one in each process")


class Collision(Unpicklable):
    """Beams, cuts and processes, with the arguments of `xsec`."""

    def __init__(
        self,
        process: str | Sequence[str],
        *,
        sqrts: float | None = None,
        beams: tuple[float, float] | None = None,
        pdf: str | os.PathLike[str] | None = None,
        scale: float | str | None = None,
        alphas: float | None = None,
        alphas_mz: float | None = None,
        cuts: Mapping[str, float] | None = None,
        backend: str = "cpu",
        precision: str = "double",
        model: str | os.PathLike[str] | None = None,
        card: str | os.PathLike[str] | None = None,
        parameters: Mapping[str, float | str] | None = None,
        options: Mapping[str, str | int] | None = None,
    ) -> None:
        named = {"sqrts": sqrts, "pdf": pdf, "scale": scale, "alphas": alphas, "card": card}
        named = {**named, "alphas-mz": alphas_mz, "model": model}
        named = {**named, "backend": backend, "precision": precision, **(options or {})}
        words = option_words(named, beams, cuts, parameters)
        self._handle = handle = create_collision(process, words)
        weakref.finalize(handle, library.sk_collision_destroy, handle.value).atexit = False
        self.backend = str(named["backend"])
        self.processes = tuple(share.process for share in process_shares(handle))
        self._warned = 0
        self._unadapted: Integrand | None = None
        self._warn()

    def __repr__(self) -> str:
        return f"<sigmakin.Collision {'; '.join(self.processes)!r}, {self.backend}>"

    def _warn(self) -> None:
        while text := library.sk_collision_warning(self._handle, self._warned):
            self._warned += 1
            warnings.warn(text.decode(errors="replace"), CollisionWarning, stacklevel=3)

    def _create(self, function: Any, job: Any, progress: Progress | None) -> ctypes.c_void_p:
        made = ctypes.c_void_p()
        run_job(
            lambda job, error: function(self._handle, job, ctypes.byref(made), error),
            job=job,
            progress=progress,
        )
        return made

    def integrand(
        self, *, adapt: bool = True, seed: int = 1, progress: Progress | None = None
    ) -> Integrand:
        """The weight as a function on the unit cube. With `adapt`, its maps are fitted first."""
        job = IntegrandJob(ctypes.sizeof(IntegrandJob), whole("seed", seed), 1e-3 if adapt else 0)
        made = Integrand(self._create(library.sk_integrand_create, job, progress), self)
        self._warn()
        return made

    def flavour_sum(
        self, momenta: Array, *, process: int | None = None, check: bool = True
    ) -> Array:
        """The sum of f1(x1) f2(x2) |M|^2 over flavours, at momenta [..., leg, 4], without cuts.

        The momenta are in the laboratory, and the legs in the typed order. Of several processes,
        `process` is the index of one. `check` is as for Plan.evaluate.
        """
        if process is None and len(self.processes) > 1:
            raise ValueError(f"give the index of one of the processes {self.processes}")
        index = range(len(self.processes))[operator.index(process or 0)]
        self._unadapted = self._unadapted or self.integrand(adapt=False)
        return self._unadapted._sum(momenta, index, check)

    def events(
        self,
        events: float,
        *,
        block: float = 10000,
        seed: int = 1,
        progress: Progress | None = None,
    ) -> Iterator[EventBlock]:
        """The events that `generate` would write, in blocks of NumPy arrays and with no file."""
        if whole("block", block) == 0:
            raise ValueError("block must be at least 1")
        job = GenerateJob(ctypes.sizeof(GenerateJob), whole("seed", seed))
        job.events = whole("events", events)
        sample = self._create(library.sk_sample_create, job, progress)
        destroy = library.sk_sample_destroy
        weakref.finalize(sample, release, destroy, sample.value, self._handle).atexit = False
        return self._blocks(sample, whole("block", block))

    def _blocks(self, sample: ctypes.c_void_p, most: int) -> Iterator[EventBlock]:
        info = library.sk_sample_describe(sample).contents
        ids = [info.ids[k].decode() for k in range(info.variations)]
        while count := min(most, info.events_left):
            real, integer = np.empty, functools.partial(np.empty, dtype=np.intc)
            by_leg = (count, info.legs)
            arrays: list[Any] = [real((*by_leg, 4)), integer(by_leg), integer(by_leg)]
            arrays += [integer((*by_leg, 2)), real(count), real(count), real(count), integer(count)]
            ratios = real((count, len(ids)))
            addresses = (array.ctypes.data for array in (*arrays, ratios))
            call(
                library.sk_sample_next, sample, BlockJob(ctypes.sizeof(BlockJob), count, *addresses)
            )
            self._warn()
            yield EventBlock._make(
                [*arrays, dict(zip(ids, ratios.T)), info.sigma_pb, info.error_pb]
            )


class Integrand(Unpicklable):
    """A function from the unit cube to weights and momenta. Its mean weight is the cross section.

    The first `choices` of its `dimensions` choose one of the `groups`, and a channel.
    """

    def __init__(self, handle: ctypes.c_void_p, collision: Collision) -> None:
        self._handle = handle
        destroy = library.sk_integrand_destroy
        weakref.finalize(handle, release, destroy, handle.value, collision._handle).atexit = False
        info = library.sk_integrand_describe(handle).contents
        self.dimensions: int = info.dimensions
        self.choices: int = info.choices
        self.legs: int = info.legs
        self.groups = tuple(info.group_names[k].decode() for k in range(info.groups))
        self._worker = f"a {collision.backend} collision"
        self._gpu = f"{collision.backend}:{info.gpu}" if info.gpu >= 0 else None

    def __call__(self, points: Array) -> Points:
        """For points [..., dimension], gives arrays of the same library and device."""
        arrays = Arrays(points, "points", self._worker, self._gpu)
        given = arrays.take(points, "points")
        if given.shape[-1:] != (self.dimensions,):
            raise ValueError(
                f"points must have the shape (..., {self.dimensions}), not {given.shape}"
            )
        shape = given.shape[:-1]
        made = arrays.make(shape), arrays.make((*shape, self.legs, 4)), arrays.make(shape, "int32")
        start = ctypes.sizeof(MapJob), math.prod(shape), arrays.on_device, arrays.stream
        job = MapJob(*start, *(view.address for view in (given, *made)))
        call(library.sk_integrand_map, self._handle, job)
        return Points._make(map(arrays.give_back, made))

    def _sum(self, momenta: Array, process: int, check: bool) -> Array:
        arrays = Arrays(momenta, "momenta", self._worker, self._gpu)
        given = arrays.take(momenta, "momenta")
        if len(given.shape) < 2 or given.shape[-1] != 4:
            raise ValueError(f"momenta must have the shape (..., legs, 4), not {given.shape}")
        values = arrays.make(given.shape[:-2])
        start = ctypes.sizeof(SumJob), math.prod(values.shape), arrays.on_device, arrays.stream
        job = SumJob(*start, process, given.shape[-2], check, given.address, values.address)
        call(library.sk_flavour_sum, self._handle, job)
        return arrays.give_back(values)
