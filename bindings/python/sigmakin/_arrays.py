"""The arrays of one call: NumPy's, or those of any library that speaks DLPack."""

from __future__ import annotations

import ctypes
import math
import numbers
import sys
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Reals = NDArray[np.float64]
Array = Any  # there is no common type of NumPy's, PyTorch's, JAX's and CuPy's arrays

HOST = "the host"
# DLPack's kinds of memory. Pinned memory is the host's, and managed memory a GPU's.
HOST_KINDS = (1, 3, 11)
BACKEND_OF_KIND = {2: "cuda", 13: "cuda", 10: "hip"}
FLOAT64 = (2, 64, 1)
READ_ONLY_OR_COPIED = 3  # flags of a tensor
# DLPack's name for the default stream; CUDA's would be ambiguous as 0.
DEFAULT_STREAM = {"cuda": 1, "hip": 0}


class Tensor(ctypes.Structure):
    """DLPack's DLTensor."""

    _fields_ = (
        ("data", c_void_p),
        ("kind", c_int32),
        ("device", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class VersionedTensor(ctypes.Structure):
    """DLManagedTensorVersioned, which DLPack has from version 1 on."""

    _fields_ = (
        ("version", c_int32 * 2),
        ("owner", c_void_p * 2),
        ("flags", c_uint64),
        ("tensor", Tensor),
    )


capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
open_capsule = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class View(NamedTuple):
    """An array as the library reads it: C-ordered and without gaps."""

    array: Array
    address: int
    shape: tuple[int, ...]


def reals(given: ArrayLike) -> Reals:
    """As the library reads them, copied only if need be."""
    array: Reals = np.require(
        np.asarray(given).astype(np.float64, casting="same_kind", copy=False),
        requirements=["C", "A"],
    )
    return array


def is_foreign(array: object) -> bool:
    return hasattr(array, "__dlpack__") and not isinstance(array, (np.ndarray, np.generic))


def place_of(array: Array) -> str:
    """Such as "cuda:0"."""
    kind, device = array.__dlpack_device__() if is_foreign(array) else (HOST_KINDS[0], 0)
    return HOST if kind in HOST_KINDS else f"{BACKEND_OF_KIND.get(kind, kind)}:{device}"


def is_packed(tensor: Tensor, shape: tuple[int, ...]) -> bool:
    steps = (math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
    pairs = enumerate(steps) if tensor.strides and 0 not in shape else ()
    return all(shape[axis] == 1 or tensor.strides[axis] == step for axis, step in pairs)


class Arrays:
    """The first argument of a call decides where it works, and whose arrays it returns.

    `gpu` is the place, such as "cuda:0", that the `worker` can use beside the host.
    """

    def __init__(self, first: Array, name: str, worker: str, gpu: str | None = None) -> None:
        self.first = first
        self.place = place_of(first)
        if self.place not in (HOST, gpu):
            works = f"{gpu} or the host" if gpu else HOST
            raise ValueError(f"{name} is on {self.place}, but {worker} takes arrays on {works}")
        self.on_device = self.place != HOST
        self.maker = type(first).__module__.partition(".")[0] if is_foreign(first) else "numpy"
        self.stream = self._current_stream() if self.on_device else 0
        # A library that hides its streams cannot know of our work, which must then be finished.
        self.must_wait = self.maker not in ("torch", "cupy")
        self._capsules: list[object] = []

    def _current_stream(self) -> int:
        if self.maker == "torch":
            return int(self._namespace.cuda.current_stream(self.first.device).cuda_stream)
        if self.maker == "cupy":
            with self.first.device:
                return int(self._namespace.cuda.get_current_stream().ptr)
        return 0

    @property
    def _namespace(self) -> Any:
        if self.maker in ("numpy", "torch", "cupy"):
            return sys.modules[self.maker]
        return getattr(self.first, "__array_namespace__", lambda: None)()

    def _export(self, array: Array) -> tuple[Tensor, int]:
        """Returns the tensor and its flags, which stay valid until the call ends."""
        backend = self.place.partition(":")[0]
        stream = {"stream": self.stream or DEFAULT_STREAM[backend]} if self.on_device else {}
        try:
            capsule = array.__dlpack__(**stream, max_version=(1, 0))
        except TypeError:  # DLPack's way to find a library that has only version 0
            capsule = array.__dlpack__(**stream)
        self._capsules.append(capsule)
        name = capsule_name(capsule)
        if name == b"dltensor":
            return Tensor.from_address(open_capsule(capsule, name)), 0
        versioned = VersionedTensor.from_address(open_capsule(capsule, name))
        return versioned.tensor, versioned.flags

    def take(self, array: Array, name: str, *, is_output: bool = False) -> View:
        """An input is copied only if it has gaps, or is NumPy's and of another type."""
        if place_of(array) != self.place:
            raise ValueError(f"{name} is on {place_of(array)}, but must be on {self.place}")
        if not is_foreign(array):
            own = reals(array)
            if is_output and (own is not array or not own.flags.writeable):
                raise TypeError(f"{name} must be a writeable, C-ordered array of float64")
            return View(own, own.ctypes.data, own.shape)
        tensor, flags = self._export(array)
        shape = tuple(tensor.shape[axis] for axis in range(tensor.ndim))
        if is_output and (flags & READ_ONLY_OR_COPIED or type(array).__module__.startswith("jax")):
            raise TypeError(f"{name} must be an array that can be changed")
        if (tensor.code, tensor.bits, tensor.lanes) != FLOAT64:
            hint = ", which JAX has with jax_enable_x64" if self.maker.startswith("jax") else ""
            kind = getattr(array, "dtype", f"{tensor.bits} bits")
            raise TypeError(f"{name} has the type {kind}, and must have float64{hint}")
        if is_packed(tensor, shape):
            return View(array, (tensor.data or 0) + tensor.byte_offset, shape)
        if is_output:
            raise TypeError(f"{name} must be C-ordered and without gaps")
        if not self.on_device:
            return self.take(np.from_dlpack(array), name)
        packed = self.make(shape)
        packed.array[...] = array
        return packed

    def take_each(self, array: Array, name: str, shape: tuple[int, ...]) -> View:
        """One number for each event, from such an array or from a single number."""
        if isinstance(array, numbers.Real) or getattr(array, "shape", None) == ():
            return self.make(shape, fill=float(array))
        view = self.take(array, name)
        if view.shape != shape:
            raise ValueError(f"{name} must be one number or of shape {shape}, not {view.shape}")
        return view

    def make(
        self, shape: tuple[int, ...], kind: str = "float64", fill: float | None = None
    ) -> View:
        """A new array at the call's place. On the host it is NumPy's until it is given back."""
        xp = self._namespace if self.on_device else np
        if xp is None:
            raise TypeError(f"sigmakin cannot make arrays of {self.maker}: it has no array API")
        function, arguments = (xp.empty, [shape]) if fill is None else (xp.full, [shape, fill])
        if not self.on_device:
            array = function(*arguments, dtype=kind)
            return View(array, array.ctypes.data, shape)
        if self.maker == "cupy":
            with self.first.device:
                array = function(*arguments, dtype=kind)
        else:
            array = function(*arguments, dtype=getattr(xp, kind), device=self.first.device)
        tensor, _ = self._export(array)
        return View(array, (tensor.data or 0) + tensor.byte_offset, shape)

    def give_back(self, view: View) -> Array:
        """A result, as an array of the caller's library."""
        stays = self.on_device or self._namespace in (np, None)
        return view.array if stays else self._namespace.from_dlpack(view.array)
