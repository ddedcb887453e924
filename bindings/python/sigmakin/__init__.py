"""Squared matrix elements of tree-level Standard Model processes, on CPUs and GPUs."""

from ._library import Error, Status, library
from ._plan import CardWarning, Details, Events, Info, Plan

__all__ = ["CardWarning", "Details", "Error", "Events", "Info", "Plan", "Status"]
__version__: str = library.sk_version().decode()
