"""Each has a name, a formula and its orders."""

from object_library import Coupling

GGG = Coupling("GGG", "-G", {"QCD": 1})
GGGG = Coupling("GGGG", "1j * G**2", {"QCD": 2})
QQG = Coupling("QQG", "1j * G", {"QCD": 1})
LLA = Coupling("LLA", "-1j * ee", {"QED": 1})
UUA = Coupling("UUA", "2j * ee / 3", {"QED": 1})
DDA = Coupling("DDA", "-1j * ee / 3", {"QED": 1})
