"""Spin 2 and a model's own propagators in the program: jobs, notation and refusals."""

import cmath
import ctypes
import json
import math
import shutil
import unittest
from pathlib import Path

from exported import Exported, export, quietly
from generated import GenerateTest
from programs import SIGMAKIN, ProgramTest, run
from reweighted import weights

MODEL = Path(__file__).resolve().parent / "ufo" / "tensors"
REF = ("--model", MODEL, "--backend", "ref")
LAMBDA, MASS, WIDTH, PB = 2000, 400, 4, 0.3893793721e9


def madgraph_row(process):
    lines = (MODEL / "madgraph.txt").read_text().splitlines()
    *momenta, value = map(float, lines[lines.index(process) + 1].split())
    return momenta, value


class Jobs(GenerateTest):
    def test_the_peak_has_five_states(self):
        flags = ("--process", "e+ e- > y > mu+ mu-", "--sqrts", MASS, "--accuracy", 0.003, "--json")
        found = json.loads(self.output(SIGMAKIN, "xsec", *REF, *flags))
        branching = MASS**3 / (160 * math.pi * LAMBDA**2) / WIDTH
        peak = 16 * math.pi / MASS**2 * 5 / 4 * branching**2 * PB
        self.assertLess(abs(found["sigma_pb"] - peak), 4 * found["error_pb"])

    def test_a_massless_graviton_has_no_collinear_divergence_but_a_soft_one(self):
        flags = (*REF, "--sqrts", 300, "--accuracy", 0.05)
        self.output(SIGMAKIN, "xsec", *flags, "--process", "e+ e- > gr gr")
        done = run(SIGMAKIN, "xsec", *flags, "--process", "e+ e- > mu+ mu- gr")
        self.assert_fails(done, "soft gr")

    def test_events_have_five_helicities_and_are_reweighted_by_them(self):
        folder, process = self.folder(), "u u~ > sc y%s NP=2"
        path, card, flags = folder / "events.lhe", folder / "card.dat", (*REF, "--sqrts", 700)
        made, file = self.generate(process % "", *flags, "--events", 600, output=path)
        self.assertRegex(path.read_text(), r"QNUMBERS 9000001.*\n.*\n +2 5 ")
        helicities = [event.with_status(1)[1].helicity for event in file.events]
        self.assertEqual(set(helicities), {-2, -1, 0, 1, 2})
        part = ("--process", process % "{-2}", "--accuracy", 0.01, "--json")
        sigma = json.loads(self.output(SIGMAKIN, "xsec", *flags, *part))["sigma_pb"]
        self.assert_fraction(helicities.count(-2), 600, sigma / made["sigma_pb"])

        card.write_text(self.output(SIGMAKIN, "model", MODEL, "-o", "-").replace("0.7 #", "0.2 #"))
        self.output(SIGMAKIN, "reweight", path, *REF, "--card", card, "-o", folder / "new.lhe")
        new = weights((folder / "new.lhe").read_text())
        for helicity in range(-2, 3):
            number = helicities.index(helicity)
            event = file.events[number]
            legs = event.with_status(-1) + event.with_status(1)
            first, second = (int(leg.helicity) for leg in legs[:2])
            spelt = f"u{{{first}}} u~{{{second}}} > sc y{{{helicity}}} NP=2"
            row = " ".join(str(x) for leg in legs for x in leg.momentum).encode()
            before, after = (
                float(
                    self.output(SIGMAKIN, "eval", *REF, "--process", spelt, *more, "-", stdin=row)
                )
                for more in ((), ("--card", card))
            )
            self.assert_close(new[number] / event.weight, after / before, 1e-6)

    def test_export(self):
        folder, process = self.folder(), "sc vc > u u~"
        flags = ("--model", MODEL, "--backend", "cpu", "--spacelike-widths", "kept")
        export(folder, "tensors", process, *flags)
        quietly("cc", "-shared", "-fPIC", "-o", "exports.so", "tensors.c", "-lm", cwd=folder)
        exported = Exported(ctypes.CDLL(folder / "exports.so"), folder, "tensors")
        momenta, value = madgraph_row(process)
        self.assert_close(exported.evaluate([momenta])[0], value, 1e-12)

    def test_helicities_that_do_not_exist_are_refused(self):
        for process, cause in (
            ("e+ e- > gr{R} gr{R}", "gr cannot have helicity 1"),
            ("u u~ > vc{-2} y", "vc cannot have helicity -2"),
            ("u u~ > vc{0} y, vc > f+ f-", "vc has a propagator of the model's own"),
        ):
            self.assert_fails(run(SIGMAKIN, "explain", *REF, "--process", process), cause)


class Notation(ProgramTest):
    """The scalar's propagator is replaced. u u~ > sc > u u~ has s = 40000, and is its square."""

    EVENT = b"100 0 0 100  100 0 0 -100  100 100 0 0  100 -100 0 0\n"
    SQUARE = "P('mu', id) * P('mu', id)"

    def evaluate(self, numerator, denominator, *flags, process="u u~ > sc > u u~"):
        model = Path(shutil.copytree(MODEL, self.folder() / "copy"))
        path = model / "propagators.py"
        text = path.read_text()
        path.write_text(f"{text}Scalar = Propagator('Own', {numerator!r}, {denominator!r})\n")
        self.line = text.count("\n") + 1
        flags += ("--model", model, "--backend", "ref", "--process", process)
        return run(SIGMAKIN, "eval", *flags, "-", stdin=self.EVENT)

    def test_functions_of_the_momentum(self):
        s, square, zeta = 40000, self.SQUARE, 0.7 + 0.3j
        for numerator, denominator, expected in (
            ("Metric(-1,-1)", "Metric('a','b')*P('a',id)*P('b',id)", 4 / s),
            (f"({square} + 1)*({square} - 2)", f"({square})**3", (s + 1) * (s - 2) / s**3),
            (f"({square})**-1.5 + 1e-7", "OverMass2(id)", (s**-1.5 + 1e-7) * 120**2),
            (
                "cmath.log(Mass(id)) + zeta",
                "complex(xi, Width(id))",
                (math.log(120) + zeta) / (0.7 + 10j),
            ),
            (f"cmath.sqrt(zeta*{square}) + 9j", "1", cmath.sqrt(zeta * s) + 9j),
            (f"cmath.sqrt(-zeta*{square}) + 9 + 5j", "1", cmath.sqrt(-zeta * s) + 9 + 5j),
            (f"cmath.sqrt(-{square}) + 9j", "1", 209),
            (
                f"re(zeta*{square}) + 2*im(zeta*{square})",
                "complexconjugate(1j*Width(id)) + 3j",
                1.3 * s / 7,
            ),
        ):
            with self.subTest(numerator):
                done = self.evaluate(numerator, denominator)
                self.assertEqual(done.stderr, "")
                self.assert_close(float(done.stdout), 0.3**4 * s**2 * abs(expected) ** 2, 1e-12)

    def test_a_fault_has_its_file_and_line_and_refuses_only_what_needs_it(self):
        for numerator, denominator, cause in (
            ("(1", "1", "cannot be read"),
            ("absent", "1", "absent is unknown"),
            (f"cmath.log({self.SQUARE})", "1", "log is not supported"),
            ("PVec(-1,id)**2", "1", "PVec is not supported"),
            ("P(-1,id)", "1", "do not join up"),
            ("1", "P(-1,id)", "indices that are left over"),
            ("1", "0", "divides by zero"),
            ("1", "Mass(id)*Width(id)", "divides by a width"),
            (f"({self.SQUARE})**xi", "1", "a multiple of 1/2"),
            ("+".join(["Width(id)"] * 300), "1", "too long"),
        ):
            with self.subTest(cause):
                done = self.evaluate(numerator, denominator)
                self.assert_fails(done, f"propagators.py, line {self.line}: Own: .*{cause}")
        self.assertEqual(self.evaluate("(1", "1", process="u u~ > u u~ / sc").returncode, 0)

    def test_a_card_cannot_make_it_infinite(self):
        done = self.evaluate("1", f"Mass(id)**2 * {self.SQUARE}", "--set", "MS=0")
        self.assert_fails(done, "needs the coupling Own.*MS")


if __name__ == "__main__":
    unittest.main()
