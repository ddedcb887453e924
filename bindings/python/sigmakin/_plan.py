"""Plans, with arrays in and out."""

from __future__ import annotations

import ctypes
import itertools
import math
import operator
import os
import pickle
import tempfile
import warnings
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, Arrays, Reals, View, reals
from ._library import Job, call, encode, encode_all, library

PICKLE_VERSION = 1
MOST_CARD_BYTES = 1 << 22  # of an event file, only the header counts


class CardWarning(UserWarning):
    """A line of a param card is faulty or ignored, or its Auto width has been computed."""


class Info(NamedTuple):
    process: str
    backend: str
    precision: str
    schedule: str
    arch: str
    legs: int
    incoming: int


class Events(NamedTuple):
    momenta: Reals  # [event, leg, 4]
    weights: Reals  # [event]


class Details(NamedTuple):
    values: Array  # [event]
    helicities: Array  # [event, combination]; these add up to the event's value
    colour_flows: Array  # [event, flow]; these add up to 1


def card_content(path: str | os.PathLike[str]) -> bytes | None:
    """For a pickle, which must not depend on the file. A pipe cannot be read again."""
    if not Path(path).is_file():
        return None
    with open(path, "rb") as file:
        return file.read(MOST_CARD_BYTES)


def take_momenta(arrays: Arrays, momenta: Array, legs: int, process: str) -> View:
    view = arrays.take(momenta, "momenta")
    if view.shape[-2:] != (legs, 4):
        raise ValueError(
            f"the momenta of '{process}' must have the shape (..., {legs}, 4), not {view.shape}"
        )
    return view


def parameter_words(parameters: Mapping[str, float | str] | None, model: object) -> list[str]:
    """A UFO model's parameter may be named like an option, such as `scale`, so it needs `set`."""
    prefix = "" if model is None else "set="
    return [
        f"{prefix}{name}={'auto' if str(value).lower() == 'auto' else repr(float(value))}"
        for name, value in (parameters or {}).items()
    ]


class Plan:
    """One process, such as "g g > t t~", for one back end and precision.

    `model` is a UFO folder or its name in $SIGMAKIN_MODEL_PATH, with any restriction after a dash.
    `parameters` override the card, and a width may be "auto". `options` are the C library's others,
    such as {"spacelike-widths": "zero"}. Threads may share a plan, except while one sets
    parameters.
    """

    def __init__(
        self,
        process: str,
        *,
        backend: str = "cpu",
        precision: str = "double",
        model: str | os.PathLike[str] | None = None,
        card: str | os.PathLike[str] | None = None,
        parameters: Mapping[str, float | str] | None = None,
        options: Mapping[str, str | int] | None = None,
    ) -> None:
        words = [f"backend={backend}", f"precision={precision}"]
        words += [] if model is None else [f"model={os.fspath(model)}"]
        words += [f"{name}={value}" for name, value in (options or {}).items()]
        words += [] if card is None else [f"card={os.fspath(card)}"]
        words += parameter_words(parameters, model)
        self._options = encode_all(words)
        self._handle = ctypes.c_void_p()
        call(library.sk_plan_create, encode(process), self._options, ctypes.byref(self._handle))
        # Not at exit, when a daemon thread may still be evaluating.
        weakref.finalize(self._handle, library.sk_plan_destroy, self._handle.value).atexit = False
        info = library.sk_plan_describe(self._handle).contents
        fields: list[Any] = [getattr(info, name) for name in Info._fields]
        self._info = Info._make(x.decode() if isinstance(x, bytes) else x for x in fields)
        self._gpu = None
        if self.info.backend in ("cuda", "hip"):
            self._gpu = f"{self.info.backend}:{int((options or {}).get('device', 0))}"
        # What a pickle needs to make the same plan.
        has_folder = model is not None and os.sep in os.fspath(model)
        self._recipe: dict[str, Any] = {
            "process": process,
            "backend": backend,
            "precision": precision,
            "model": os.path.abspath(model or "") if has_folder else model,
            "parameters": dict(parameters or {}),
            "options": dict(options or {}),
        }
        card = self._recipe["options"].pop("card", None) if card is None else card
        self._cards = [None if card is None else card_content(card)]
        self._changes: dict[str, float] = {}
        self._warn()

    def __repr__(self) -> str:
        return f"<sigmakin.Plan {self.info.process!r}, {self.info.backend}, {self.info.precision}>"

    def __getstate__(self) -> tuple[Any, ...]:
        return PICKLE_VERSION, self._recipe, self._cards, self._changes, self.parameters

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] != PICKLE_VERSION:
            raise pickle.UnpicklingError(f"a plan of version {state[0]} needs a newer sigmakin")
        _, recipe, cards, changes, values = state
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
            warnings.simplefilter("ignore", CardWarning)
            paths = [Path(folder, str(number)) for number in range(len(cards))]
            for path, content in zip(paths, cards):
                path.write_bytes(content or b"")
            Plan.__init__(self, **recipe, card=paths[0] if cards[0] else None)
            for path in paths[1:]:
                self.set_card(path)
        for name, value in changes.items():
            self.set_parameter(name, value)
        now = self.parameters
        for name, value in values.items():
            if not np.isclose(now.get(name, math.inf), value, 1e-9, 0, equal_nan=True):
                raise pickle.UnpicklingError(
                    f"the plan had {name} = {value}, but its model now gives {now.get(name)}"
                )

    def __copy__(self) -> Plan:
        """Another name for the same plan. Without this, copy.copy would use __reduce__."""
        return self

    @property
    def info(self) -> Info:
        return self._info

    @property
    def masses(self) -> Reals:
        """Each leg's mass in GeV."""
        return reals([library.sk_plan_mass(self._handle, leg) for leg in range(self.info.legs)])

    @property
    def parameters(self) -> dict[str, float]:
        """A copy of the values in use, inputs and then derived ones."""
        found: dict[str, float] = {}
        name, value = ctypes.c_char_p(), ctypes.c_double()
        while library.sk_plan_parameter(self._handle, len(found), name, value):
            found[(name.value or b"").decode()] = value.value
        return found

    @property
    def helicities(self) -> NDArray[np.intc]:
        """The combinations of `details` as [combination, leg]; a fermion's helicity is -1 or 1."""
        return self._labels(library.sk_plan_helicities, self.info.legs)

    @property
    def colour_flows(self) -> NDArray[np.intc]:
        """The flows of `details` as [flow, leg, 2]: Les Houches colour and anticolour tags."""
        return self._labels(library.sk_plan_colour_flows, self.info.legs, 2)

    def set_parameter(self, name: str, value: float) -> None:
        """Changes an input without compiling again. A change to or from zero needs a new plan."""
        call(library.sk_plan_set_parameter, self._handle, encode(name), float(value))
        self._changes.pop(name, None)
        self._changes[name] = float(value)

    def set_card(self, path: str | os.PathLike[str]) -> None:
        """Replaces all inputs by those of a card that has the same zeros."""
        card = ctypes.c_void_p()
        call(library.sk_card_read_for_model, self._options, encode(path), ctypes.byref(card))
        try:
            call(library.sk_plan_set_card, self._handle, card)
        finally:
            library.sk_card_destroy(card)
        self._cards[1:] = [card_content(path)]
        self._changes = {}
        self._warn()

    def rambo(self, sqrts: float, events: int, *, seed: int = 0, first_event: int = 0) -> Events:
        """Flat phase space at `sqrts` GeV. An event depends only on the seed and its number.

        With n outgoing legs, a weight times (2 pi)^(4 - 3n) is the Lorentz-invariant phase space.
        """
        numbers = {"seed": seed, "first_event": first_event, "events": events}
        for name, number in numbers.items():
            if not 0 <= operator.index(number) < 2**64:  # ctypes would wrap it around
                raise ValueError(f"{name} must be from 0 to 2**64 - 1, not {number}")
        made = Events(np.empty((events, self.info.legs, 4)), np.empty(events))
        arrays = (array.ctypes.data for array in made)
        call(library.sk_rambo, self._handle, float(sqrts), *map(int, numbers.values()), *arrays)
        return made

    def check_momenta(self, momenta: ArrayLike) -> None:
        """Raises Error for the first event that is not finite, on shell and conserved."""
        for event in self._momenta(momenta).reshape(-1, 4 * self.info.legs):
            call(library.sk_check_momenta, self._handle, event.ctypes.data)

    def put_on_shell(self, momenta: ArrayLike) -> Reals:
        """A copy without the rounding of printed or float32 numbers, which can spoil |M|^2.

        Events that have full precision stay as they are. Raises Error as `check_momenta` does.
        """
        exact = self._momenta(momenta).copy()
        for event in exact.reshape(-1, 4 * self.info.legs):
            call(library.sk_put_on_shell, self._handle, event.ctypes.data)
        return exact

    def evaluate(
        self,
        momenta: Array,
        alpha_s: Array | None = None,
        *,
        check: bool = True,
        out: Array | None = None,
    ) -> Array:
        """|M|^2 for momenta [..., leg, (E, px, py, pz)] in GeV, incoming legs first.

        `alpha_s` is one number or one for each event; without it, the parameter aS counts. The
        result is an array of the same library and device, or `out`. With `check`, an event that is
        not on shell and conserved raises Error.
        """
        arrays, given = self._take(momenta)
        shape = given.shape[:-2]
        values = arrays.make(shape) if out is None else arrays.take(out, "out", is_output=True)
        if values.shape != shape:
            raise ValueError(f"out must have the shape {shape}, not {values.shape}")
        self._run(arrays, alpha_s, check, momenta=given, values=values)
        return arrays.give_back(values) if out is None else out

    def details(
        self, momenta: Array, alpha_s: Array | None = None, *, check: bool = True
    ) -> Details:
        """As `evaluate`, with each helicity combination's value and each colour flow's weight."""
        arrays, given = self._take(momenta)
        widths = (), (len(self.helicities),), (len(self.colour_flows),)
        found = [arrays.make((*given.shape[:-2], *width)) for width in widths]
        self._run(arrays, alpha_s, check, momenta=given, **dict(zip(Details._fields, found)))
        return Details._make(map(arrays.give_back, found))

    def _take(self, momenta: Array) -> tuple[Arrays, View]:
        arrays = Arrays(momenta, "momenta", f"a {self.info.backend} plan", self._gpu)
        return arrays, take_momenta(arrays, momenta, self.info.legs, self.info.process)

    def _momenta(self, momenta: ArrayLike) -> Reals:
        arrays = Arrays(momenta, "momenta", "this method")
        array: Reals = take_momenta(arrays, reals(momenta), self.info.legs, self.info.process).array
        return array

    def _run(self, arrays: Arrays, alpha_s: Array | None, check: bool, **views: View) -> None:
        shape = views["values"].shape
        if alpha_s is not None:
            views["alpha_s"] = arrays.take_each(alpha_s, "alpha_s", shape)
        job = Job(
            size=ctypes.sizeof(Job),
            events=math.prod(shape),
            place=arrays.on_device,
            stream=arrays.stream,
            check=check,
            wait=arrays.must_wait,
            **{name: view.address for name, view in views.items()},
        )
        call(library.sk_evaluate_job, self._handle, job)

    def _labels(self, function: Any, *shape: int) -> NDArray[np.intc]:
        count, labels = ctypes.c_int(), ctypes.POINTER(ctypes.c_int)()
        call(function, self._handle, count, ctypes.byref(labels))
        return np.array(np.ctypeslib.as_array(labels, (count.value, *shape)), dtype=np.intc)

    def _warn(self) -> None:
        for index in itertools.count():
            warning = library.sk_plan_warning(self._handle, index)
            if warning is None:
                return
            warnings.warn(warning.decode(errors="replace"), CardWarning, stacklevel=3)
