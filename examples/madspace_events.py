#!/usr/bin/env python3
"""Integrates g g > t t~ g g and writes events with madspace, the engine of MadGraph7.

The matrix element comes from a UMAMI library, and the channels from its description:

    pip install madspace
    sigmakin umami --process 'g g > t t~ g g' -o gg_ttxgg.so
    examples/madspace_events.py gg_ttxgg.so events.lhe

Other processes work too, if they fit into the fixed energy of 1 TeV. alpha_s is 0.118, and gluons
and light quarks must have pT > 50 GeV and delta R > 0.4.
"""

from __future__ import annotations

import argparse
import importlib
import json
import tempfile
from pathlib import Path
from typing import Any

ms: Any = importlib.import_module("madspace")

ENERGY, ALPHA_S = 1000.0, 0.118
JETS = [21, 1, 2, 3, 4, -1, -2, -3, -4]
# madspace takes alpha_s from an LHAPDF set's description, so this one makes it constant.
CONSTANT_COUPLING = f"""AlphaS_Type: ipol
AlphaS_Qs: [1.0, 10.0, 100.0, 1000.0, 10000.0]
AlphaS_Vals: {[ALPHA_S] * 5}
"""


def topology(process: Any, channel: Any) -> Any:
    lines = zip(channel["masses"], channel["widths"], channel["propagators"])
    masses = process["masses"]
    # A line with a leg's mass has only radiated, and so has no peak for the channel to follow.
    propagators = [
        ms.Propagator(m, 0 if m in masses else width, pdg_id=pdg) for m, width, pdg in lines
    ]
    return ms.Topology(ms.Diagram(masses[:2], masses[2:], propagators, channel["vertices"]))


def jet_cuts(codes: list[int]) -> Any:
    pt = ms.Observable(codes, ms.Observable.obs_pt, [JETS])
    distance = ms.Observable(codes, ms.Observable.obs_delta_r, [JETS])
    return ms.Cuts([ms.CutItem(pt, min=50.0), ms.CutItem(distance, min=0.4)])


def integrands(context: Any, library: Path, process: Any, folder: Path) -> list[Any]:
    """One for each diagram. madspace weighs each by that diagram's share, from the library."""
    codes = process["incoming"] + process["outgoing"]
    (folder / "coupling.info").write_text(CONSTANT_COUPLING)
    grid = ms.AlphaSGrid(str(folder / "coupling.info"))
    grid.initialize_globals(context)
    coupling, scale = ms.RunningCoupling(grid), ms.EnergyScale(len(codes), 91.188)
    matrix_element = ms.MatrixElement(
        context.load_matrix_element(str(library.absolute()), ""),
        ms.Integrand.matrix_element_inputs,
        ms.Integrand.matrix_element_outputs,
        sample_random_inputs=True,
    )
    cross_section = ms.DifferentialCrossSection(
        matrix_element, ENERGY, None, ms.CachedScale(), pid_options=[codes[:2]]
    )
    found = []
    for number, channel in enumerate(process["channels"]):
        mapping = ms.PhaseSpaceMapping(
            topology(process, channel), ENERGY, leptonic=True, cuts=jet_cuts(codes)
        )
        vegas = ms.VegasMapping(mapping.random_dim(), 32, prefix=f"channel{number}")
        vegas.initialize_globals(context)
        found.append(
            ms.Integrand(
                mapping,
                [cross_section],
                vegas,
                pid_options=[codes[:2]],
                running_coupling=coupling,
                energy_scale=scale,
                channel_indices=[number],
                flavor_remap=[0],
                flavor_factors=[1.0],
                flavor_mirror=[False],
            )
        )
    return found


def completer(process: Any) -> Any:
    """Turns the indices that the library has drawn into helicities, colours and resonances."""
    diagrams = [channel["diagrams"][0] for channel in process["channels"]]
    subprocess = ms.SubprocArgs(
        topologies=[topology(process, channel) for channel in process["channels"]],
        permutations=[[diagram["permutation"]] for diagram in diagrams],
        diagram_indices=[[diagram["diagram"]] for diagram in diagrams],
        diagram_color_indices=[[diagram["active_colors"]] for diagram in diagrams],
        color_flows=process["color_flows"],
        pdg_color_types={int(pdg): kind for pdg, kind in process["pdg_color_types"].items()},
        helicities=process["helicities"],
        pdg_ids=[[process["incoming"] + process["outgoing"]]],
    )
    return ms.LHECompleter([subprocess], 15.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--events", type=int, default=1000)
    parser.add_argument("--cuda", action="store_true", help="for a library of --backend cuda")
    args = parser.parse_args()
    process = json.loads(args.library.with_suffix(".json").read_text())
    if sum(process["masses"][2:]) >= ENERGY:
        parser.error(f"the process needs more than {ENERGY} GeV")
    context = ms.Context(ms.cuda_device() if args.cuda else ms.cpu_device())
    config = ms.GeneratorConfig()
    config.target_count = args.events
    config.verbosity = "silent"
    with tempfile.TemporaryDirectory() as work:
        channels = [
            ms.ChannelEventGenerator(
                [context], own, f"{work}/{k}.npy", f"{work}/{k}w.npy", config, 0, str(k), None
            )
            for k, own in enumerate(integrands(context, args.library, process, Path(work)))
        ]
        generator = ms.EventGenerator([context], channels, 1, config=config)
        generator.survey()
        generator.generate()
        status = generator.status()
        total = ms.LHEProcess(status.mean, status.error, status.mean, 1)
        beams = (*process["incoming"], ENERGY / 2, ENERGY / 2)
        meta = ms.LHEMeta(*beams, weight_mode=3, processes=[total])
        generator.combine_to_lhe(str(args.output), completer(process), meta)
    print(f"{status.mean:.6g} +- {status.error:.2g} pb")


if __name__ == "__main__":
    main()
