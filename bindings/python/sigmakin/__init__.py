"""Squared matrix elements of tree-level processes, on CPUs and GPUs."""

from ._collision import (
    CollisionWarning,
    CrossSection,
    ProcessShare,
    Sample,
    Uncertainty,
    generate,
    xsec,
)
from ._farm import Merged, Pack, merge, pack
from ._integrand import Collision, EventBlock, Integrand, Points
from ._job import JobWarning, Run, run
from ._library import Error, Status, library
from ._pdf import Pdf
from ._plan import CardWarning, Details, Events, Info, Plan
from ._reweight import NewWeight, Reweighted, ReweightWarning, reweight
from ._width import Channel, Width, WidthWarning, width

__all__ = [
    "CardWarning",
    "Channel",
    "Collision",
    "CollisionWarning",
    "CrossSection",
    "Details",
    "Error",
    "EventBlock",
    "Events",
    "Info",
    "Integrand",
    "JobWarning",
    "Merged",
    "NewWeight",
    "Pack",
    "Pdf",
    "Plan",
    "Points",
    "ProcessShare",
    "ReweightWarning",
    "Reweighted",
    "Run",
    "Sample",
    "Status",
    "Uncertainty",
    "Width",
    "WidthWarning",
    "generate",
    "merge",
    "pack",
    "reweight",
    "run",
    "width",
    "xsec",
]
__version__: str = library.sk_version().decode()
