"""The gate's exact half: what `sigmakin explain` counts, against the committed baseline."""

from __future__ import annotations

import json
import os
import platform
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from compare import BENCHMARKS, BenchError

TARGETS = {
    "avx2 double": ("cpu", "avx2", "double"),
    "avx512 double": ("cpu", "avx512", "double"),
    "sm_90 double": ("cuda", "sm_90", "double"),
    "sm_90 float": ("cuda", "sm_90", "float"),
}
PLANNED = ("operations", "workspace_bytes")
COMPILED = ("registers", "spill_bytes")  # these also depend on NVRTC's version
UPDATE = ".ci/run baseline"


@dataclass
class Counts:
    compiler: str = ""
    kernels: dict[str, dict[str, int]] = field(default_factory=dict)  # by "target: process"
    unchecked: dict[str, str] = field(default_factory=dict)  # the reason, by target


def explain(sigmakin: Path, target: str, process: str) -> dict[str, Any] | str:
    """The facts, or why this machine cannot have them."""
    backend, arch, precision = TARGETS[target]
    if backend == "cpu" and platform.machine() != "x86_64":
        return "this is not an x86-64 machine"
    flags = ["--backend", backend, "--arch", arch, "--precision", precision, "--process", process]
    command = [str(sigmakin), "explain", "--json", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        return dict(json.loads(done.stdout))
    if "cannot find libnvrtc" in done.stderr:
        return done.stderr.strip().removeprefix("sigmakin: ")
    raise BenchError(f"cannot count '{process}' for {target}: {done.stderr.strip()}")


def count(sigmakin: Path) -> Counts:
    cases = [(target, benchmark.process) for target in TARGETS for benchmark in BENCHMARKS]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        answers = list(pool.map(lambda case: explain(sigmakin, *case), cases))
    counts = Counts()
    for (target, process), facts in zip(cases, answers):
        if isinstance(facts, str):
            counts.unchecked[target] = facts
            continue
        counts.compiler = facts.get("compiler", counts.compiler)
        counts.kernels[f"{target}: {process}"] = {
            key: facts[key] for key in PLANNED + COMPILED if key in facts
        }
    return counts


def read_baseline(path: Path) -> dict[str, Any]:
    try:
        baseline = dict(json.loads(path.read_text()))
        numbers = [n for kernel in baseline["kernels"].values() for n in kernel.values()]
        if not isinstance(baseline["compiler"], str) or not all(type(n) is int for n in numbers):
            raise ValueError
    except (ValueError, TypeError, KeyError, AttributeError):
        raise BenchError(f"{path} is not a baseline: restore it, then run {UPDATE}") from None
    return baseline


def write_baseline(path: Path, counts: Counts) -> None:
    for target, reason in counts.unchecked.items():
        raise BenchError(f"the baseline would lack {target}: {reason}")
    accepted = read_baseline(path).get("accepted_slowdowns", []) if path.exists() else []
    # A line for each kernel, so that a diff names what moved.
    kernels = (f"    {json.dumps(name)}: {json.dumps(c)}" for name, c in counts.kernels.items())
    heading = json.dumps({"accepted_slowdowns": accepted, "compiler": counts.compiler}, indent=2)
    opening = heading.removesuffix("\n}") + ',\n  "kernels": {\n'
    path.write_text(opening + ",\n".join(kernels) + "\n  }\n}\n")


def check_none_is_lost(counts: Counts, baseline: dict[str, Any]) -> None:
    """A count that `sigmakin explain` stops printing would otherwise never rise again."""
    for name, kernel in baseline["kernels"].items():
        lost = sorted(kernel.keys() - counts.kernels.get(name, {}).keys())
        if lost and name.partition(":")[0] not in counts.unchecked:
            raise BenchError(f"the {lost[0]} of {name} are in the baseline, but were not counted")


def check(counts: Counts, baseline: dict[str, Any]) -> tuple[bool, list[str]]:
    """Prints what moved. Returns whether no count rose, and what could not be checked."""
    check_none_is_lost(counts, baseline)
    unchecked = [f"{target}: {reason}" for target, reason in counts.unchecked.items()]
    same_compiler = counts.compiler == baseline["compiler"]
    if not same_compiler:
        unchecked.append(
            f"registers and spills: the baseline's are from {baseline['compiler']}, "
            f"and this machine has {counts.compiler or 'no NVRTC'}"
        )
    equal = lower = higher = 0
    for name, kernel in counts.kernels.items():
        for key, now in kernel.items():
            if key in COMPILED and not same_compiler:
                continue
            before = baseline["kernels"].get(name, {}).get(key)
            if before is None:
                raise BenchError(f"the baseline lacks the {key} of {name}: run {UPDATE}")
            if now != before:
                print(f"{name}: {key} {'ROSE' if now > before else 'fell'} from {before} to {now}")
            equal, lower, higher = (
                equal + (now == before),
                lower + (now < before),
                higher + (now > before),
            )
    print(f"Counts: {equal} equal to the baseline, {lower} lower, {higher} higher.")
    if lower or higher:
        print(f"If that is meant, run {UPDATE} and commit the baseline with the change.")
    return not higher, unchecked
