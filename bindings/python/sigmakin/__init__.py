"""Squared matrix elements of tree-level processes, on CPUs and GPUs."""

from ._collision import CollisionWarning, CrossSection, ProcessShare, Sample, generate, xsec
from ._library import Error, Status, library
from ._plan import CardWarning, Details, Events, Info, Plan
from ._reweight import NewWeight, Reweighted, ReweightWarning, reweight

__all__ = [
    "CardWarning",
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
    "generate",
    "reweight",
    "xsec",
]
__version__: str = library.sk_version().decode()
