"""Writes a small UFO model without QCD, whose cross sections are known in closed form.

Leptons and quarks are massless, and meet the new particles only through contact vertices and the
scalar s0. The scalars s1 to s4 are narrow resonances that recoil against the massless eta."""

from pathlib import Path

MASSES = {"s1": 200, "s2": 300, "s3": 400, "s4": 500}

# Name, antiparticle, PDG code, 2S+1, colour, charge, mass and width.
PARTICLES = [
    ("e-", "e+", 11, 2, 1, -1, "ZERO", "ZERO"),
    ("mu-", "mu+", 13, 2, 1, -1, "ZERO", "ZERO"),
    ("ve", "ve~", 12, 2, 1, 0, "ZERO", "ZERO"),
    ("d", "d~", 1, 2, 3, -1 / 3, "ZERO", "ZERO"),
    ("u", "u~", 2, 2, 3, 2 / 3, "ZERO", "ZERO"),
    ("chi", "chi~", 9000010, 2, 1, 0, "MX", "ZERO"),
    ("n", "n", 9900012, 2, 1, 0, "MN", "ZERO"),
    ("lq", "lq~", 9000042, 1, 3, 2 / 3, "MLQ", "ZERO"),
    ("oct", "oct", 9000021, 2, 8, 0, "MLQ", "ZERO"),
    ("phi", "phi", 9000020, 1, 1, 0, "ZERO", "ZERO"),
    ("eta", "eta", 9000022, 1, 1, 0, "ZERO", "ZERO"),
    ("s0", "s0", 9000000, 1, 1, 0, "M0", "W0"),
    *((f"s{k}", f"s{k}", 9000000 + k, 1, 1, 0, f"M{k}", f"W{k}") for k in range(1, 5)),
]

# Name, value, block and keys.
INPUTS = [
    ("MX", 10, "MASS", [9000010]),
    ("MN", -50, "MASS", [9900012]),
    ("MLQ", 100, "MASS", [9000042]),
    ("M0", 700, "MASS", [9000000]),
    *((f"M{name[1]}", mass, "MASS", [9000000 + int(name[1])]) for name, mass in MASSES.items()),
    ("W0", 20, "DECAY", [9000000]),
    *((f"W{k}", 1e-4, "DECAY", [9000000 + k]) for k in range(1, 5)),
    ("cLL", 2e-6, "WILSON", [1, 1]),
    ("cRR", 0, "WILSON", [2, 2]),
    ("cLR", 3e-6, "WILSON", [1, 2]),
    ("c5", 1e-5, "PORTAL", [1]),
    ("c6", 1e-8, "PORTAL", [2]),
    ("c4", 1e-3, "PORTAL", [3]),
    ("lam", 0.5, "PORTAL", [4]),
    ("y", 0.002, "PORTAL", [5]),
    ("y0", 0.3, "PORTAL", [6]),
    ("angle", 0.4, "PORTAL", [7]),
]

SCALAR, LEFT, RIGHT = "Identity(2,1)", "ProjM(2,1)", "ProjP(2,1)"


def currents(first, second):
    return f"Gamma(-1,2,-2)*Proj{first}(-2,1)*Gamma(-1,4,-3)*Proj{second}(-3,3)"


# Particles, colour, Lorentz structure, and the coupling without its factor i.
VERTICES = [
    ("e+ e- mu+ mu-", "1", currents("M", "M"), "cLL"),
    ("e+ e- mu+ mu-", "1", currents("P", "P"), "cRR"),
    ("u~ u d~ d", "Identity(1,2)*Identity(3,4)", currents("M", "P"), "cLR"),
    ("e+ e- phi phi phi", "1", SCALAR, "c5"),
    ("e+ e- phi phi phi phi", "1", SCALAR, "c6"),
    ("s1 phi phi phi", "1", "1", "lam"),
    *((f"e+ e- {name} eta", "1", SCALAR, "c4") for name in MASSES),
    *((f"chi~ chi {name}", "1", SCALAR, "y") for name in MASSES),
    ("e+ e- s0", "1", SCALAR, "y0"),
    ("n ve s0", "1", RIGHT, "yN"),
    ("ve~ n s0", "1", LEFT, "complexconjugate(yN)"),
    ("lq~ lq s0", "Identity(1,2)", "1", "y0*M0"),
    ("oct oct s0", "Identity(1,2)", SCALAR, "y0"),
]

DERIVED = [("yN", "y0*cmath.exp(complex(0,1)*angle)*cmath.cos(angle)**2*abs(MN/M0)**0.25")]


def write(parent):
    """Writes the model "portal" into the folder `parent`, and gives the model's folder."""
    parameters = ["ZERO = Parameter(name='ZERO', nature='internal', type='real', value='0.0')"]
    parameters += [
        f"{name} = Parameter(name='{name}', nature='external', type='real', value={value}, "
        f"lhablock='{block}', lhacode={keys})"
        for name, value, block, keys in INPUTS
    ]
    parameters += [
        f"{name} = Parameter(name='{name}', nature='internal', type='complex', value='{value}')"
        for name, value in DERIVED
    ]
    particles, variables, spins = ["import parameters as Param"], {}, {}
    for k, (name, anti, pdg, spin, colour, charge, mass, width) in enumerate(PARTICLES):
        particles.append(
            f"p{k} = Particle(pdg_code={pdg}, name='{name}', antiname='{anti}', spin={spin}, "
            f"color={colour}, mass=Param.{mass}, width=Param.{width}, charge={charge})"
        )
        if anti != name:
            particles.append(f"a{k} = p{k}.anti()")
        variables |= {anti: f"P.a{k}"} | {name: f"P.p{k}"}
        spins[name] = spins[anti] = spin
    couplings, lorentz = [], []
    vertices = ["import particles as P", "import couplings as C", "import lorentz as L"]
    for k, (fields, colour, structure, value) in enumerate(VERTICES):
        names = fields.split()
        order = {"RIGHT" if value == "cRR" else "NP": 1}
        couplings.append(f"C{k} = Coupling(name='C{k}', value='1j*{value}', order={order})")
        lorentz.append(
            f"L{k} = Lorentz(name='L{k}', spins={[spins[name] for name in names]}, "
            f"structure='{structure}')"
        )
        vertices.append(
            f"V{k} = Vertex(name='V{k}', particles=[{', '.join(variables[n] for n in names)}], "
            f"color=['{colour}'], lorentz=[L.L{k}], couplings={{(0,0):C.C{k}}})"
        )
    files = {
        "parameters": parameters,
        "particles": particles,
        "couplings": couplings,
        "lorentz": lorentz,
        "vertices": vertices,
        "coupling_orders": [
            f"{name} = CouplingOrder(name='{name}', expansion_order=99, hierarchy=1)"
            for name in ("NP", "AUX", "RIGHT")
        ],
    }
    folder = Path(parent) / "portal"
    folder.mkdir(parents=True)
    for name, lines in files.items():
        (folder / f"{name}.py").write_text("\n".join(lines) + "\n")
    return folder
