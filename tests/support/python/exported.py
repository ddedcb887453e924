"""Builds exports into one shared object and calls them, for the CPU and GPU tests of export."""

import array
import ctypes
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from programs import GGTTG, SIGMAKIN, run, side_by_side

REFERENCE = Path("tests/reference")
OTHER_CARD = REFERENCE / "cards/alt1.dat"
NVCC = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")


def table(name):
    """The momenta of each row of a reference table, and the values."""
    lines = (REFERENCE / f"me/{name}.txt").read_text().splitlines()
    rows = [[float(word) for word in line.split()] for line in lines if not line.startswith("#")]
    return [row[:-1] for row in rows], [row[-1] for row in rows]


def quietly(*command, cwd=None):
    """Runs a compiler, which must succeed without a word."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout + done.stderr) == (0, ""), done.stdout + done.stderr


def export(folder, name, process, *flags):
    done = run(SIGMAKIN, "export", "--process", process, "--name", name, *flags, folder)
    assert done.returncode == 0, done.stderr


def link_cuda(folder, names):
    """Compiles each export as its header says, and links them into exports.so."""

    def compile_one(name):
        flags = re.search(r"^ \*   nvcc (.*)", (folder / f"{name}.h").read_text(), re.MULTILINE)[1]
        quietly(NVCC, *flags.split(), "-Xcompiler=-fPIC,-Wall,-Wextra", cwd=folder)

    side_by_side(compile_one, names)
    quietly(NVCC, "-shared", "-o", "exports.so", *(f"{name}.o" for name in names), cwd=folder)


class Refused(Exception):
    pass


class Exported:
    """The functions of one export."""

    def __init__(self, library, folder, name):
        header = (folder / f"{name}.h").read_text()
        self.inputs = re.findall(r"^  double (\w+);", header, re.MULTILINE)
        self.legs = int(re.search(r"_LEGS = (\d+)", header)[1])
        fields = [(field, ctypes.c_double) for field in self.inputs]
        self.defaults = getattr(library, f"{name}_defaults")
        self.defaults.restype = type("Parameters", (ctypes.Structure,), {"_fields_": fields})
        self.raw_evaluate = getattr(library, f"{name}_evaluate")
        self.raw_evaluate.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *3 * [ctypes.c_void_p]]
        self.raw_masses = getattr(library, f"{name}_masses")
        self.raw_evaluate.restype = self.raw_masses.restype = ctypes.c_char_p

    def call(self, function, changes, *arguments):
        parameters = self.defaults()
        for name, value in changes.items():
            assert name in self.inputs
            setattr(parameters, name, value)
        problem = function(ctypes.byref(parameters) if changes else None, *arguments)
        if problem:
            raise Refused(problem.decode())

    def masses(self, **changes):
        masses = (ctypes.c_double * self.legs)()
        self.call(self.raw_masses, changes, masses)
        return list(masses)

    def evaluate(self, rows, alpha_s=None, times=1, **changes):
        """The values of `rows`, repeated `times` in one call."""
        events = len(rows) * times
        momenta = array.array("d", [number for row in rows for number in row]) * times
        alpha_s_values = array.array("d", alpha_s or []) * times
        values = array.array("d", [-1]) * (events + 1)
        addresses = [
            numbers.buffer_info()[0] if numbers else None
            for numbers in (momenta, alpha_s_values, values)
        ]
        self.call(self.raw_evaluate, changes, events, *addresses)
        assert values.pop() == -1, "a value was written past the last event"
        return list(values)


class Checks:
    """What exports of any back end must do. Mix it into a ProgramTest that has `backend`,
    `many_events`, and `link`, which compiles the exports into one exports.so."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.exports = Path(folder.name)
        cases = {
            "fused": ("u u~ > e+ e- g", "--schedule", "fused"),
            "staged": (GGTTG, "--schedule", "staged"),
            "single": ("e+ e- > z h", "--precision", "float"),
            "mixed": ("g g > t t~", "--precision", "mixed"),
            "currents": ("g g > t t~", "--precision", "float-currents"),
        }
        side_by_side(
            lambda name: export(cls.exports, name, *cases[name], "--backend", cls.backend),
            list(cases),
        )
        cls.link(cls.exports, list(cases))
        library = ctypes.CDLL(str(cls.exports / "exports.so"))
        for name in cases:
            setattr(cls, name, Exported(library, cls.exports, name))

    def assert_all_close(self, values, expected, tolerance=1e-11):
        self.assertEqual(len(values), len(expected))
        for value, reference in zip(values, expected):
            self.assert_close(value, reference, tolerance)

    def test_against_madgraph(self):
        for exported, name, tolerance in (
            (self.fused, "uux_epemg", 1e-11),
            (self.staged, "gg_ttxg", 1e-11),
            (self.single, "epem_zh", 1e-3),
            (self.mixed, "gg_ttx", 1e-6),
            (self.currents, "gg_ttx", 1e-5),
        ):
            with self.subTest(name):
                momenta, expected = table(name)
                self.assert_all_close(exported.evaluate(momenta), expected, tolerance)

    def test_any_number_of_events(self):
        for exported, name in ((self.fused, "uux_epemg"), (self.staged, "gg_ttxg")):
            momenta, expected = (column[:7] for column in table(name))
            for count in (0, 1, 3):
                self.assert_all_close(exported.evaluate(momenta[:count]), expected[:count])
            alpha_s, times = [0.1 + 0.01 * k for k in range(7)], self.many_events // 7
            few = exported.evaluate(momenta, alpha_s)
            self.assertTrue(exported.evaluate(momenta, alpha_s, times) == few * times)

    def test_alpha_s_of_each_event(self):
        for exported, name, power in ((self.fused, "uux_epemg", 1), (self.staged, "gg_ttxg", 3)):
            momenta, expected = table(name)
            alpha_s = [0.09 + 0.001 * k for k in range(len(momenta))]
            scaled = [value * (a / 0.118) ** power for value, a in zip(expected, alpha_s)]
            self.assert_all_close(exported.evaluate(momenta, alpha_s), scaled)

    def test_refused_alpha_s(self):
        momenta = table("gg_ttxg")[0][:3]
        for bad in (-0.118, 0, float("nan"), float("inf")):
            for alpha_s in ([bad, 0.1, 0.1], [0.1, 0.1, bad]):
                with self.subTest(alpha_s), self.assertRaisesRegex(Refused, "alpha_s must be"):
                    self.staged.evaluate(momenta, alpha_s)

    def test_changed_parameters(self):
        card = json.loads(self.output(SIGMAKIN, "card", OTHER_CARD, "--json"))
        changes = {name: card[name] for name in self.staged.inputs}
        momenta, expected = table("gg_ttxg_alt1")
        self.assert_all_close(self.staged.evaluate(momenta, **changes), expected)
        self.assertEqual(self.staged.masses(**changes), [0, 0, card["MT"], card["MT"], 0])

        # These reach the kernel through the derived couplings.
        momenta, before = table("uux_epemg")
        rows = "".join(" ".join(map(repr, row)) + "\n" for row in momenta)
        flags = ("--process", "u u~ > e+ e- g", "--card", OTHER_CARD, "--backend", "ref")
        after = list(map(float, self.output(SIGMAKIN, "eval", *flags, "-", stdin=rows).split()))
        self.assertGreater(abs(after[0] / before[0] - 1), 1e-3)
        self.assert_all_close(self.fused.evaluate(momenta, **changes), after)

    def test_refused_parameters(self):
        momenta, _ = table("uux_epemg")
        for changes, pattern in (
            ({"WZ": 0}, "WZ must be a positive"),
            ({"aS": float("nan")}, "aS must be a positive"),
            ({"MZ": float("inf")}, "MZ must be a positive"),
            ({"Me": 5e-4}, "Me is zero"),
            ({"MZ": 10}, "no usable value"),
        ):
            with self.subTest(changes), self.assertRaisesRegex(Refused, pattern):
                self.fused.evaluate(momenta, **changes)
        self.assertIn(b"NULL", self.fused.raw_evaluate(None, 1, None, None, None))
