"""Each has a name, particles, colour factors, Lorentz structures, and couplings for their pairs."""

import couplings as C
import lorentz as L
import particles as P
from object_library import Vertex

ggg = Vertex("ggg", [P.g, P.g, P.g], ["f(1,2,3)"], [L.VVV], {(0, 0): C.GGG})
gggg = Vertex(
    "gggg",
    [P.g, P.g, P.g, P.g],
    ["f(1,2,-1)*f(3,4,-1)", "f(1,3,-1)*f(2,4,-1)", "f(1,4,-1)*f(2,3,-1)"],
    [L.VVVV_S, L.VVVV_T, L.VVVV_U],
    {(0, 0): C.GGGG, (1, 1): C.GGGG, (2, 2): C.GGGG},
)
eea = Vertex("eea", [P.e_bar, P.e, P.a], ["1"], [L.FFV], {(0, 0): C.LLA})
mumua = Vertex("mumua", [P.mu_bar, P.mu, P.a], ["1"], [L.FFV], {(0, 0): C.LLA})
uug = Vertex("uug", [P.u_bar, P.u, P.g], ["T(3,2,1)"], [L.FFV], {(0, 0): C.QQG})
uua = Vertex("uua", [P.u_bar, P.u, P.a], ["Identity(1,2)"], [L.FFV], {(0, 0): C.UUA})
ddg = Vertex("ddg", [P.d_bar, P.d, P.g], ["T(3,2,1)"], [L.FFV], {(0, 0): C.QQG})
dda = Vertex("dda", [P.d_bar, P.d, P.a], ["Identity(1,2)"], [L.FFV], {(0, 0): C.DDA})
bbg = Vertex("bbg", [P.b_bar, P.b, P.g], ["T(3,2,1)"], [L.FFV], {(0, 0): C.QQG})
bba = Vertex("bba", [P.b_bar, P.b, P.a], ["Identity(1,2)"], [L.FFV], {(0, 0): C.DDA})
ttg = Vertex("ttg", [P.t_bar, P.t, P.g], ["T(3,2,1)"], [L.FFV], {(0, 0): C.QQG})
tta = Vertex("tta", [P.t_bar, P.t, P.a], ["Identity(1,2)"], [L.FFV], {(0, 0): C.UUA})
