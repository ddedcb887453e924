"""Each has a PDG code, two names, 2 s + 1, colours, mass, width, two TeX names and a charge."""

import parameters as Param
import propagators as Prop
from object_library import Particle

g = Particle(21, "g", "g", 3, 8, Param.ZERO, Param.ZERO, "g", "g", 0)
a = Particle(22, "a", "a", 3, 1, Param.ZERO, Param.ZERO, "a", "a", 0)
e = Particle(11, "e-", "e+", 2, 1, Param.ZERO, Param.ZERO, "e-", "e+", -1)
e_bar = e.anti()
mu = Particle(13, "mu-", "mu+", 2, 1, Param.ZERO, Param.ZERO, "mu-", "mu+", -1)
mu_bar = mu.anti()
u = Particle(2, "u", "u~", 2, 3, Param.ZERO, Param.ZERO, "u", "u~", 0)
u_bar = u.anti()

# Spin 2, with the usual propagators.
y = Particle(9000001, "y", "y", 5, 1, Param.MY, Param.WY, "y", "y", 0)
gr = Particle(39, "gr", "gr", 5, 1, Param.ZERO, Param.ZERO, "gr", "gr", 0)
o = Particle(9000002, "o", "o", 5, 8, Param.MO, Param.WO, "o", "o", 0)
x = Particle(9000003, "x", "x~", 5, 3, Param.MX, Param.ZERO, "x", "x~", 0)
x_bar = x.anti()

# Each spin, with a propagator of the model's own.
tc = Particle(9000004, "tc", "tc", 5, 1, Param.MC, Param.WC, "tc", "tc", 0, propagator=Prop.Tensor)
sc = Particle(9000005, "sc", "sc", 1, 1, Param.MS, Param.WS, "sc", "sc", 0, propagator=Prop.Scalar)
vc = Particle(9000006, "vc", "vc", 3, 1, Param.MV, Param.WV, "vc", "vc", 0, propagator=Prop.Vector)
f = Particle(9000007, "f-", "f+", 2, 1, Param.MF, Param.WF, "f-", "f+", -1, propagator=Prop.Dirac)
f_bar = f.anti()
n = Particle(9000008, "n", "n", 2, 1, Param.MN, Param.WN, "n", "n", 0, propagator=Prop.Majorana)
