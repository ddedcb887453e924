"""Plans, with NumPy arrays in and out."""

from __future__ import annotations

import ctypes
import itertools
import operator
import os
import warnings
import weakref
from collections.abc import Mapping
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import Job, call, encode, library

Reals = NDArray[np.float64]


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
    values: Reals  # [event]
    helicities: Reals  # [event, combination]; these add up to the event's value
    colour_flows: Reals  # [event, flow]; these add up to 1


def reals(numbers: ArrayLike) -> Reals:
    """As the library reads them, copied only if need be."""
    array: Reals = np.require(
        np.asarray(numbers).astype(np.float64, casting="same_kind", copy=False),
        requirements=["C", "A"],
    )
    return array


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
        self._options = (ctypes.c_char_p * (len(words) + 1))(*map(encode, words))
        self._handle = ctypes.c_void_p()
        call(library.sk_plan_create, encode(process), self._options, ctypes.byref(self._handle))
        # Not at exit, when a daemon thread may still be evaluating.
        weakref.finalize(self._handle, library.sk_plan_destroy, self._handle.value).atexit = False
        info = library.sk_plan_describe(self._handle).contents
        fields: list[Any] = [getattr(info, name) for name in Info._fields]
        self._info = Info._make(x.decode() if isinstance(x, bytes) else x for x in fields)
        self._warn()

    def __repr__(self) -> str:
        return f"<sigmakin.Plan {self.info.process!r}, {self.info.backend}, {self.info.precision}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a sigmakin.Plan cannot be pickled: make one in each process")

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

    def set_card(self, path: str | os.PathLike[str]) -> None:
        """Replaces all inputs by those of a card that has the same zeros."""
        card = ctypes.c_void_p()
        call(library.sk_card_read_for_model, self._options, encode(path), ctypes.byref(card))
        try:
            call(library.sk_plan_set_card, self._handle, card)
        finally:
            library.sk_card_destroy(card)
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

    def evaluate(self, momenta: ArrayLike, alpha_s: ArrayLike | None = None) -> Reals:
        """|M|^2 for momenta [..., leg, (E, px, py, pz)] in GeV, incoming legs first.

        `alpha_s` is one number or one for each event; without it, the parameter aS counts.
        """
        checked = self._momenta(momenta)
        values = np.empty(checked.shape[:-2])
        self._run(checked, alpha_s, values=values)
        return values

    def details(self, momenta: ArrayLike, alpha_s: ArrayLike | None = None) -> Details:
        """As `evaluate`, with each helicity combination's value and each colour flow's weight."""
        checked = self._momenta(momenta)
        shape = checked.shape[:-2]
        found = Details(
            np.empty(shape),
            np.empty((*shape, len(self.helicities))),
            np.empty((*shape, len(self.colour_flows))),
        )
        self._run(checked, alpha_s, **found._asdict())
        return found

    def _momenta(self, momenta: ArrayLike) -> Reals:
        array = reals(momenta)
        if array.shape[-2:] != (self.info.legs, 4):
            raise ValueError(
                f"the momenta of '{self.info.process}' must have the shape "
                f"(..., {self.info.legs}, 4), not {array.shape}"
            )
        return array

    def _run(self, momenta: Reals, alpha_s: ArrayLike | None, **arrays: Reals) -> None:
        values = arrays["values"]
        arrays["momenta"] = momenta
        if alpha_s is not None:
            given = reals(alpha_s)
            if given.shape not in ((), values.shape):
                raise ValueError(
                    f"alpha_s must be one number or of shape {values.shape}, not {given.shape}"
                )
            arrays["alpha_s"] = reals(np.broadcast_to(given, values.shape))
        addresses = {name: array.ctypes.data for name, array in arrays.items()}
        job = Job(size=ctypes.sizeof(Job), events=values.size, **addresses)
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
