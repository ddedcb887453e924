"""Colour factors of UFO models, against a sum over explicit matrices of SU(3).

The model has only scalars, so that an amplitude is little more than its colour tensor."""

import itertools
import math
import re
import unittest
from collections import Counter
from functools import cache

import numpy as np
from programs import SIGMAKIN, ProgramTest, run

COLOURS = {"h": 1, "q": 3, "r": 3, "k": -3, "s": 6, "x": -6, "o": 8, "p": 8, "w": 8}
MASSES = {name: 10.0 + 7 * k for k, name in enumerate(COLOURS)}

# Each is symmetric in its identical particles. The test adds the conjugate vertices.
VERTICES = {
    "o o o": "d(1,2,3)",
    "o p w": "f(1,2,3)",
    "o p h": "Identity(1,2)",
    "o q q~": "T(1,2,3)",
    "p r q~": "T(1,2,3)",
    "o r r~": "T(1,2,3)",
    "h k r": "Identity(2,3)",
    "o s s~": "T6(1,2,3)",
    "p x~ s~": "T6(1,2,3)",
    "h s x": "Identity(2,3)",
    "o o s s~": "T6(1,3,-1)*T6(2,-1,4) + T6(2,3,-1)*T6(1,-1,4)",
    "q q s~": "K6Bar(3,1,2)",
    "q r x": "K6Bar(3,2,1)",
    "q r k~": "Epsilon(1,2,3)",
    "o q r k~": "T(1,3,-1)*Epsilon(2,-1,4) - 2*T(1,4,-1)*Epsilon(2,3,-1)",
    "s q p": "K6(1,-1,-2)*T(3,-2,-3)*Epsilon(2,-1,-3)",
    "s s s": "K6(1,-1,-2)*K6(2,-3,-4)*K6(3,-5,-6)*Epsilon(-1,-3,-5)*Epsilon(-2,-4,-6)",
    "q r q~ k": "Epsilon(1,-1,2)*EpsilonBar(-1,3,4) + 3*K6Bar(-1,1,2)*K6(-1,3,4)",
    "q r k r~ w": "Epsilon(1,2,-1)*T(5,-2,-1)*EpsilonBar(3,-2,4)",
    "s x h h": "K6(1,-1,-2)*K6Bar(2,-2,-3)*Identity(-3,-1)*T6(-4,-5,-6)*T6(-4,-6,-5)",
}

PROCESSES = (
    "s > q q",
    "o o > s s~",
    "s s > s s",
    "s x > h h",
    "q r > q r",
    "q r > k o",
    "s~ x~ > o p",
    "s s > s~ o",
    "s s > q~ r~ h",
    "q r > q r o",
    "q r > r k~ w",
    "o o > q r k~",
    "s o > q~ p o",
    "s p > s p o",
    "q q > s o o",
    "q q > q~ r~ k r~",
    "q r > k s s~ o",
    "s s > s~ s~ s~ s~",
    "o o > s s s o",
)


def explicit_tensors():
    generators = []
    for i, j in itertools.combinations(range(3), 2):
        for phase in 1, 1j:
            matrix = np.zeros((3, 3), complex)
            matrix[i, j] = phase / 2
            generators.append(matrix + matrix.conj().T)
    generators += [np.diag([1, -1, 0]) / 2, np.diag([1, 1, -2]) / math.sqrt(12)]
    t = np.array(generators)
    trace = np.einsum("aij,bjk,cki->abc", t, t, t)
    k6 = np.zeros((6, 3, 3))
    for m, (i, j) in enumerate(itertools.combinations_with_replacement(range(3), 2)):
        k6[m, i, j] = k6[m, j, i] = 1 if i == j else math.sqrt(0.5)
    epsilon = np.fromfunction(lambda i, j, k: (j - i) * (k - i) * (k - j) / 2, (3, 3, 3))
    return {
        "T": t,
        "f": -2j * (trace - trace.transpose(2, 1, 0)),
        "d": 2 * (trace + trace.transpose(2, 1, 0)),
        "T6": 2 * np.einsum("mij,ajk,nki->amn", k6, t, k6),
        "K6": k6,
        "K6Bar": k6,
        "Epsilon": epsilon,
        "EpsilonBar": epsilon,
    }


TENSORS = explicit_tensors()


def size(name):
    return abs(COLOURS[name[0]])


def anti(name):
    return name if size(name) in (1, 8) else name[0] if "~" in name else name + "~"


def conjugate(text):
    text = re.sub(r"(K6|Epsilon)(Bar)?", lambda m: m[1] + ("" if m[2] else "Bar"), text)
    text = re.sub(r"(T6?)\((-?\d),(-?\d),(-?\d)\)", r"\1(\2,\4,\3)", text)
    return re.sub(r"Identity\((-?\d),(-?\d)\)", r"Identity(\2,\1)", text)


def all_vertices():
    """The outgoing particles, colour factor and coupling of each."""
    for number, (names, text) in enumerate(VERTICES.items()):
        own, other = names.split(), list(map(anti, names.split()))
        coupling = (1 + number / 7) * 100.0 ** (4 - len(own))
        yield own, text, coupling
        if sorted(own) != sorted(other):
            yield other, conjugate(text), coupling


def colour_tensor(names, text):
    total = 0
    for sign, factor, product in re.findall(r"([+-]?) ?(\d\*)?([A-Za-z]\S+)", text):
        operands = [x for k, n in enumerate(names, 1) for x in (np.ones(size(n)), [k + 9])]
        for symbol, listed in re.findall(r"(\w+)\((.*?)\)", product):
            indices = [int(word) for word in listed.split(",")]
            rows = size(names[max(indices) - 1]) if max(indices) > 0 else 3
            operands += [TENSORS.get(symbol, np.eye(rows)), [index + 9 for index in indices]]
        tensor = np.einsum(*operands, range(10, 10 + len(names)), optimize=True)
        total = total + int(sign + (factor[:-1] or "1")) * tensor
    return total


RULES = [(names, 1j * g * colour_tensor(names, text)) for names, text, g in all_vertices()]


def partitions(legs, parts):
    """Each way to divide the legs into so many sets, once."""
    for labels in itertools.product(range(parts), repeat=len(legs)):
        if list(dict.fromkeys(labels)) == list(range(parts)):
            yield [tuple(itertools.compress(legs, (x == k for x in labels))) for k in range(parts)]


def matrix_element(names, momenta, incoming):
    outgoing = [anti(name) if leg < incoming else name for leg, name in enumerate(names)]
    momenta = [-p if leg < incoming else p for leg, p in enumerate(momenta)]
    root, first_field = len(names) - 1, len(names)

    @cache
    def currents(legs):
        """By the particle that leaves the rest of the diagram. Its index comes last."""
        if len(legs) == 1:
            return {outgoing[legs[0]]: np.eye(size(outgoing[legs[0]]))}
        energy, *vector = sum(momenta[leg] for leg in legs)
        square = energy**2 - np.dot(vector, vector)
        return {n: 1j * x / (square - MASSES[n[0]] ** 2) for n, x in amputated(legs).items()}

    def amputated(legs):
        found = {}
        for fields, rule in RULES:
            for parts in partitions(legs, len(fields) - 1):
                for particles in itertools.product(*map(currents, parts)):
                    if Counter(particles) - Counter(fields):
                        continue
                    free = list(fields)
                    operands = [rule, range(first_field, first_field + len(fields))]
                    for part, name in zip(parts, particles):
                        operands += [currents(part)[name], [*part, first_field + free.index(name)]]
                        free[free.index(name)] = None
                    (last,) = filter(None, free)
                    indices = [*legs, first_field + free.index(last)]
                    term = np.einsum(*operands, indices, optimize=True)
                    found[anti(last)] = found.get(anti(last), 0) + term
        return found

    amplitude = amputated(tuple(range(root)))[anti(outgoing[root])]
    symmetry = math.prod(map(math.factorial, Counter(names[incoming:]).values()))
    return np.sum(abs(amplitude) ** 2) / symmetry / math.prod(map(size, names[:incoming]))


def random_momenta(generator, names, incoming):
    """The last leg balances the others, and the incoming ones get the energy that this takes."""
    masses = [MASSES[name[0]] for name in names]
    vectors = generator.normal(size=(len(names) - incoming, 3)) * 100
    vectors[-1] -= vectors.sum(axis=0)
    if incoming == 1:
        vectors *= two_body_momentum(*masses) / np.linalg.norm(vectors[0])
    final = [np.array([math.hypot(m, *v), *v]) for m, v in zip(masses[incoming:], vectors)]
    if incoming == 1:
        return [np.array([masses[0], 0, 0, 0]), *final]
    z = two_body_momentum(sum(p[0] for p in final), *masses[:2])
    return [np.array([math.hypot(m, z), 0, 0, pz]) for m, pz in zip(masses, (z, -z))] + final


def two_body_momentum(energy, a, b):
    return math.sqrt((energy**2 - (a + b) ** 2) * (energy**2 - (a - b) ** 2)) / (2 * energy)


def write_model(folder, vertices):
    def variable(name):
        return "P." + name.replace("~", "_bar")

    files = {
        "parameters": ['ZERO = Parameter("ZERO", "internal", "real", "0.0", "ZERO")'],
        "particles": ["import parameters as Param"],
        "couplings": [],
        "lorentz": [f'S{n} = Lorentz("S{n}", {[1] * n}, "1")' for n in (3, 4, 5)],
        "vertices": ["import particles as P", "import couplings as C", "import lorentz as L"],
    }
    for code, (name, colour) in enumerate(COLOURS.items(), 9000001):
        files["parameters"].append(
            f'M{name} = Parameter("M{name}", "external", "real", {MASSES[name]}, "", '
            f'"MASS", [{code}])'
        )
        files["particles"].append(
            f'{name} = Particle({code}, "{name}", "{anti(name)}", 1, {colour}, Param.M{name}, '
            'Param.ZERO, "", "", 0)'
        )
        if anti(name) != name:
            files["particles"].append(f"{name}_bar = {name}.anti()")
    for k, (names, text, coupling) in enumerate(vertices):
        count = len(names)
        files["couplings"].append(f'G{k} = Coupling("G{k}", "{coupling}j", {{"NP": {count - 2}}})')
        files["vertices"].append(
            f'V{k} = Vertex("V{k}", [{", ".join(map(variable, names))}], ["{text}"], [L.S{count}], '
            f"{{(0, 0): C.G{k}}})"
        )
    for name, lines in files.items():
        (folder / f"{name}.py").write_text("\n".join(["from object_library import *", *lines, ""]))
    return folder


class Colour(ProgramTest):
    def assert_agrees(self, model, process):
        names = process.replace("> ", "").split()
        incoming = process.split().index(">")
        momenta = random_momenta(np.random.default_rng(1), names, incoming)
        event = " ".join(repr(float(x)) for p in momenta for x in p)
        flags = ("--backend", "ref", "--model", model, "--process", process, "-")
        value = float(self.output(SIGMAKIN, "eval", *flags, stdin=event + "\n"))
        self.assert_close(value, matrix_element(names, momenta, incoming), 1e-10)

    def test_processes_agree_with_explicit_matrices(self):
        model = write_model(self.folder(), all_vertices())
        for process in PROCESSES:
            with self.subTest(process):
                self.assert_agrees(model, process)

    def test_a_real_tensor_may_have_the_name_of_its_conjugate(self):
        vertices = [
            (names, text.replace("Bar", "") if "*" not in text else text, coupling)
            for names, text, coupling in all_vertices()
        ]
        self.assert_agrees(write_model(self.folder(), vertices), "q r > q r o")

    def test_a_factor_that_is_no_singlet_is_refused(self):
        sextets = "*".join(f"K6({k + 1},-{k + 1},-{k + 1})" for k in range(7))
        for names, text, cause in (
            ("q r k", "Epsilon(1,2,3)", "do not join up"),
            ("q r k~", "Epsilon(1,2,2)", "do not join up"),
            ("q r s", "K6(3,1,2)", "do not join up"),
            ("o s s~", "T(1,2,3)", "do not join up"),
            ("o s s~", "T6(1,3,2)", "do not join up"),
            ("h s s", "Identity(2,3)", "do not join up"),
            ("h s q~", "K6(2,3,-1)", "do not join up"),
            ("q q s~", "K3(3,1,2)", "K3 is not supported"),
            ("q q s~", sextets, "more than 6 of K6"),
        ):
            with self.subTest(text):
                first, second, third = names.split()
                model = write_model(self.folder(), [(names.split(), text, 1)])
                flags = ("--model", model, "--process", f"{anti(first)} > {second} {third}")
                done = run(SIGMAKIN, "explain", "--backend", "ref", *flags)
                self.assert_fails(done, f"vertices.py, line 5: .*{cause}")


if __name__ == "__main__":
    unittest.main()
