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

# The QCD of a Majorana octet and of a scalar triplet.
gogog = Vertex("gogog", [P.go, P.go, P.g], ["f(1,2,3)"], [L.FFV], {(0, 0): C.GGG})
gulul = Vertex("gulul", [P.g, P.ul_bar, P.ul], ["T(1,3,2)"], [L.VSS], {(0, 0): C.QQG})
ggulul = Vertex(
    "ggulul",
    [P.g, P.g, P.ul_bar, P.ul],
    ["T(1,4,-1)*T(2,-1,3) + T(2,4,-1)*T(1,-1,3)"],
    [L.VVSS],
    {(0, 0): C.GGGG},
)

# Their Yukawa couplings to the left-handed u quark, and those of a Majorana singlet.
ugo = Vertex("ugo", [P.u_bar, P.go, P.ul], ["T(2,3,1)"], [L.FFS_L], {(0, 0): C.YGO})
gou = Vertex("gou", [P.go, P.u, P.ul_bar], ["T(1,2,3)"], [L.FFS_R], {(0, 0): C.YGO})
un = Vertex("un", [P.u_bar, P.n1, P.ul], ["Identity(1,3)"], [L.FFS_L], {(0, 0): C.YN})
nu = Vertex("nu", [P.n1, P.u, P.ul_bar], ["Identity(2,3)"], [L.FFS_R], {(0, 0): C.YN_BAR})

# h (gH G G + gA G G-dual) / 4. The dual has no vertex with four gluons, by the Jacobi identity.
ggh = Vertex(
    "ggh", [P.g, P.g, P.h], ["Identity(1,2)"], [L.VVS, L.VVS_DUAL], {(0, 0): C.HGG, (0, 1): C.AGG}
)
gggh = Vertex(
    "gggh",
    [P.g, P.g, P.g, P.h],
    ["f(1,2,3)"],
    [L.VVVS, L.VVVS_DUAL],
    {(0, 0): C.HGGG, (0, 1): C.AGGG},
)
ggggh = Vertex(
    "ggggh",
    [P.g, P.g, P.g, P.g, P.h],
    ["f(1,2,-1)*f(3,4,-1)", "f(1,3,-1)*f(2,4,-1)", "f(1,4,-1)*f(2,3,-1)"],
    [L.VVVVS_S, L.VVVVS_T, L.VVVVS_U],
    {(0, 0): C.HGGGG, (1, 1): C.HGGGG, (2, 2): C.HGGGG},
)

# cLL / (2 Lambda^2) times the square of the left-handed electron current.
eeee = Vertex(
    "eeee",
    [P.e_bar, P.e, P.e_bar, P.e],
    ["1"],
    [L.FFFF, L.FFFF_CROSSED],
    {(0, 0): C.CONTACT, (0, 1): C.CONTACT},
)

# The muon's magnetic dipole, written in two ways.
dipole = Vertex(
    "dipole",
    [P.mu_bar, P.mu, P.a],
    ["1"],
    [L.FFV_SIGMA, L.FFV_GAMMAS],
    {(0, 0): C.SIGMA, (0, 1): C.GAMMAS},
)

# The scalar octet has only this vertex.
ocococ = Vertex("ocococ", [P.oc, P.oc, P.oc], ["d(1,2,3)"], [L.SSS], {(0, 0): C.OCTETS})

# Only the processes that need this vertex are refused for its spin 3/2.
aay = Vertex("aay", [P.a, P.a, P.y], ["1"], [L.VVT], {(0, 0): C.GRAVITY})
