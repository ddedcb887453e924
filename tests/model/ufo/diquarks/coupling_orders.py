"""Each has a name, the most that a diagram may have (99 for no limit), and a hierarchy."""

from object_library import CouplingOrder

QCD = CouplingOrder("QCD", 99, 1)
QED = CouplingOrder("QED", 99, 2)
NP = CouplingOrder("NP", 99, 2)
