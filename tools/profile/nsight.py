#!/usr/bin/env python3
"""Run Nsight Compute on a process, print each kernel's figures and draw the roofline."""

from __future__ import annotations

import ncu
from profiles import Profile
from survey import survey, survey_parser
from workload import Workload, run_command


def main() -> None:
    parser = survey_parser(__doc__)
    ncu.add_arguments(parser)
    parser.add_argument(
        "--full", action="store_true", help="put every section in the report, for ncu-ui"
    )
    args, flags = parser.parse_known_args()
    program = ncu.find(args.ncu)
    sections = ["--set", "full"] if args.full else ["--section", "SourceCounters"]
    options = ["--clock-control", args.clock_control, *sections]

    def collect(workload: Workload) -> Profile:
        return ncu.collect(program, workload, args.output / f"{workload.stem}.ncu-rep", options)

    survey(args, "cuda", flags, collect)


if __name__ == "__main__":
    run_command(main)
