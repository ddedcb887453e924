"""Each has a name, particles, colour factors, Lorentz structures, and couplings for their pairs."""

import couplings as C
import lorentz as L
import particles as P
from object_library import Vertex

uug = Vertex("uug", [P.u_bar, P.u, P.g], ["T(3,2,1)"], [L.FFV], {(0, 0): C.QQG})

# Gravitons, with and without a mass, and an octet.
eey = Vertex("eey", [P.e_bar, P.e, P.y], ["1"], [L.FFT], {(0, 0): C.FERMIONS})
mumuy = Vertex("mumuy", [P.mu_bar, P.mu, P.y], ["1"], [L.FFT], {(0, 0): C.FERMIONS})
aay = Vertex("aay", [P.a, P.a, P.y], ["1"], [L.VVT], {(0, 0): C.VECTORS})
eegr = Vertex("eegr", [P.e_bar, P.e, P.gr], ["1"], [L.FFT], {(0, 0): C.FERMIONS})
mumugr = Vertex("mumugr", [P.mu_bar, P.mu, P.gr], ["1"], [L.FFT], {(0, 0): C.FERMIONS})
uuo = Vertex("uuo", [P.u_bar, P.u, P.o], ["T(3,2,1)"], [L.FFT], {(0, 0): C.FERMIONS})
ggo = Vertex("ggo", [P.g, P.g, P.o], ["d(1,2,3)"], [L.VVT], {(0, 0): C.VECTORS})

gxx = Vertex("gxx", [P.g, P.x_bar, P.x], ["T(1,3,2)"], [L.VTT], {(0, 0): C.QQG})
yxx = Vertex("yxx", [P.y, P.x_bar, P.x], ["Identity(2,3)"], [L.TTT], {(0, 0): C.MASSIVE})
ysgr = Vertex("ysgr", [P.y, P.sc, P.gr], ["1"], [L.TST], {(0, 0): C.MASSIVE})
tsy = Vertex("tsy", [P.tc, P.sc, P.y], ["1"], [L.TST], {(0, 0): C.MASSIVE})
vsy = Vertex("vsy", [P.vc, P.sc, P.y], ["1"], [L.VST], {(0, 0): C.ODD})
vst = Vertex("vst", [P.vc, P.sc, P.tc], ["1"], [L.VST], {(0, 0): C.ODD})
uut = Vertex("uut", [P.u_bar, P.u, P.tc], ["Identity(1,2)"], [L.FFTX], {(0, 0): C.ODD})

uus = Vertex("uus", [P.u_bar, P.u, P.sc], ["Identity(1,2)"], [L.FFS], {(0, 0): C.NEW})
fes = Vertex("fes", [P.f_bar, P.e, P.sc], ["1"], [L.FFS], {(0, 0): C.NEW})
efs = Vertex("efs", [P.e_bar, P.f, P.sc], ["1"], [L.FFS], {(0, 0): C.NEW})
ffv = Vertex("ffv", [P.f_bar, P.f, P.vc], ["1"], [L.FFVL], {(0, 0): C.NEW})
nns = Vertex("nns", [P.n, P.n, P.sc], ["1"], [L.FFS], {(0, 0): C.NEW})
