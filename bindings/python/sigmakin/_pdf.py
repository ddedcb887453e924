"""Parton densities and their alpha_s."""

from __future__ import annotations

import ctypes
import math
import operator
import os
import weakref

import numpy as np

from ._arrays import Array, Arrays, is_foreign
from ._library import call, encode, library


class Pdf:
    """One member of an LHAPDF 6 set: NAME, NAME/MEMBER, an LHAPDF ID, a folder or a grid file."""

    def __init__(self, name: str | int | os.PathLike[str]) -> None:
        self._given = str(name) if isinstance(name, int) else name
        self._handle = ctypes.c_void_p()
        call(library.sk_pdf_open, encode(self._given), ctypes.byref(self._handle))
        weakref.finalize(self._handle, library.sk_pdf_destroy, self._handle.value).atexit = False
        info = library.sk_pdf_describe(self._handle).contents
        self.name: str = os.fsdecode(info.name)
        self.lhapdf_id: int = info.lhapdf_id
        self.x_range: tuple[float, ...] = tuple(info.x)
        self.q_range: tuple[float, ...] = tuple(info.q)

    def __repr__(self) -> str:
        return f"<sigmakin.Pdf {self.name!r}>"

    def __reduce__(self) -> tuple[type[Pdf], tuple[object]]:
        return Pdf, (self._given,)

    def xf(self, pdg: int, x: Array, q: Array) -> Array:
        """x f(x, Q) of the parton with this PDG code, for Q in GeV. `x` and `q` are broadcast."""
        if not -(2**31) <= operator.index(pdg) < 2**31:
            raise ValueError(f"{pdg} is no PDG code")
        arrays = Arrays(x if is_foreign(x) else q, "an argument", "a Pdf")
        given = [arrays.take(x, "x"), arrays.take(q, "q")]
        if given[0].shape != given[1].shape:
            both = np.broadcast_arrays(*(np.from_dlpack(a) if is_foreign(a) else a for a in (x, q)))
            given = [arrays.take(array.copy(), "an argument") for array in both]
        values = arrays.make(given[0].shape)
        addresses = (view.address for view in (*given, values))
        call(library.sk_pdf_xf, self._handle, int(pdg), math.prod(values.shape), *addresses)
        return arrays.give_back(values)

    def alpha_s(self, q: Array) -> Array:
        """The set's strong coupling at Q in GeV."""
        arrays = Arrays(q, "q", "a Pdf")
        given = arrays.take(q, "q")
        values = arrays.make(given.shape)
        count = math.prod(given.shape)
        call(library.sk_pdf_alpha_s, self._handle, count, given.address, values.address)
        return arrays.give_back(values)
