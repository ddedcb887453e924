"""A profile: the figures of each kernel of one run, as a file and as a table."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

LAUNCH_GROUPS = 1 << 21  # of a block's events, in one launch; a staged block takes many in turn
MATRIX_ELEMENT = "sigmakin_kernel"
TOP_STALLS = 3

# Key, label and format, in the order of printing. A profiler fills those that it can measure.
FIGURES = (
    ("microseconds", "Time (us)", ",.1f"),
    ("events_per_second", "Events/s", ".3g"),
    ("block_threads", "Threads a block", ".0f"),
    ("registers", "Registers a thread", ".0f"),
    ("scalar_registers", "Scalar registers", ".0f"),
    ("spill_bytes", "Spill bytes a thread", ",.0f"),
    ("scratch_bytes", "Scratch bytes a thread", ",.0f"),
    ("local_accesses", "Local loads+stores an event", ",.0f"),
    ("shared_bytes", "Shared bytes a block", ",.0f"),
    ("occupancy", "Occupancy (%)", ".1f"),
    ("occupancy_limit", "Occupancy limit (%)", ".1f"),
    ("fp64_pipe", "FP64 pipe (%)", ".1f"),
    ("fp32_pipe", "FP32 (FMA) pipe (%)", ".1f"),
    ("vector_pipe", "Vector ALU busy (%)", ".1f"),
    ("load_store_pipe", "Load/store pipe (%)", ".1f"),
    ("load_store_data", "Load/store data path (%)", ".1f"),
    ("memory_unit", "Memory unit busy (%)", ".1f"),
    ("bank_conflicts", "Bank conflicts (%)", ".1f"),
    ("sectors_per_request", "Sectors a load request", ".2f"),
    ("branch_uniformity", "Uniform branches (%)", ".1f"),
    ("active_lanes", "Active lanes (%)", ".1f"),
    ("operations", "explain's operations an event", ",.0f"),
    ("fp64_instructions", "FP64 instructions an event", ",.0f"),
    ("fp32_instructions", "FP32 instructions an event", ",.0f"),
    ("instructions_per_operation", "Instructions an operation", ".3f"),
    ("gflops", "GFLOP/s", ",.0f"),
    ("peak_gflops", "Peak GFLOP/s", ",.0f"),
    ("gbytes_per_second", "DRAM GB/s", ",.1f"),
    ("peak_gbytes_per_second", "Peak DRAM GB/s", ",.0f"),
    ("intensity", "FLOP a DRAM byte", ",.2f"),
)


class ProfileError(Exception):
    """Something that the user can mend; the message says how."""


def arithmetic_of(precision: str) -> str:
    """The type of a precision's currents, which are most of its work."""
    return "float" if precision.startswith("float") else "double"


@dataclass(frozen=True)
class Kernel:
    name: str
    precision: str
    figures: dict[str, float]
    stalls: dict[str, float]  # per cent, by reason

    def top_stalls(self) -> list[str]:
        return sorted(self.stalls, key=lambda reason: -self.stalls[reason])[:TOP_STALLS]


@dataclass(frozen=True)
class Profile:
    profiler: str
    device: str
    process: str
    flags: list[str]
    events: int
    kernels: list[Kernel]

    def heading(self) -> str:
        what = " ".join([self.process, *self.flags])
        return f"{what}: {self.events:,} events on {self.device}, by {self.profiler}"

    def matrix_element(self) -> Kernel:
        for kernel in self.kernels:
            if kernel.name == MATRIX_ELEMENT:
                return kernel
        raise ProfileError(f"the profile of '{self.process}' has no {MATRIX_ELEMENT}")

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")


def load(path: Path) -> Profile:
    try:
        fields = json.loads(path.read_text())
        kernels = [Kernel(**kernel) for kernel in fields.pop("kernels")]
        numbers = [x for k in kernels for x in (*k.figures.values(), *k.stalls.values())]
        if not all(map(math.isfinite, numbers)):
            raise ValueError
        return Profile(**fields, kernels=kernels)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ProfileError(
            f"{path} is not a profile: give a .json file that nsight.py or rocprof.py wrote"
        ) from None


def quotient(numerator: float | None, denominator: float | None, scale: float = 1) -> float | None:
    """None where there is nothing to divide by, such as the conflicts of no access."""
    return scale * numerator / denominator if numerator is not None and denominator else None


def measured(figures: dict[str, float | None]) -> dict[str, float]:
    return {key: value for key, value in figures.items() if value is not None}


def cell(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)


def align(rows: Sequence[Sequence[str]]) -> str:
    """The first column to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = (
        [row[0].ljust(widths[0]), *(text.rjust(width) for text, width in zip(row[1:], widths[1:]))]
        for row in rows
    )
    return "\n".join("  ".join(line).rstrip() for line in lines)


def table(kernels: Sequence[Kernel], titles: Sequence[str]) -> str:
    rows = [["", *titles]]
    for key, label, style in FIGURES:
        if any(key in kernel.figures for kernel in kernels):
            rows.append([label, *(cell(kernel.figures.get(key), style) for kernel in kernels)])
    stalls = [[f"{reason} {k.stalls[reason]:.0f}" for reason in k.top_stalls()] for k in kernels]
    for rank in range(max(map(len, stalls))):
        rows.append([f"Stall {rank + 1} (%)", *(s[rank] if rank < len(s) else "-" for s in stalls)])
    return align(rows)
