"""Each has a name, nature, type, value and TeX name, and an input its block and keys."""

from object_library import Parameter

ZERO = Parameter("ZERO", "internal", "real", "0.0", "ZERO")
aEWM1 = Parameter("aEWM1", "external", "real", 132.507, "aEWM1", "SMINPUTS", [1])
aS = Parameter("aS", "external", "real", 0.118, "aS", "SMINPUTS", [3])
MB = Parameter("MB", "external", "real", 4.7, "MB", "MASS", [5])
MT = Parameter("MT", "external", "real", 173.0, "MT", "MASS", [6])
WT = Parameter("WT", "external", "real", 1.4915, "WT", "DECAY", [6])
aEW = Parameter("aEW", "internal", "real", "1 / aEWM1", "aEW")
ee = Parameter("ee", "internal", "real", "2 * cmath.sqrt(cmath.pi * aEW)", "ee")
G = Parameter("G", "internal", "real", "2 * cmath.sqrt(cmath.pi * aS)", "G")
