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
from ._library import Error, Status, library
from ._plan import CardWarning, Details, Events, Info, Plan
from ._reweight import NewWeight, Reweighted, ReweightWarning, reweight
from ._width import Channel, Width, WidthWarning, width

__all__ = [
    "CardWarning",
    "Channel",
    "CollisionWarning",
    "CrossSection",
    "Details",
    "Error",
    "Events",
    "Info",
    "NewWeight",
    "Plan",
    "ProcessShare",
    "ReweightWarning",
    "Reweighted",
    "Sample",
    "Status",
    "Uncertainty",
    "Width",
    "WidthWarning",
    "generate",
    "reweight",
    "width",
    "xsec",
]
__version__: str = library.sk_version().decode()
