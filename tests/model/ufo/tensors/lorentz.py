"""Each has a name, 2 s + 1 for each field, and a structure."""

from object_library import Lorentz

FFV = Lorentz("FFV", [2, 2, 3], "Gamma(3,2,1)")
FFS = Lorentz("FFS", [2, 2, 1], "Identity(2,1)")
FFVL = Lorentz("FFVL", [2, 2, 3], "Gamma(3,2,-1)*ProjM(-1,1)")

# The energy-momentum tensors of massless fermions and vectors, without their traces.
FFT = Lorentz(
    "FFT",
    [2, 2, 5],
    "Gamma(1003,2,1)*(P(2003,1) - P(2003,2)) + Gamma(2003,2,1)*(P(1003,1) - P(1003,2))",
)
VVT = Lorentz(
    "VVT",
    [3, 3, 5],
    "Metric(1,2)*(P(1003,1)*P(2003,2) + P(1003,2)*P(2003,1))"
    + " + P(-1,1)*P(-1,2)*(Metric(1,1003)*Metric(2,2003) + Metric(1,2003)*Metric(2,1003))"
    + " - P(2,1)*(Metric(1,1003)*P(2003,2) + Metric(1,2003)*P(1003,2))"
    + " - P(1,2)*(Metric(2,1003)*P(2003,1) + Metric(2,2003)*P(1003,1))",
)

# These have no meaning. They put the two indices in every kind of place, with no symmetry.
FFTX = Lorentz(
    "FFTX",
    [2, 2, 5],
    "100*Gamma(1003,2,-1)*Gamma(2003,-1,-2)*ProjM(-2,1) + P(1003,1)*Gamma(2003,2,1)",
)
VST = Lorentz(
    "VST",
    [3, 1, 5],
    "Epsilon(1,1003,-1,-2)*P(-1,1)*P(-2,2)*P(2003,2)/5 + Epsilon(1003,2003,1,-1)*P(-1,2)*100"
    + " + Metric(1003,2003)*P(1,2)*100",
)
TST = Lorentz(
    "TST",
    [5, 1, 5],
    "Metric(1001,1003)*Metric(2001,2003) + Metric(1001,2001)*Metric(1003,2003)"
    + " + Epsilon(1001,1003,-1,-2)*P(-1,1)*P(-2,3)*Metric(2001,2003)/500",
)
VTT = Lorentz(
    "VTT",
    [3, 5, 5],
    "(P(1,2) - P(1,3))*Metric(1002,1003)*Metric(2002,2003)"
    + " + Metric(1,1002)*P(1003,1)*Metric(2002,2003)",
)
TTT = Lorentz(
    "TTT",
    [5, 5, 5],
    "Metric(2001,1002)*Metric(2002,1003)*Metric(2003,1001)"
    + " + P(1001,2)*Metric(2001,1002)*Metric(2002,1003)*P(2003,1)/500",
)
