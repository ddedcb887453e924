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
ddg = Vertex("ddg", [P.d_bar, P.d, P.g], ["T(3,2,1)"], [L.FFV], {(0, 0): C.QQG})
uug = Vertex("uug", [P.u_bar, P.u, P.g], ["T(3,2,1)"], [L.FFV], {(0, 0): C.QQG})
ssg = Vertex("ssg", [P.s_bar, P.s, P.g], ["T(3,2,1)"], [L.FFV], {(0, 0): C.QQG})

# The photon is only there to make pairs of scalars without colour.
eea = Vertex("eea", [P.e_bar, P.e, P.a], ["1"], [L.FFV], {(0, 0): C.LLA})
att = Vertex("att", [P.a, P.t1_bar, P.t1], ["Identity(2,3)"], [L.VSS], {(0, 0): C.STA})
axx = Vertex("axx", [P.a, P.six_bar, P.six], ["Identity(2,3)"], [L.VSS], {(0, 0): C.SIXA})

# A squark and a gluino, with the coupling to two quarks that violates R parity.
gogog = Vertex("gogog", [P.go, P.go, P.g], ["f(1,2,3)"], [L.FFV], {(0, 0): C.GGG})
gtt = Vertex("gtt", [P.g, P.t1_bar, P.t1], ["T(1,3,2)"], [L.VSS], {(0, 0): C.QQG})
ggtt = Vertex(
    "ggtt",
    [P.g, P.g, P.t1_bar, P.t1],
    ["T(1,4,-1)*T(2,-1,3)", "T(2,4,-1)*T(1,-1,3)"],
    [L.VVSS],
    {(0, 0): C.GGGG, (1, 0): C.GGGG},
)
ugo = Vertex("ugo", [P.u_bar, P.go, P.t1], ["T(2,3,1)"], [L.FFS_L], {(0, 0): C.YGO})
gou = Vertex("gou", [P.go, P.u, P.t1_bar], ["T(1,2,3)"], [L.FFS_R], {(0, 0): C.YGO})
dst = Vertex("dst", [P.d, P.s, P.t1], ["Epsilon(1,2,3)"], [L.FFS_L], {(0, 0): C.RPV})
tsd = Vertex("tsd", [P.d_bar, P.s_bar, P.t1_bar], ["EpsilonBar(1,2,3)"], [L.FFS_R], {(0, 0): C.RPV})

# A scalar sextet.
gxx = Vertex("gxx", [P.g, P.six_bar, P.six], ["T6(1,3,2)"], [L.VSS], {(0, 0): C.QQG})
ggxx = Vertex(
    "ggxx",
    [P.g, P.g, P.six_bar, P.six],
    ["T6(1,4,-1)*T6(2,-1,3)", "T6(2,4,-1)*T6(1,-1,3)"],
    [L.VVSS],
    {(0, 0): C.GGGG, (1, 0): C.GGGG},
)
uux = Vertex("uux", [P.u, P.u, P.six_bar], ["K6Bar(3,1,2)"], [L.FFS_L], {(0, 0): C.SIX})
xuu = Vertex("xuu", [P.u_bar, P.u_bar, P.six], ["K6(3,1,2)"], [L.FFS_R], {(0, 0): C.SIX})

# A vector sextet, which lacks the couplings to gluons.
udv = Vertex("udv", [P.u, P.d, P.vsix_bar], ["K6Bar(3,1,2)"], [L.AXIAL], {(0, 0): C.VSIX})
vdu = Vertex("vdu", [P.u_bar, P.d_bar, P.vsix], ["K6(3,1,2)"], [L.AXIAL], {(0, 0): C.VSIX})

# A fermion sextet, with a dipole coupling to an antiquark and a gluon.
ffg = Vertex("ffg", [P.fsix_bar, P.fsix, P.g], ["T6(3,2,1)"], [L.FFV], {(0, 0): C.QQG})
fdg = Vertex(
    "fdg",
    [P.fsix, P.d, P.g],
    ["K6(1,-1,-2)*T(3,-2,-3)*Epsilon(2,-1,-3)"],
    [L.DIPOLE],
    {(0, 0): C.FSIX},
)
dfg = Vertex(
    "dfg",
    [P.d_bar, P.fsix_bar, P.g],
    ["K6Bar(2,-1,-2)*T(3,-3,-2)*EpsilonBar(1,-1,-3)"],
    [L.DIPOLE],
    {(0, 0): C.FSIX},
)
