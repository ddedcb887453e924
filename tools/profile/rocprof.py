#!/usr/bin/env python3
"""Run rocprofv3 on a process, print each kernel's figures and draw the roofline.

The counters are those of AMD's CDNA cards, such as gfx90a. No AMD card has run this."""

from __future__ import annotations

import csv
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from profiles import (
    LAUNCH_GROUPS,
    MATRIX_ELEMENT,
    Kernel,
    Profile,
    ProfileError,
    arithmetic_of,
    measured,
    quotient,
)
from survey import survey, survey_parser
from workload import Workload, device_name, positive, run, run_command

ARITHMETIC = ("ADD", "MUL", "FMA")

# A line is one run of the program, as the card has few counters of each kind.
PASSES = (
    [f"SQ_INSTS_VALU_{name}_F{bits}" for bits in (64, 32) for name in ARITHMETIC],
    ["VALUBusy", "VALUUtilization", "OccupancyPercent"],
    ["LDSBankConflict", "ALUStalledByLDS", "MemUnitBusy", "MemUnitStalled"],
    ["FETCH_SIZE"],
    ["WRITE_SIZE"],
)
STALLS = {"lds": "ALUStalledByLDS", "memory_unit": "MemUnitStalled"}
RESOURCES = ("Grid_Size", "Workgroup_Size", "LDS_Block_Size", "Scratch_Size")
REGISTERS = ("VGPR_Count", "Accum_VGPR_Count", "SGPR_Count")


def parse(tables: Iterable[str]) -> dict[str, dict[str, float]]:
    """The counters of each kernel's first dispatch, from each pass's counter_collection.csv."""
    kernels: dict[str, dict[str, float]] = {}
    for text in tables:
        first: dict[str, str] = {}
        try:
            rows = sorted(csv.DictReader(text.splitlines()), key=lambda r: int(r["Dispatch_Id"]))
            for row in rows:
                name = row["Kernel_Name"].removesuffix(".kd")
                if first.setdefault(name, row["Dispatch_Id"]) != row["Dispatch_Id"]:
                    continue
                counters = kernels.setdefault(name, {})
                counters.update({key: float(row[key]) for key in (*RESOURCES, *REGISTERS)})
                counters[row["Counter_Name"]] = float(row["Counter_Value"])
                duration = int(row["End_Timestamp"]) - int(row["Start_Timestamp"])
                counters["nanoseconds"] = min(duration, counters.get("nanoseconds", duration))
        except KeyError as column:
            raise ProfileError(f"rocprofv3 wrote no column {column}: use a later ROCm") from None
        except (ValueError, TypeError):
            raise ProfileError("rocprofv3 wrote a row that is cut short or not numeric") from None
    ours = {name: counters for name, counters in kernels.items() if name.startswith("sigmakin_")}
    if MATRIX_ELEMENT not in ours:
        raise ProfileError(f"rocprofv3 recorded no {MATRIX_ELEMENT}")
    return ours


def summarise(name: str, c: Mapping[str, float], events: int, facts: Mapping[str, Any]) -> Kernel:
    """A counter that the card lacks leaves its figures out."""
    own = facts if name == MATRIX_ELEMENT else {}
    precision = arithmetic_of(own.get("precision", "double"))
    if own:  # a very large batch takes several dispatches
        events = min(events, LAUNCH_GROUPS * own["block_events"])
    bits = 64 if precision == "double" else 32
    counts = [c.get(f"SQ_INSTS_VALU_{kind}_F{bits}") for kind in ARITHMETIC]
    add, multiply, fused = counts
    instructions = flops = traffic = None
    if add is not None and multiply is not None and fused is not None:
        # These count wavefronts, so idle lanes count too.
        instructions = facts["warp_threads"] * (add + multiply + fused) / events
        flops = facts["warp_threads"] * (add + multiply + 2 * fused)
    if "FETCH_SIZE" in c and "WRITE_SIZE" in c:
        traffic = 1024 * (c["FETCH_SIZE"] + c["WRITE_SIZE"])
    figures = {
        "microseconds": c["nanoseconds"] / 1e3,
        "events_per_second": quotient(events, c["nanoseconds"], 1e9),
        "block_threads": c["Workgroup_Size"],
        "registers": c["VGPR_Count"] + c["Accum_VGPR_Count"],
        "scalar_registers": c["SGPR_Count"],
        "spill_bytes": own.get("spill_bytes"),
        "scratch_bytes": c["Scratch_Size"],
        "shared_bytes": c["LDS_Block_Size"],
        "occupancy": c.get("OccupancyPercent"),
        "vector_pipe": c.get("VALUBusy"),
        "memory_unit": c.get("MemUnitBusy"),
        "bank_conflicts": c.get("LDSBankConflict"),
        "active_lanes": c.get("VALUUtilization"),
        "operations": own.get("operations"),
        f"fp{bits}_instructions": instructions,
        "instructions_per_operation": quotient(instructions, own.get("operations")),
        "gflops": quotient(flops, c["nanoseconds"]),
        "gbytes_per_second": quotient(traffic, c["nanoseconds"]),
        "intensity": quotient(flops, traffic),
    }
    stalls = {reason: c[counter] for reason, counter in STALLS.items() if counter in c}
    return Kernel(name, precision, measured(figures), stalls)


def find(named: str | None) -> str:
    rocm = Path(os.environ.get("ROCM_PATH") or "/opt/rocm") / "bin"
    for candidate in [named] if named else ["rocprofv3", str(rocm / "rocprofv3")]:
        if found := shutil.which(candidate):
            return found
    where = f"'{named}'" if named else f"rocprofv3 on the PATH or in {rocm}"
    raise ProfileError(
        f"cannot find {where}: install ROCm's rocprofiler-sdk, or give its path with --rocprof"
    )


def collect(rocprof: str, workload: Workload, folder: Path) -> Profile:
    device = device_name(workload.report(iterations=1))
    (folder / f"{workload.stem}.cu").write_text(workload.sigmakin("emit"))
    with tempfile.TemporaryDirectory() as scratch:
        counters = Path(scratch, "counters.txt")
        counters.write_text("".join(f"pmc: {' '.join(names)}\n" for names in PASSES))
        options = [
            "--input",
            str(counters),
            "--output-format",
            "csv",
            "--output-directory",
            scratch,
        ]
        done = run([rocprof, *options, "--", *workload.command(iterations=1)])
        if done.returncode != 0:
            raise ProfileError(
                f"rocprofv3 failed:\n{done.stderr.strip()}\nIt needs /dev/kfd (the groups "
                "render and video), and a card with these counters: see rocprofv3 --list-avail"
            )
        files = sorted(Path(scratch).rglob("*counter_collection.csv"))
        kernels = parse(file.read_text() for file in files)
    events, facts = workload.events, workload.facts
    summaries = [summarise(name, counters, events, facts) for name, counters in kernels.items()]
    return Profile("rocprofv3", device, facts["process"], list(workload.flags), events, summaries)


def main() -> None:
    parser = survey_parser(__doc__)
    parser.add_argument("--rocprof", metavar="PROGRAM", help="ROCm's rocprofv3")
    parser.add_argument(
        "--peaks",
        nargs=2,
        type=positive,
        metavar=("GFLOPS", "GBPS"),
        help="the card's peak GFLOP/s and GB/s, which rocprofv3 does not tell: draws the roof",
    )
    args, flags = parser.parse_known_args()
    program = find(args.rocprof)

    def collect_with_peaks(workload: Workload) -> Profile:
        profile = collect(program, workload, args.output)
        if args.peaks:
            peaks = zip(("peak_gflops", "peak_gbytes_per_second"), args.peaks)
            profile.matrix_element().figures.update(peaks)
        return profile

    survey(args, "hip", flags, collect_with_peaks)


if __name__ == "__main__":
    run_command(main)
