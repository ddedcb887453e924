"""Each has a name, a formula and its orders."""

from object_library import Coupling

GGG = Coupling("GGG", "-G", {"QCD": 1})
GGGG = Coupling("GGGG", "1j * G**2", {"QCD": 2})
QQG = Coupling("QQG", "1j * G", {"QCD": 1})
LLA = Coupling("LLA", "-1j * ee", {"QED": 1})
UUA = Coupling("UUA", "2j * ee / 3", {"QED": 1})
HGG = Coupling("HGG", "-1j * gH", {"HIG": 1})
HGGG = Coupling("HGGG", "-G * gH", {"HIG": 1, "QCD": 1})
HGGGG = Coupling("HGGGG", "1j * G**2 * gH", {"HIG": 1, "QCD": 2})
AGG = Coupling("AGG", "1j * gA", {"HIG": 1})
AGGG = Coupling("AGGG", "G * gA", {"HIG": 1, "QCD": 1})
CONTACT = Coupling("CONTACT", "1j * cLL / Lambda**2", {"NP": 1})
SIGMA = Coupling("SIGMA", "dSigma / Lambda", {"NP": 1})
GAMMAS = Coupling("GAMMAS", "dGamma / Lambda", {"NP": 1})
OCTETS = Coupling("OCTETS", "1j * kappa", {"NP": 1})
YGO = Coupling("YGO", "1j * ygo", {"NP": 1})
YN = Coupling("YN", "1j * yn", {"NP": 1})
YN_BAR = Coupling("YN_BAR", "1j * complexconjugate(yn)", {"NP": 1})
GRAVITY = Coupling("GRAVITY", "1j / Lambda", {"NP": 1})
