"""Each has a PDG code, two names, 2 s + 1, colours, mass, width, two TeX names and a charge."""

import parameters as Param
from object_library import Particle

g = Particle(21, "g", "g", 3, 8, Param.ZERO, Param.ZERO, "g", "g", 0)
a = Particle(22, "a", "a", 3, 1, Param.ZERO, Param.ZERO, "a", "a", 0)
e = Particle(11, "e-", "e+", 2, 1, Param.ZERO, Param.ZERO, "e-", "e+", -1)
e_bar = e.anti()
mu = Particle(13, "mu-", "mu+", 2, 1, Param.ZERO, Param.ZERO, "mu-", "mu+", -1)
mu_bar = mu.anti()
u = Particle(2, "u", "u~", 2, 3, Param.ZERO, Param.ZERO, "u", "u~", 2 / 3)
u_bar = u.anti()
d = Particle(1, "d", "d~", 2, 3, Param.ZERO, Param.ZERO, "d", "d~", -1 / 3)
d_bar = d.anti()
b = Particle(5, "b", "b~", 2, 3, Param.MB, Param.ZERO, "b", "b~", -1 / 3)
b_bar = b.anti()
t = Particle(6, "t", "t~", 2, 3, Param.MT, Param.WT, "t", "t~", 2 / 3)
t_bar = t.anti()
