"""The shared library, and the parts of sigmakin.h that the package uses."""

from __future__ import annotations

import ctypes
import enum
import os
from collections.abc import Iterable
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

MESSAGE_BYTES = 2048


class Status(enum.IntEnum):
    """The kinds of failure, as in sk_status."""

    ARGUMENT = 1
    PROCESS = 2
    KINEMATICS = 3
    LIMIT = 4
    MEMORY = 5
    NO_DEVICE = 6
    COMPILER = 7
    DEVICE = 8
    IO = 9
    STOPPED = 10


class Error(Exception):
    """A failure of the library, with its message."""

    def __init__(self, message: str, status: Status) -> None:
        super().__init__(message, status)
        self.status = status

    def __str__(self) -> str:
        return str(self.args[0])


class Job(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("events", c_size_t),
        ("place", c_int),
        ("layout", c_int),
        ("momenta", c_void_p),
        ("alpha_s", c_void_p),
        ("values", c_void_p),
        ("helicities", c_void_p),
        ("colour_flows", c_void_p),
        ("stream", c_void_p),
        ("check", c_int),
        ("wait", c_int),
    )


class PlanInfo(ctypes.Structure):
    """The start of sk_plan_info."""

    _fields_ = (
        ("process", c_char_p),
        ("backend", c_char_p),
        ("precision", c_char_p),
        ("spacelike_widths", c_char_p),
        ("schedule", c_char_p),
        ("arch", c_char_p),
        ("compiler", c_char_p),
        ("device", c_char_p),
        ("legs", c_int),
        ("incoming", c_int),
    )


class ProgressState(ctypes.Structure):
    _fields_ = (("stage", c_char_p), ("done", c_double))


class Ranks(ctypes.Structure):
    _fields_ = (("rank", c_int), ("count", c_int), ("broadcast", c_void_p), ("context", c_void_p))


PROGRESS = ctypes.CFUNCTYPE(c_bool, POINTER(ProgressState), c_void_p)

COLLISION_JOB_START = (
    ("size", c_size_t),
    ("seed", c_uint64),
    ("accuracy", c_double),
    ("ranks", Ranks),
    ("progress", PROGRESS),
    ("context", c_void_p),
)


class ProcessInfo(ctypes.Structure):
    _fields_ = (
        ("process", c_char_p),
        ("number", c_int),
        ("subprocesses", c_int),
        ("sigma_pb", c_double),
        ("error_pb", c_double),
        ("events", c_uint64),
    )


class UncertaintyInfo(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char * 256),
        ("type", ctypes.c_char * 16),
        ("sigma_pb", c_double),
        ("up_pb", c_double),
        ("down_pb", c_double),
    )


class XsecJob(ctypes.Structure):
    _fields_ = (
        *COLLISION_JOB_START,
        ("sigma_pb", c_double),
        ("error_pb", c_double),
        ("events", c_uint64),
        ("matrix_elements", c_uint64),
    )


class GenerateJob(ctypes.Structure):
    _fields_ = (
        *COLLISION_JOB_START,
        ("events", c_uint64),
        ("output", c_char_p),
        ("plot", c_char_p),
        ("sigma_pb", c_double),
        ("error_pb", c_double),
        ("trials", c_uint64),
        ("matrix_elements", c_uint64),
        ("unit_weight_pb", c_double),
        ("overweight_events", c_uint64),
        ("overweight_share", c_double),
        ("largest_weight", c_double),
        ("negative_events", c_uint64),
        ("resumed_events", c_uint64),
    )


class IntegrandJob(ctypes.Structure):
    _fields_ = COLLISION_JOB_START


class IntegrandInfo(ctypes.Structure):
    _fields_ = (
        *((name, c_int) for name in ("dimensions", "choices", "legs", "gpu", "groups")),
        ("group_names", POINTER(c_char_p)),
    )


ARRAY_JOB_START = ("size", c_size_t), ("events", c_size_t), ("place", c_int), ("stream", c_void_p)


class MapJob(ctypes.Structure):
    _fields_ = (
        *ARRAY_JOB_START,
        *((name, c_void_p) for name in ("points", "weights", "momenta", "groups")),
    )


class SumJob(ctypes.Structure):
    _fields_ = (
        *ARRAY_JOB_START,
        ("process", c_int),
        ("legs", c_int),
        ("check", c_bool),
        ("momenta", c_void_p),
        ("values", c_void_p),
    )


class SampleInfo(ctypes.Structure):
    _fields_ = (
        ("legs", c_int),
        ("variations", c_int),
        ("ids", POINTER(c_char_p)),
        ("events_left", c_uint64),
        ("sigma_pb", c_double),
        ("error_pb", c_double),
    )


class BlockJob(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("events", c_size_t),
        *((name, c_void_p) for name in ("momenta", "pdg", "helicities", "colours", "weights")),
        *((name, c_void_p) for name in ("scales", "alpha_s", "processes", "variations")),
    )


class PdfInfo(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("lhapdf_id", c_int),
        ("has_alpha_s", c_bool),
        ("x", c_double * 2),
        ("q", c_double * 2),
    )


WARNING = ctypes.CFUNCTYPE(None, c_char_p, c_void_p)


class NewWeightResult(ctypes.Structure):
    _fields_ = (("id", ctypes.c_char * 32), ("ratio", c_double), ("error", c_double))


class NamedWeight(ctypes.Structure):
    _fields_ = (
        ("id", c_char_p),
        ("description", c_char_p),
        ("ratio", c_double),
        ("error", c_double),
    )


WEIGHT = ctypes.CFUNCTYPE(None, POINTER(NamedWeight), c_void_p)


class ReweightJob(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("cards", POINTER(c_char_p)),
        ("old_card", c_char_p),
        ("progress", PROGRESS),
        ("warning", WARNING),
        ("context", c_void_p),
        ("weights", POINTER(NewWeightResult)),
        ("events", c_uint64),
        ("subprocesses", c_int),
        ("sigma_pb", c_double),
        ("spacelike_widths", c_char_p),
        ("reweight_card", c_char_p),
        ("weight", WEIGHT),
    )


class PackJob(ctypes.Structure):
    _fields_ = (
        *COLLISION_JOB_START,
        ("events", c_uint64),
        ("output", c_char_p),
        ("program", c_char_p),
        ("sigma_pb", c_double),
        ("error_pb", c_double),
        ("instruction_sets", ctypes.c_char * 64),
    )


class MergeJob(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("progress", PROGRESS),
        ("context", c_void_p),
        ("events", c_uint64),
        ("sigma_pb", c_double),
        ("error_pb", c_double),
        ("event_norm", c_char_p),
    )


class PartialWidth(ctypes.Structure):
    _fields_ = (
        ("process", c_char_p),
        ("product_count", c_int),
        ("products", POINTER(c_int)),
        ("width_gev", c_double),
        ("error_gev", c_double),
        ("branching_ratio", c_double),
    )


CHANNEL = ctypes.CFUNCTYPE(None, POINTER(PartialWidth), c_void_p)


class WidthJob(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("seed", c_uint64),
        ("accuracy", c_double),
        ("alpha_s", c_double),
        ("channel", CHANNEL),
        ("warning", WARNING),
        ("context", c_void_p),
        ("width_gev", c_double),
        ("error_gev", c_double),
        ("mass_gev", c_double),
        ("alpha_s_used", c_double),
        ("channels", c_int),
    )


class ScriptRun(ctypes.Structure):
    _fields_ = (
        ("process", c_char_p),
        ("options", POINTER(c_char_p)),
        ("events", c_uint64),
        ("seed", c_uint64),
        ("output", c_char_p),
        ("scan", POINTER(c_char_p)),
        ("title", c_char_p),
    )


# The arguments before the sk_error, of functions that return a status.
FALLIBLE: dict[str, list[Any]] = {
    "sk_plan_create": [c_char_p, POINTER(c_char_p), POINTER(c_void_p)],
    "sk_plan_set_parameter": [c_void_p, c_char_p, c_double],
    "sk_plan_set_card": [c_void_p, c_void_p],
    "sk_plan_helicities": [c_void_p, POINTER(c_int), POINTER(POINTER(c_int))],
    "sk_plan_colour_flows": [c_void_p, POINTER(c_int), POINTER(POINTER(c_int))],
    "sk_card_read_for_model": [POINTER(c_char_p), c_char_p, POINTER(c_void_p)],
    "sk_check_momenta": [c_void_p, c_void_p],
    "sk_put_on_shell": [c_void_p, c_void_p],
    "sk_rambo": [c_void_p, c_double, c_uint64, c_uint64, c_size_t, c_void_p, c_void_p],
    "sk_evaluate_job": [c_void_p, POINTER(Job)],
    "sk_collision_create": [c_char_p, POINTER(c_char_p), POINTER(c_void_p)],
    "sk_script_read": [c_char_p, POINTER(c_char_p), POINTER(c_void_p)],
    "sk_script_check": [c_void_p, c_int, WARNING, c_void_p],
    "sk_xsec": [c_void_p, POINTER(XsecJob)],
    "sk_generate": [c_void_p, POINTER(GenerateJob)],
    "sk_integrand_create": [c_void_p, POINTER(IntegrandJob), POINTER(c_void_p)],
    "sk_integrand_map": [c_void_p, POINTER(MapJob)],
    "sk_flavour_sum": [c_void_p, POINTER(SumJob)],
    "sk_sample_create": [c_void_p, POINTER(GenerateJob), POINTER(c_void_p)],
    "sk_sample_next": [c_void_p, POINTER(BlockJob)],
    "sk_pdf_open": [c_char_p, POINTER(c_void_p)],
    "sk_pdf_xf": [c_void_p, c_int, c_size_t, c_void_p, c_void_p, c_void_p],
    "sk_pdf_alpha_s": [c_void_p, c_size_t, c_void_p, c_void_p],
    "sk_reweight": [c_char_p, c_char_p, POINTER(c_char_p), POINTER(ReweightJob)],
    "sk_pack": [c_void_p, POINTER(PackJob)],
    "sk_merge": [POINTER(c_char_p), c_char_p, POINTER(MergeJob)],
    "sk_width": [c_char_p, POINTER(c_char_p), POINTER(WidthJob)],
}

# The result, and then the arguments.
INFALLIBLE: dict[str, list[Any]] = {
    "sk_version": [c_char_p],
    "sk_plan_destroy": [None, c_void_p],
    "sk_plan_describe": [POINTER(PlanInfo), c_void_p],
    "sk_plan_mass": [c_double, c_void_p, c_int],
    "sk_plan_parameter": [c_bool, c_void_p, c_int, POINTER(c_char_p), POINTER(c_double)],
    "sk_plan_warning": [c_char_p, c_void_p, c_int],
    "sk_script_get": [POINTER(ScriptRun), c_void_p, c_int],
    "sk_script_warning": [c_char_p, c_void_p, c_int],
    "sk_script_destroy": [None, c_void_p],
    "sk_card_destroy": [None, c_void_p],
    "sk_collision_warning": [c_char_p, c_void_p, c_int],
    "sk_collision_uncertainty": [POINTER(UncertaintyInfo), c_void_p, c_int],
    "sk_collision_process": [POINTER(ProcessInfo), c_void_p, c_int],
    "sk_collision_destroy": [None, c_void_p],
    "sk_integrand_describe": [POINTER(IntegrandInfo), c_void_p],
    "sk_integrand_destroy": [None, c_void_p],
    "sk_sample_describe": [POINTER(SampleInfo), c_void_p],
    "sk_sample_destroy": [None, c_void_p],
    "sk_pdf_describe": [POINTER(PdfInfo), c_void_p],
    "sk_pdf_destroy": [None, c_void_p],
}


def load() -> ctypes.CDLL:
    path = os.environ.get("SIGMAKIN_LIBRARY") or str(Path(__file__).with_name("libsigmakin.so"))
    try:
        loaded = ctypes.CDLL(path)
    except OSError as failure:
        raise ImportError(
            f"{failure}; install sigmakin with pip, or give libsigmakin.so in SIGMAKIN_LIBRARY"
        ) from None
    for name, arguments in FALLIBLE.items():
        getattr(loaded, name).argtypes = [*arguments, c_char_p]
    for name, (result, *arguments) in INFALLIBLE.items():
        getattr(loaded, name).restype = result
        getattr(loaded, name).argtypes = arguments
    return loaded


library = load()


def call(function: Any, *arguments: object) -> None:
    """Calls a function that takes an sk_error last, and raises its failure."""
    error = ctypes.create_string_buffer(MESSAGE_BYTES)
    status = function(*arguments, error)
    if status:
        raise Error(error.value.decode(errors="replace"), Status(status))


def encode(text: str | bytes | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r} holds a null character")
    return encoded


def encode_all(texts: Iterable[str | bytes | os.PathLike[str]]) -> ctypes.Array[c_char_p]:
    """A list of strings that NULL ends, as the library takes its options."""
    encoded = [encode(text) for text in texts]
    return (c_char_p * (len(encoded) + 1))(*encoded)
