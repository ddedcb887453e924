"""What nsight.py and rocprof.py share: profile each process, then print, save and draw."""

from __future__ import annotations

import argparse
from collections.abc import Callable

import plots
from profiles import Profile, table
from workload import BENCHMARK_PROCESSES, Workload, make_parser


def survey_parser(description: str | None) -> argparse.ArgumentParser:
    parser = make_parser(description, "perf/profile")
    parser.add_argument(
        "--process", action="append", help="may be repeated (default: the five benchmark processes)"
    )
    return parser


def survey(
    args: argparse.Namespace, backend: str, flags: list[str], collect: Callable[[Workload], Profile]
) -> None:
    if not args.no_plot:
        plots.require_matplotlib()
    args.output.mkdir(parents=True, exist_ok=True)
    profiles = []
    for process in args.process or BENCHMARK_PROCESSES:
        workload = Workload(args.programs, backend, process, tuple(flags), args.grid)
        profile = collect(workload)
        profiles.append(profile)
        profile.save(args.output / f"{workload.stem}.json")
        names = [kernel.name for kernel in profile.kernels]
        print(profile.heading(), table(profile.kernels, names), sep="\n\n", end="\n\n", flush=True)
        if not args.no_plot:
            plots.roofline([profile], args.output / f"{workload.stem}.png")
    if len(profiles) > 1:
        kernels = [profile.matrix_element() for profile in profiles]
        print("The matrix elements\n", table(kernels, [p.process for p in profiles]), "", sep="\n")
        if not args.no_plot:
            plots.roofline(profiles, args.output / "roofline.png")
    print(f"The files are in {args.output}.")
