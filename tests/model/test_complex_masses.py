"""The complex-mass scheme. The reference tables smcms_* compare its values with MadGraph's."""

import json
import math
import re
import shutil
import unittest
from pathlib import Path

from programs import CHECK, SIGMAKIN, ProgramTest, events, mean, run
from reweighted import ReweightTest

MINI = Path(__file__).resolve().parent / "ufo" / "mini"
SCHEME = "--complex-mass-scheme"


def boosted(momenta, rapidity=0.7):
    """Along x. That changes the gauge of a photon's polarisation vectors."""
    cosh, sinh = math.cosh(rapidity), math.sinh(rapidity)
    return [(cosh * e + sinh * x, sinh * e + cosh * x, y, z) for e, x, y, z in momenta]


class ComplexMasses(ProgramTest):
    def change_in_a_boost(self, process, *flags):
        words = ("--process", process, "--backend", "ref", *flags)
        (momenta, _), *_ = events(self.output(CHECK, *words, "-v", 1, 32, 1))
        # The printed momenta are rounded, which sets the floor of the test.
        frames = (momenta, boosted(momenta))
        rows = "\n".join(" ".join(repr(x) for p in frame for x in p) for frame in frames)
        first, second = map(float, self.output(SIGMAKIN, "eval", *words, "-", stdin=rows).split())
        return abs(second / first - 1)

    def test_widths_keep_gauge_invariance(self):
        wide = [word for name in ("WZ", "WW", "WT") for word in ("--set", f"{name}=30")]
        for process in ("a b > b e+ ve e- ve~", "a u > u e+ ve e- ve~"):
            with self.subTest(process):
                self.assertLess(self.change_in_a_boost(process, *wide, SCHEME), 1e-5)
                self.assertGreater(self.change_in_a_boost(process, *wide), 1e-4)

    def test_without_widths_nothing_changes(self):
        stable = [word for name in ("WZ", "WW", "WT", "WH") for word in ("--set", f"{name}=0")]
        words = ("--process", "u b > d b e+ ve QCD=0", "--backend", "ref", *stable, "-p", 1, 32, 1)
        usual = mean(self.output(CHECK, *words))
        self.assert_close(mean(self.output(CHECK, *words, SCHEME)), usual, 1e-6)

    def test_the_inputs_are_the_masses(self):
        def explain(*flags):
            words = ("--process", "u u~ > e+ e-", "--backend", "ref", SCHEME)
            return run(SIGMAKIN, "explain", *words, *flags)

        self.assertEqual(explain("--set", "MW=80").returncode, 0)
        self.assert_fails(explain("--set", "Gf=1e-5"), "Gf is derived")
        self.assert_fails(explain("--set", "ymt=170"), "ymt is derived")
        self.assert_fails(explain("--set", "MW=60"), "no usable value for Gf")
        self.assert_fails(explain("--spacelike-widths", "zero"), "keeps every width")

    def test_a_zero_yukawa_mass_still_removes_its_vertex(self):
        done = run(SIGMAKIN, "explain", "--process", "e+ e- > h > b b~", "--backend", "ref", SCHEME)
        self.assert_fails(done, "no tree diagram")

    def test_a_propagator_with_a_derived_mass_is_refused(self):
        model = Path(shutil.copytree(MINI, self.folder() / "model"))
        with (model / "parameters.py").open("a") as file:
            file.write("MT = Parameter(name='MT2', nature='internal', type='real', value='2*MB')\n")
        words = ("explain", "--model", model, "--backend", "ref", SCHEME, "--process")
        self.assert_fails(run(SIGMAKIN, *words, "g g > t t~"), "needs its mass to be an input")
        self.output(SIGMAKIN, *words, "g g > b b~")

    def test_cross_sections_need_stable_legs(self):
        words = ("xsec", "--process", "e+ e- > w+ w-", "--sqrts", 30000, "--backend", "ref")
        self.assert_fails(run(SIGMAKIN, *words, SCHEME), "has w[+-]: .* or set WW=0")
        self.assert_fails(run(SIGMAKIN, *words, SCHEME, "--set", "WW=auto"), "or set WW=0")
        usual = json.loads(self.output(SIGMAKIN, *words, "--json"))
        result = json.loads(self.output(SIGMAKIN, *words, SCHEME, "--set", "WW=0", "--json"))
        self.assertEqual(result["spacelike_widths"], "kept")
        # The Z's width gives the square of the mixing angle's sine a phase of 0.1.
        self.assert_close(result["sigma_pb"], usual["sigma_pb"], 0.02)

    def test_a_ckm_matrix_takes_effect(self):
        words = ("--process", "u s~ > e+ ve", "--backend", "ref", SCHEME, "-p", 1, 32, 1)
        self.assert_fails(run(CHECK, *words), "no tree diagram|forbidden")
        mixed = mean(self.output(CHECK, *words, "--set", "lamWS=0.2"))
        diagonal = mean(self.output(CHECK, *words[2:], "--process", "u d~ > e+ ve"))
        self.assert_close(mixed, 0.2**2 * diagonal, 1e-6)


class Reweighting(ReweightTest):
    def test_the_banner_names_the_scheme(self):
        """Only with complex masses does the W's width change a process that has no W."""
        flags = (
            "--process",
            "e+ e- > mu+ mu-",
            "--sqrts",
            91,
            SCHEME,
            "--backend",
            "ref",
            "--json",
        )
        made = self.output(SIGMAKIN, "generate", *flags, "--events", 2000, "-o", self.input)
        text = self.input.read_text()
        card = text.partition("<slha>")[2].partition("</slha>")[0]
        self.reweight(text, cards=[re.sub(r"DECAY +24 +\S+", "DECAY 24 30", card)])
        direct = self.output(SIGMAKIN, "xsec", *flags, "--set", "WW=30")
        ratio = json.loads(direct)["sigma_pb"] / json.loads(made)["sigma_pb"]
        self.assertGreater(abs(ratio - 1), 0.2)
        self.assert_close(self.report["weights"][0]["ratio"], ratio, 0.02)


if __name__ == "__main__":
    unittest.main()
