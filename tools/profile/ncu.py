"""Runs Nsight Compute, and turns its counters into a profile."""

from __future__ import annotations

import argparse
import csv
import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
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
from workload import ROOT, Workload, output, run

WARP = 32
ARITHMETIC = {"double": ("dadd", "dmul", "dfma"), "float": ("fadd", "fmul", "ffma")}

METRICS = {
    "nanoseconds": "gpu__time_duration.sum",
    "block_threads": "launch__block_size",
    "registers": "launch__registers_per_thread",
    "static_shared": "launch__shared_mem_per_block_static",
    "dynamic_shared": "launch__shared_mem_per_block_dynamic",
    "local_loads": "smsp__inst_executed_op_local_ld.sum",
    "local_stores": "smsp__inst_executed_op_local_st.sum",
    "occupancy": "sm__warps_active.avg.pct_of_peak_sustained_active",
    "occupancy_limit": "sm__maximum_warps_per_active_cycle_pct",
    "fp64_pipe": "sm__pipe_fp64_cycles_active.avg.pct_of_peak_sustained_active",
    "fp32_pipe": "sm__pipe_fma_cycles_active.avg.pct_of_peak_sustained_active",
    "load_store_pipe": "sm__inst_executed_pipe_lsu.avg.pct_of_peak_sustained_active",
    "load_store_data": "l1tex__data_pipe_lsu_wavefronts.avg.pct_of_peak_sustained_elapsed",
    "conflicts": "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum",
    "shared_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum",
    "sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "requests": "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "branches": "smsp__sass_branch_targets.sum",
    "uniform_branches": "smsp__sass_branch_targets_threads_uniform.sum",
    "lanes": "smsp__thread_inst_executed_per_inst_executed.ratio",
    "dram_bytes": "dram__bytes.sum",
    "dram_bytes_a_cycle": "dram__bytes.sum.peak_sustained",
    "dram_hertz": "dram__cycles_elapsed.avg.per_second",
    "hertz": "sm__cycles_elapsed.avg.per_second",
    "dfma_a_cycle": "sm__sass_thread_inst_executed_op_dfma_pred_on.sum.peak_sustained",
    "ffma_a_cycle": "sm__sass_thread_inst_executed_op_ffma_pred_on.sum.peak_sustained",
    **{
        name: f"smsp__sass_thread_inst_executed_op_{name}_pred_on.sum"
        for names in ARITHMETIC.values()
        for name in names
    },
}
# The reasons differ between GPU generations, so they come from a section, which knows them.
STALL = r"smsp__average_warps_issue_stalled_(.*)_per_issue_active\.ratio"

# What ncu prints, and what to do about it. One of its messages names two causes.
ADVICE = {
    "ERR_NVGPUCTRPERM": (
        "this user may not read the GPU's performance counters (ERR_NVGPUCTRPERM). Run as root "
        "(in a container, with --cap-add=SYS_ADMIN), or have 'options nvidia "
        "NVreg_RestrictProfilingToAdminUsers=0' put in a file under /etc/modprobe.d and reboot"
    ),
    "driver resource was unavailable": (
        "another program holds the GPU's counters: stop it, or run 'dcgmi profile --pause'"
    ),
    "lock GPU clock": "ncu may not set the GPU's clocks: give --clock-control none",
}


@dataclass(frozen=True)
class Launch:
    kernel: str
    device: str
    counters: dict[str, float]
    stalls: dict[str, float]  # warps that wait, for each that issues


def number(row: Mapping[str, str], metric: str) -> float:
    try:
        return float(row[metric].replace(",", ""))
    except (KeyError, ValueError, AttributeError):
        raise ProfileError(f"ncu gave no value of {metric} for {row['Kernel Name']}") from None


def parse(text: str) -> list[Launch]:
    """The first launch of each kernel, from `ncu --csv --page raw --print-units base`."""
    launches: dict[str, Launch] = {}
    for row in csv.DictReader(line for line in text.splitlines() if line.startswith('"')):
        name = row.get("Kernel Name")
        if not name or name in launches:  # the row of units has no name
            continue
        reasons = (re.fullmatch(STALL, metric) for metric in row)
        launches[name] = Launch(
            name,
            row["device__attribute_display_name"],
            {key: number(row, metric) for key, metric in METRICS.items()},
            {reason[1]: number(row, reason[0]) for reason in reasons if reason},
        )
    if not launches:
        raise ProfileError("ncu's report holds no kernel")
    return list(launches.values())


def summarise(launch: Launch, events: int, facts: Mapping[str, Any]) -> Kernel:
    """`facts` are explain's. The other kernels compute in double whatever the precision."""
    c = launch.counters
    own = facts if launch.kernel == MATRIX_ELEMENT else {}
    precision = arithmetic_of(own.get("precision", "double"))
    if own:  # a very large batch takes several launches
        events = min(events, LAUNCH_GROUPS * own["block_events"])
    add, multiply, fused = ARITHMETIC[precision]
    instructions = c[add] + c[multiply] + c[fused]
    flops = instructions + c[fused]
    bits = "fp64" if precision == "double" else "fp32"
    as_counted = ("block_threads", "registers", "occupancy", "occupancy_limit", "fp64_pipe")
    figures = {
        **{key: c[key] for key in (*as_counted, f"{bits}_pipe")},
        "microseconds": c["nanoseconds"] / 1e3,
        "events_per_second": quotient(events, c["nanoseconds"], 1e9),
        "spill_bytes": own.get("spill_bytes"),
        "local_accesses": WARP * (c["local_loads"] + c["local_stores"]) / events,
        "shared_bytes": c["static_shared"] + c["dynamic_shared"],
        "load_store_pipe": c["load_store_pipe"],
        "load_store_data": c["load_store_data"],
        "sectors_per_request": quotient(c["sectors"], c["requests"]),
        "branch_uniformity": quotient(c["uniform_branches"], c["branches"], 100),
        "active_lanes": 100 * c["lanes"] / WARP,
        "operations": own.get("operations"),
        f"{bits}_instructions": instructions / events,
        "instructions_per_operation": quotient(instructions / events, own.get("operations")),
        "gflops": quotient(flops, c["nanoseconds"]),
        "peak_gflops": 2 * c[f"{fused}_a_cycle"] * c["hertz"] / 1e9,
        "gbytes_per_second": quotient(c["dram_bytes"], c["nanoseconds"]),
        "peak_gbytes_per_second": c["dram_bytes_a_cycle"] * c["dram_hertz"] / 1e9,
        "intensity": quotient(flops, c["dram_bytes"]),
    }
    if figures["shared_bytes"]:  # a launch itself makes a few accesses
        figures["bank_conflicts"] = quotient(c["conflicts"], c["shared_wavefronts"], 100)
    # "selected" is the warp that issues: part of the total, but no stall.
    total = sum(launch.stalls.values())
    stalls = {r: 100 * n / total for r, n in launch.stalls.items() if n and r != "selected"}
    return Kernel(launch.kernel, precision, measured(figures), stalls)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ncu", metavar="PROGRAM", help="Nsight Compute's command line program")
    parser.add_argument(
        "--clock-control",
        choices=("none", "base"),
        default="none",
        help="base locks the clocks, which not every machine allows (default: none)",
    )


def find(named: str | None) -> str:
    toolkit = Path(os.environ.get("CUDA_HOME") or "/usr/local/cuda") / "bin"
    found = shutil.which(named) if named else shutil.which("ncu") or shutil.which(toolkit / "ncu")
    if not found:
        where = f"'{named}'" if named else f"ncu on the PATH or in {toolkit}"
        raise ProfileError(
            f"cannot find {where}: install Nsight Compute, which comes with the CUDA toolkit and "
            "as conda-forge's nsight-compute, or give its path with --ncu"
        )
    return found


def collect(ncu: str, workload: Workload, report: Path, options: list[str]) -> Profile:
    """Writes `report`, with the sources in it, and the process's source beside it."""
    folder = report.absolute().parent
    if "," in f"{folder}{ROOT}":
        raise ProfileError("ncu cannot look for sources in a folder with a comma in its path")
    (folder / f"{workload.stem}.cu").write_text(workload.sigmakin("emit"))
    workload.report(iterations=1)  # check.exe explains a missing GPU or a bad flag better than ncu
    done = run(
        [
            *(
                ncu,
                "--metrics",
                ",".join(METRICS.values()),
                "--section",
                "WarpStateStats",
                *options,
            ),
            *("--import-source", "yes", "--source-folders", f"{folder},{ROOT / 'src'}"),
            *("--force-overwrite", "--export", str(report.absolute()).replace("%", "%%")),
            *workload.command(iterations=1),
        ]
    )
    lines = (done.stdout + done.stderr).splitlines()
    errors = "\n".join(dict.fromkeys(line for line in lines if line.startswith("==ERROR==")))
    if done.returncode != 0 or errors:
        advice = [text for words, text in ADVICE.items() if words in errors]
        said = errors or done.stderr.strip() or f"exit status {done.returncode}"
        raise ProfileError("; or ".join(advice) or f"ncu failed:\n{said}")
    text = output(
        [ncu, "--import", report.absolute(), "--csv", "--page", "raw", "--print-units", "base"]
    )
    launches = parse(text)
    return Profile(
        "Nsight Compute",
        launches[0].device,
        workload.facts["process"],
        list(workload.flags),
        workload.events,
        [summarise(launch, workload.events, workload.facts) for launch in launches],
    )
