"""Each has a name, a numerator and a denominator."""

from object_library import Propagator

square = "P('mu', id) * P('mu', id)"
usual = "(" + square + " - Mass(id)**2 + complex(0,1) * Mass(id) * Width(id))"

# Its width runs with the root of p^2, which is imaginary in the t-channel.
Scalar = Propagator(
    "Scalar",
    "1 + zeta * P(-7,id)**2 / Lambda**2",
    square + " - Mass(id)**2 + complex(0,1) * cmath.sqrt(" + square + ") * Width(id)",
)
Vector = Propagator("Vector", "-Metric(1,2) + xi * P(1,id) * P(2,id) / (" + square + ")", usual)
Dirac = Propagator(
    "Dirac",
    "Gamma('mu',1,-7) * P('mu',id) * (ProjM(-7,2) + xi * ProjP(-7,2))"
    + " + Mass(id) * (Identity(1,2) + zeta * Gamma5(1,2))",
    usual,
)
Majorana = Propagator(
    "Majorana", "Mass(id)**2 * (PSlash(1,2,id) + xi * Mass(id) * Identity(1,2))", usual + "**2"
)
# It carries the antisymmetric part of the field too.
Tensor = Propagator(
    "Tensor",
    "Metric(1,2) * Metric(51,52) + xi * Metric(1,52) * Metric(51,2)"
    + " - OverMass2(id) * Metric(1,2) * P(51,id) * P(52,id)",
    usual,
)
