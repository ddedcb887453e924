"""A small, smooth set of parton densities that is roughly a proton's, as toy_pdf.h describes."""

from math import log, pi
from pathlib import Path

LHAPDF_ID = 990000
BOTTOM_MASS = 4.75
X_KNOTS = [10 ** (-7 + i / 4) for i in range(24)] + [i / 20 for i in range(2, 21)]
Q_KNOTS = ([1.3, 2, 3, 4.75], [4.75, 8, 15, 30, 60, 91.1876, 200, 500, 1500, 5e3, 2e4, 1e5])
FLAVOURS = [-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 21, 22]


def alpha_s(q):
    return 0.118 / (1 + 0.118 * 23 / (6 * pi) * log(q / 91.1876))


def xf(pdg, x, q):
    """What is tabulated. Interpolation reproduces it to about a per cent."""
    s = log(alpha_s(Q_KNOTS[0][0]) / alpha_s(q))
    sea = 0.12 * x ** (-0.15 - 0.18 * s) * (1 - x) ** (7 + 2 * s)
    valence = x ** (0.6 - 0.1 * s) * (1 - x) ** (3 + s) if pdg > 0 else 0
    gluon = (2 - s) * x ** (-0.1 - 0.4 * s) * (1 - x) ** (5 + 2.5 * s)
    return {
        1: 1.1 * sea + (1.6 - 0.5 * s) * valence * (1 - x),
        2: sea + (2.8 - 0.8 * s) * valence,
        3: 0.7 * sea,
        4: 0.5 * s * sea,
        5: 0.5 * max(0, log(alpha_s(BOTTOM_MASS) / alpha_s(q))) * sea,
        21: gluon,
        22: 0.003 * gluon,
    }.get(abs(pdg), 0)


def row(numbers, separator=" "):
    return separator.join(f"{number:.8e}" for number in numbers)


def write(parent):
    """Writes the set "toy" into the folder `parent`, and gives the set's folder."""
    folder = Path(parent) / "toy"
    folder.mkdir(parents=True)
    knots = [q for subgrid in Q_KNOTS for q in subgrid]
    (folder / "toy.info").write_text(
        f"SetDesc: 'A toy proton'\nSetIndex: {LHAPDF_ID}\nFormat: lhagrid1\nDataVersion: 1\n"
        f"NumMembers: 1\nParticle: 2212\nFlavors: {FLAVOURS}\nForcePositive: 1\n"
        "XMin: 1e-7\nXMax: 1\nQMin: 1.3\nQMax: 1e5\nAlphaS_Type: ipol\n"
        f"AlphaS_Qs: [{row(knots, ', ')}]\nAlphaS_Vals: [{row(map(alpha_s, knots), ', ')}]\n"
    )
    lines = ["PdfType: central", "Format: lhagrid1", "---"]
    for subgrid in Q_KNOTS:
        lines += [row(X_KNOTS), row(subgrid), " ".join(map(str, FLAVOURS))]
        lines += [row(xf(pdg, x, q) for pdg in FLAVOURS) for x in X_KNOTS for q in subgrid]
        lines.append("---")
    (folder / "toy_0000.dat").write_text("\n".join(lines) + "\n")
    return folder
