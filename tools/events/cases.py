"""The collisions that sigmakin and MadEvent both generate."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

SQRTS = 13000
SCALE = 91.188
# MadEvent takes alpha_s from its built-in parton densities, whatever the card says.
ALPHA_S = 0.130


@dataclass(frozen=True)
class Case:
    process: str
    cuts: dict[str, float]
    has_several_flows: bool = True

    def flags(self, grid: Path) -> list[str]:
        """For sigmakin xsec and generate, with the grid file of MadGraph's nn23lo1."""
        flags = ["--process", self.process, "--sqrts", str(SQRTS), "--pdf", str(grid)]
        flags += ["--scale", str(SCALE), "--alphas", str(ALPHA_S)]
        return flags + cut_flags(self.cuts)


def cut_flags(cuts: dict[str, float]) -> list[str]:
    return [word for name, value in cuts.items() for word in ("--cut", f"{name}={value}")]


JETS = {"ptj": 20.0, "etaj": 5.0}
LEPTONS = {"ptl": 10.0, "etal": 2.5, "drll": 0.4, "drjl": 0.4, "mmll": 40.0}
CASES = {
    "ttj": Case("p p > t t~ j", JETS),
    "eej": Case("p p > e+ e- j", {**JETS, **LEPTONS}, has_several_flows=False),
    "ttjj": Case("p p > t t~ j j", {**JETS, "drjj": 0.4}),
}
