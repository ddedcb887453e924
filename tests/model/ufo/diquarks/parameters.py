"""Each has a name, nature, type, value and TeX name, and an input its block and keys."""

from object_library import Parameter

ZERO = Parameter("ZERO", "internal", "real", "0.0", "ZERO")
aEWM1 = Parameter("aEWM1", "external", "real", 132.507, "aEWM1", "SMINPUTS", [1])
aS = Parameter("aS", "external", "real", 0.118, "aS", "SMINPUTS", [3])
Mst = Parameter("Mst", "external", "real", 300.0, "Mst", "MASS", [1000006])
Mgo = Parameter("Mgo", "external", "real", 400.0, "Mgo", "MASS", [1000021])
Msix = Parameter("Msix", "external", "real", 350.0, "Msix", "MASS", [9000006])
Mvec = Parameter("Mvec", "external", "real", 450.0, "Mvec", "MASS", [9000007])
Mfer = Parameter("Mfer", "external", "real", 250.0, "Mfer", "MASS", [9000008])
Wst = Parameter("Wst", "external", "real", 2.0, "Wst", "DECAY", [1000006])
Wgo = Parameter("Wgo", "external", "real", 3.0, "Wgo", "DECAY", [1000021])
Wsix = Parameter("Wsix", "external", "real", 4.0, "Wsix", "DECAY", [9000006])
Wvec = Parameter("Wvec", "external", "real", 5.0, "Wvec", "DECAY", [9000007])
Wfer = Parameter("Wfer", "external", "real", 1.0, "Wfer", "DECAY", [9000008])
ysix = Parameter("ysix", "external", "real", 0.5, "ysix", "DIQUARKS", [1])
yrpv = Parameter("yrpv", "external", "real", 0.4, "yrpv", "DIQUARKS", [2])
ygo = Parameter("ygo", "external", "real", 0.7, "ygo", "DIQUARKS", [3])
yvec = Parameter("yvec", "external", "real", 0.3, "yvec", "DIQUARKS", [4])
cdip = Parameter("cdip", "external", "real", 0.001, "cdip", "DIQUARKS", [5])
ee = Parameter("ee", "internal", "real", "2 * cmath.sqrt(cmath.pi / aEWM1)", "ee")
G = Parameter("G", "internal", "real", "2 * cmath.sqrt(cmath.pi * aS)", "G")
