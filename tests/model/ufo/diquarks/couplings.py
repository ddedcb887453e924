"""Each has a name, a formula and its orders."""

from object_library import Coupling

GGG = Coupling("GGG", "-G", {"QCD": 1})
GGGG = Coupling("GGGG", "1j * G**2", {"QCD": 2})
QQG = Coupling("QQG", "1j * G", {"QCD": 1})
LLA = Coupling("LLA", "-1j * ee", {"QED": 1})
STA = Coupling("STA", "2j * ee / 3", {"QED": 1})
SIXA = Coupling("SIXA", "4j * ee / 3", {"QED": 1})
SIX = Coupling("SIX", "1j * ysix", {"NP": 1})
RPV = Coupling("RPV", "1j * yrpv", {"NP": 1})
YGO = Coupling("YGO", "1j * ygo", {"NP": 1})
VSIX = Coupling("VSIX", "1j * yvec", {"NP": 1})
FSIX = Coupling("FSIX", "1j * cdip", {"NP": 1})
