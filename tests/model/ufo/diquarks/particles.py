"""Each has a PDG code, two names, 2 s + 1, colours, mass, width, two TeX names and a charge."""

import parameters as Param
from object_library import Particle

g = Particle(21, "g", "g", 3, 8, Param.ZERO, Param.ZERO, "g", "g", 0)
a = Particle(22, "a", "a", 3, 1, Param.ZERO, Param.ZERO, "a", "a", 0)
e = Particle(11, "e-", "e+", 2, 1, Param.ZERO, Param.ZERO, "e-", "e+", -1)
e_bar = e.anti()
d = Particle(1, "d", "d~", 2, 3, Param.ZERO, Param.ZERO, "d", "d~", -1 / 3)
d_bar = d.anti()
u = Particle(2, "u", "u~", 2, 3, Param.ZERO, Param.ZERO, "u", "u~", 2 / 3)
u_bar = u.anti()
s = Particle(3, "s", "s~", 2, 3, Param.ZERO, Param.ZERO, "s", "s~", -1 / 3)
s_bar = s.anti()
t1 = Particle(1000006, "t1", "t1~", 1, 3, Param.Mst, Param.Wst, "t1", "t1~", 2 / 3)
t1_bar = t1.anti()
go = Particle(1000021, "go", "go", 2, 8, Param.Mgo, Param.Wgo, "go", "go", 0)
six = Particle(9000006, "six", "six~", 1, 6, Param.Msix, Param.Wsix, "six", "six~", 4 / 3)
six_bar = six.anti()
vsix = Particle(9000007, "vsix", "vsix~", 3, 6, Param.Mvec, Param.Wvec, "vsix", "vsix~", 1 / 3)
vsix_bar = vsix.anti()
fsix = Particle(9000008, "fsix", "fsix~", 2, 6, Param.Mfer, Param.Wfer, "fsix", "fsix~", 1 / 3)
fsix_bar = fsix.anti()
