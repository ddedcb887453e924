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
h = Particle(25, "h", "h", 1, 1, Param.MH, Param.WH, "h", "h", 0)
ul = Particle(1000002, "ul", "ul~", 1, 3, Param.Msq, Param.ZERO, "ul", "ul~", 2 / 3)
ul_bar = ul.anti()
go = Particle(1000021, "go", "go", 2, 8, Param.Mgo, Param.ZERO, "go", "go", 0)
n1 = Particle(1000022, "n1", "n1", 2, 1, Param.Mn, Param.ZERO, "n1", "n1", 0)
oc = Particle(9000001, "oc", "oc", 1, 8, Param.Moc, Param.ZERO, "oc", "oc", 0)
y = Particle(39, "y", "y", 4, 1, Param.MY, Param.ZERO, "y", "y", 0)
