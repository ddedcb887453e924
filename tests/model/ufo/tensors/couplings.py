"""Each has a name, a formula and its orders."""

from object_library import Coupling

QQG = Coupling("QQG", "complex(0,1) * G", {"QCD": 1})
NEW = Coupling("NEW", "complex(0,1) * gNew", {"NP": 1})
MASSIVE = Coupling("MASSIVE", "complex(0,1) * gNew * MS", {"NP": 1})
FERMIONS = Coupling("FERMIONS", "complex(0,1) / (4 * Lambda)", {"NP": 1})
VECTORS = Coupling("VECTORS", "-complex(0,1) / Lambda", {"NP": 1})
ODD = Coupling("ODD", "complex(0,1) * cOdd / Lambda", {"NP": 1})
