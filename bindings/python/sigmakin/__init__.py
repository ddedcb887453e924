"""Squared matrix elements of tree-level Standard Model processes, on CPUs and GPUs."""

from ._collision import CollisionWarning, CrossSection, Sample, generate, xsec
from ._library import Error, Status, library
from ._plan import CardWarning, Details, Events, Info, Plan

__all__ = [
    "CardWarning",
    "CollisionWarning",
    "CrossSection",
    "Details",
    "Error",
    "Events",
    "Info",
    "Plan",
    "Sample",
    "Status",
    "generate",
    "xsec",
]
__version__: str = library.sk_version().decode()
