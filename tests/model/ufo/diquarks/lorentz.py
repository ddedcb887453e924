"""Each has a name, 2 s + 1 for each field, and a structure."""

from object_library import Lorentz

FFV = Lorentz("FFV", [2, 2, 3], "Gamma(3,2,1)")
AXIAL = Lorentz("AXIAL", [2, 2, 3], "Gamma(3,2,-1)*Gamma5(-1,1)")
DIPOLE = Lorentz(
    "DIPOLE", [2, 2, 3], "P(-1,3)*(Gamma(3,2,-2)*Gamma(-1,-2,1) - Gamma(-1,2,-2)*Gamma(3,-2,1))"
)
VVV = Lorentz(
    "VVV",
    [3, 3, 3],
    "Metric(1,2)*(P(3,1) - P(3,2)) + Metric(2,3)*(P(1,2) - P(1,3)) + Metric(3,1)*(P(2,3) - P(2,1))",
)
VVVV_S = Lorentz("VVVV_S", [3, 3, 3, 3], "Metric(1,4)*Metric(2,3) - Metric(1,3)*Metric(2,4)")
VVVV_T = Lorentz("VVVV_T", [3, 3, 3, 3], "Metric(1,4)*Metric(2,3) - Metric(1,2)*Metric(3,4)")
VVVV_U = Lorentz("VVVV_U", [3, 3, 3, 3], "Metric(1,3)*Metric(2,4) - Metric(1,2)*Metric(3,4)")
VSS = Lorentz("VSS", [3, 1, 1], "P(1,3) - P(1,2)")
VVSS = Lorentz("VVSS", [3, 3, 1, 1], "Metric(1,2)")
FFS_L = Lorentz("FFS_L", [2, 2, 1], "ProjM(2,1)")
FFS_R = Lorentz("FFS_R", [2, 2, 1], "ProjP(2,1)")
