#!/usr/bin/env python3
"""Draw a roofline from saved profiles, or a sweep from its CSV file."""

from __future__ import annotations

import argparse
import csv
import importlib.util
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from profiles import FIGURES, Kernel, Profile, ProfileError, load
from workload import run_command

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MARKERS = "osD^vP*X"
SWEEP_PANELS = (("registers",), ("spill_bytes",), ("occupancy", "fp64_pipe", "load_store_data"))


def require_matplotlib() -> None:
    if importlib.util.find_spec("matplotlib") is None:
        raise ProfileError("drawing needs matplotlib: install it, or give --no-plot")


def new_figure(height: float) -> Figure:
    require_matplotlib()
    from matplotlib.figure import Figure

    return Figure(figsize=(8, height), dpi=110, constrained_layout=True)


def save(figure: Figure, path: Path) -> None:
    try:
        figure.savefig(path)
    except ValueError as error:  # an ending that names no format
        raise ProfileError(f"cannot write {path}: {error}") from None


def draw_roofs(
    axes: Axes, kernels: Sequence[tuple[str, Kernel]], left: float, right: float
) -> None:
    """One roof for each device and precision, at the highest clocks that a kernel saw."""
    roofs: dict[tuple[str, str], tuple[float, float]] = {}
    for device, kernel in kernels:
        if "peak_gflops" in kernel.figures:
            roof = kernel.figures["peak_gflops"], kernel.figures["peak_gbytes_per_second"]
            roofs[device, kernel.precision] = max(roof, roofs.get((device, kernel.precision), roof))
    for index, ((_, precision), (peak, bandwidth)) in enumerate(roofs.items()):
        intensities = sorted([left, peak / bandwidth, right])
        axes.plot(
            intensities,
            [min(peak, bandwidth * x) / 1e3 for x in intensities],
            color="0.25",
            linestyle=("-", "--", ":")[index % 3],
            label=f"peak: {peak / 1e3:.1f} TFLOP/s in {precision}, {bandwidth / 1e3:.2f} TB/s",
        )


def roofline(profiles: Sequence[Profile], path: Path, labels: Sequence[str] = ()) -> None:
    """Of one profile every kernel, and of several their matrix elements."""
    if len(profiles) == 1:
        points = [(kernel.name, profiles[0].device, kernel) for kernel in profiles[0].kernels]
        title = f"{' '.join([profiles[0].process, *profiles[0].flags])} on {profiles[0].device}"
    else:
        names = labels or [" ".join([p.process, *p.flags]) for p in profiles]
        points = [(name, p.device, p.matrix_element()) for name, p in zip(names, profiles)]
        title = "Matrix elements on " + " and ".join(dict.fromkeys(p.device for p in profiles))
    points = [point for point in points if point[2].figures.get("intensity")]
    if not points:
        raise ProfileError("no kernel has counts of both arithmetic and memory traffic to draw")

    figure = new_figure(5)
    axes = figure.add_subplot(xscale="log", yscale="log", title=title)
    intensities = [kernel.figures["intensity"] for _, _, kernel in points]
    left, right = min(*intensities, 2) / 3, max(*intensities, 30) * 3
    draw_roofs(axes, [(device, kernel) for _, device, kernel in points], left, right)
    for index, (name, _, kernel) in enumerate(points):
        x, y = kernel.figures["intensity"], kernel.figures["gflops"] / 1e3
        label = f"{name}: {y:#.3g} TFLOP/s"
        axes.plot(x, y, MARKERS[index % len(MARKERS)], markersize=8, label=label)
    axes.set(xlim=(left, right), xlabel="FLOP a byte of DRAM traffic", ylabel="TFLOP/s")
    low, high = axes.get_ylim()
    ticks = [digit * 10.0**power for power in range(-4, 4) for digit in (1, 2, 5)]
    axes.set_yticks([y for y in ticks if low <= y <= high * 1.5])
    axes.yaxis.set_major_formatter("{x:g}")
    axes.tick_params(which="minor", labelleft=False)
    axes.grid(which="both", color="0.9")
    axes.legend(loc="lower right")
    save(figure, path)


def sweep(table: Path, path: Path) -> None:
    """The first column holds the values. Whole numbers get a true scale, and the rest a place."""
    with table.open(newline="", errors="replace") as file:
        rows = list(csv.DictReader(file))
    if not rows or "slowest" not in rows[0]:
        raise ProfileError(f"{table} is not a CSV file that sweep.py wrote")
    name = next(iter(rows[0]))
    numeric = all(row[name].isdecimal() for row in rows)
    if numeric:
        rows.sort(key=lambda row: int(row[name]))
    places = [int(row[name]) if numeric else index for index, row in enumerate(rows)]

    def column(key: str) -> list[float]:
        return [float(row[key] or "nan") for row in rows]

    labels = {key: label for key, label, _ in FIGURES}
    panels = [keys for keys in SWEEP_PANELS if keys[0] in rows[0]]
    figure = new_figure(3.6 + 1.6 * len(panels))
    cells = figure.add_gridspec(1 + len(panels), height_ratios=[2] + [1] * len(panels))
    top = figure.add_subplot(cells[0], ylabel="Events/s (median and range)")
    rates, slowest, fastest = map(column, ("events_per_second", "slowest", "fastest"))
    top.plot(places, rates, "o-")
    top.vlines(places, slowest, fastest)
    if max(rates) > 30 * min(rates):
        top.set_yscale("log")
    for index, keys in enumerate(panels, 1):
        axes = figure.add_subplot(cells[index], ylabel=labels[keys[0]] if len(keys) == 1 else "%")
        for key, marker in zip(keys, MARKERS):
            axes.plot(places, column(key), marker + "-", label=labels[key].removesuffix(" (%)"))
        if len(keys) > 1:
            axes.legend(loc="upper left", bbox_to_anchor=(0, -0.42), ncol=3, frameon=False)
    for axes in figure.axes:
        axes.set_xticks(places, [row[name] for row in rows])
        axes.grid(color="0.9")
        if axes.get_yscale() == "linear":
            axes.set_ylim(0, axes.get_ylim()[1] * 1.05)
    figure.axes[-1].set_xlabel(name)
    fixed = [rows[0][key] for key in ("process", "device") if len({r[key] for r in rows}) == 1]
    top.set_title(" on ".join(fixed) + f"\n{rows[0].get('flags', '')}".rstrip())
    save(figure, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path, help="profiles (.json), or one .csv file")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, help="a .png, .svg or .pdf file"
    )
    args = parser.parse_args()
    if len(args.inputs) == 1 and args.inputs[0].suffix == ".csv":
        sweep(args.inputs[0], args.output)
    else:
        roofline([load(path) for path in args.inputs], args.output)


if __name__ == "__main__":
    run_command(main)
