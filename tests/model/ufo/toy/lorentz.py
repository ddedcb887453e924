"""Each has a name, 2 s + 1 for each field, and a structure."""

from object_library import Lorentz

FFV = Lorentz("FFV", [2, 2, 3], "Gamma(3,2,1)")
VVV = Lorentz(
    "VVV",
    [3, 3, 3],
    "Metric(1,2)*(P(3,1) - P(3,2)) + Metric(2,3)*(P(1,2) - P(1,3)) + Metric(3,1)*(P(2,3) - P(2,1))",
)
VVVV_S = Lorentz("VVVV_S", [3, 3, 3, 3], "Metric(1,4)*Metric(2,3) - Metric(1,3)*Metric(2,4)")
VVVV_T = Lorentz("VVVV_T", [3, 3, 3, 3], "Metric(1,4)*Metric(2,3) - Metric(1,2)*Metric(3,4)")
VVVV_U = Lorentz("VVVV_U", [3, 3, 3, 3], "Metric(1,3)*Metric(2,4) - Metric(1,2)*Metric(3,4)")
SSS = Lorentz("SSS", [1, 1, 1], "1")
VSS = Lorentz("VSS", [3, 1, 1], "P(1,3) - P(1,2)")
VVSS = Lorentz("VVSS", [3, 3, 1, 1], "Metric(1,2)")
FFS_L = Lorentz("FFS_L", [2, 2, 1], "ProjM(2,1)")
FFS_R = Lorentz("FFS_R", [2, 2, 1], "ProjP(2,1)")
VVS = Lorentz("VVS", [3, 3, 1], "P(1,2)*P(2,1) - P(-1,1)*P(-1,2)*Metric(1,2)")
VVVS = Lorentz(
    "VVVS",
    [3, 3, 3, 1],
    "Metric(1,2)*(P(3,1) - P(3,2)) + Metric(2,3)*(P(1,2) - P(1,3)) + Metric(3,1)*(P(2,3) - P(2,1))",
)
VVVVS_S = Lorentz("VVVVS_S", [3, 3, 3, 3, 1], "Metric(1,4)*Metric(2,3) - Metric(1,3)*Metric(2,4)")
VVVVS_T = Lorentz("VVVVS_T", [3, 3, 3, 3, 1], "Metric(1,4)*Metric(2,3) - Metric(1,2)*Metric(3,4)")
VVVVS_U = Lorentz("VVVVS_U", [3, 3, 3, 3, 1], "Metric(1,3)*Metric(2,4) - Metric(1,2)*Metric(3,4)")
VVS_DUAL = Lorentz("VVS_DUAL", [3, 3, 1], "Epsilon(1,2,-1,-2)*P(-1,1)*P(-2,2)")
VVVS_DUAL = Lorentz("VVVS_DUAL", [3, 3, 3, 1], "Epsilon(1,2,3,-1)*(P(-1,1) + P(-1,2) + P(-1,3))")
FFFF = Lorentz("FFFF", [2, 2, 2, 2], "Gamma(-1,2,-2)*ProjM(-2,1)*Gamma(-1,4,-3)*ProjM(-3,3)")
FFFF_CROSSED = Lorentz(
    "FFFF_CROSSED", [2, 2, 2, 2], "Gamma(-1,4,-2)*ProjM(-2,1)*Gamma(-1,2,-3)*ProjM(-3,3)"
)
FFV_SIGMA = Lorentz("FFV_SIGMA", [2, 2, 3], "2*Sigma(3,-1,2,1)*P(-1,3)")
FFV_GAMMAS = Lorentz(
    "FFV_GAMMAS",
    [2, 2, 3],
    "0.5j*P(-1,3)*(Gamma(3,2,-2)*Gamma(-1,-2,1) - Gamma(-1,2,-2)*Gamma(3,-2,1))",
)
VVT = Lorentz("VVT", [3, 3, 4], "Metric(1,3)*P(2,3)")
