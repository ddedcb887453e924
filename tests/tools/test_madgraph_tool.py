"""tools/madgraph: the draw, the events and the judge. None of this needs MadGraph."""

import math
import random
import shutil
import sys
import unittest
from itertools import islice
from pathlib import Path

from programs import SIGMAKIN, ProgramTest, run

sys.path.insert(0, "tools/madgraph")

import draw
import notation
import phase_space
import reference
import ufo_draw

VALIDATE = (sys.executable, "tools/madgraph/validate.py")
PROGRAMS = ("--programs", Path(SIGMAKIN).parent)

THIRDS = {"u": 2, "c": 2, "t": 2, "d": -1, "s": -1, "b": -1}
THIRDS |= {"e-": -3, "mu-": -3, "ta-": -3, "w-": -3}


def charge(names):
    return sum(THIRDS.get(name, 0) - THIRDS.get(notation.anti(name), 0) for name in names)


class Notation(unittest.TestCase):
    def test_products_stand_in_their_parents_place(self):
        cases = {
            "u u~ > t t~ / g QED==2": "t t~",
            "u u~ > z g QCD<=1 / h, z > e+ e- QED=1": "e+ e- g",
            "u u~ > z a z, z > e+ e-": "e+ e- a e+ e-",
            "u u~ > z h z, z > e+ e-, z > d d~, h > b b~": "e+ e- b b~ d d~",
            "u u~ > t t~, (t~ > b~ w-, w- > e- ve~), t > w+ b": "w+ b b~ e- ve~",
        }
        for process, outgoing in cases.items():
            self.assertEqual(notation.legs(process), (["u", "u~"], outgoing.split()))


class Draw(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.cases = list(islice(draw.cases(1), 300))
        cls.legs = [notation.legs(case.process) for case in cls.cases]

    def test_a_seed_fixes_the_draw(self):
        lines = run(*VALIDATE, "draw", "--count", 20, env={"PYTHONHASHSEED": "7"}).stdout
        expected = [f"{case.name} {case.model} {case.process}" for case in self.cases[:20]]
        self.assertEqual(lines.splitlines(), expected)
        self.assertNotEqual(list(islice(draw.cases(2), 20)), self.cases[:20])

    def test_processes_are_distinct_and_conserve_charge(self):
        self.assertEqual(len({(case.model, case.process) for case in self.cases}), 300)
        for incoming, outgoing in self.legs:
            self.assertEqual(charge(incoming), charge(outgoing), (incoming, outgoing))

    def test_the_draw_covers_the_model(self):
        self.assertEqual({len(a + b) for a, b in self.legs}, set(range(3, 9)))
        self.assertEqual({len(incoming) for incoming, _ in self.legs}, {1, 2})
        self.assertEqual(len({name for _, outgoing in self.legs for name in outgoing}), 30)
        self.assertEqual({case.model for case in self.cases}, set(draw.MODELS))
        for mark in ("QED=", "QCD<=", "==", "/", ",", "("):
            self.assertGreater(sum(mark in case.process for case in self.cases), 5, mark)


class UfoDraw(unittest.TestCase):
    def setUp(self):
        s, anti, phi = (
            ufo_draw.Particle(name, other, 1, 1)
            for name, other in (("s+", "s-"), ("s-", "s+"), ("phi", "phi"))
        )
        self.vertices = [
            ufo_draw.Vertex((s, anti, phi), (("QED", 1),)),
            ufo_draw.Vertex((s, anti, phi, phi, phi), (("NP", 1),)),
        ]

    def test_processes_conserve_charge_and_vary_in_kind(self):
        drawn = list(islice(ufo_draw.processes(1, self.vertices), 60))
        self.assertEqual(len(set(drawn)), 60)
        self.assertEqual(drawn[:20], list(islice(ufo_draw.processes(1, self.vertices), 20)))
        for part in (part for process in drawn for part in process.split(",")):
            before, after = (side.count("s+") - side.count("s-") for side in part.split(">"))
            self.assertEqual(before, after, part)
        for mark in (",", "NP<=1", "QED<=2"):
            self.assertTrue(any(mark in process for process in drawn), mark)
        self.assertTrue(any("<=" not in process for process in drawn))

    def test_the_draw_ends_when_the_model_has_no_more(self):
        self.assertEqual(list(ufo_draw.processes(1, [])), [])

    def test_no_input_stays_negligible(self):
        generator = random.Random(1)
        for value in (0, 1e-5):
            self.assertGreater(abs(ufo_draw.varied(generator, "DIM6", value)), 0.09)
        self.assertGreater(ufo_draw.varied(generator, "DECAY", 0), 0.09)
        for block, value in (("SMINPUTS", 1e-5), ("MASS", -300), ("NMIX", 0.7)):
            ratio = ufo_draw.varied(generator, block, value) / value
            self.assertTrue(0 < abs(ratio - 1) <= 0.01, block)


class Events(unittest.TestCase):
    def test_events_are_physical_also_when_rotated(self):
        generator = random.Random(1)
        shapes = ((2, [0, 0, 0, 0]), (2, [173, 4.7, 173, 125, 91, 0, 0]), (1, [173, 80, 4.7, 0]))
        for incoming, masses in shapes * 20:
            event = phase_space.random_event(generator, incoming, masses)
            turned = phase_space.rotated(generator, event)
            self.assertNotEqual(turned[-1][1:], event[-1][1:])
            for momenta in (event, turned):
                for column in zip(*momenta):
                    self.assertAlmostEqual(sum(column[:incoming]), sum(column[incoming:]), 11)
                for mass, (energy, *vector) in zip(masses, momenta):
                    self.assertAlmostEqual(energy, math.hypot(mass, *vector), 11)

    def test_a_closed_decay_is_an_error(self):
        with self.assertRaisesRegex(ValueError, "threshold"):
            phase_space.random_event(random.Random(1), 1, [125, 91, 91])

    def test_tolerance_follows_madgraphs_rounding(self):
        for rounding, tolerance in ((0, 1e-11), (1.9e-12, 1e-11), (2.1e-12, 2e-11), (9e-10, 5e-9)):
            self.assertAlmostEqual(reference.tolerance_for(rounding) / tolerance, 1)


class Compare(ProgramTest):
    def compare(self, kind, text):
        folder = self.folder()
        (folder / kind).mkdir()
        (folder / kind / "case.txt").write_text(text)
        return run(*VALIDATE, "compare", *PROGRAMS, folder)

    def with_last_value(self, factor, header=""):
        text, value = Path("tests/reference/me/gg_ttx.txt").read_text().rsplit(maxsplit=1)
        return self.compare("me", f"{header}{text} {float(value) * factor!r}\n")

    def refusal(self, process):
        text = f"# process: {process}\n# card: cards/default.dat\n# refused: no diagram\n"
        return self.compare("refused", text)

    def assert_verdict(self, done, passed, pattern):
        self.assertEqual((done.returncode, done.stderr), (0 if passed else 1, ""))
        self.assertRegex(done.stdout, f"^{'ok  ' if passed else 'FAIL'} case .*{pattern}")

    def test_one_wrong_row_fails(self):
        self.assert_verdict(self.with_last_value(1), True, r"\n.* 1 agree .* 0 fail")
        self.assert_verdict(self.with_last_value(1 + 3e-11), False, r"3.0e-11.*\n.* 1 fail")
        self.assert_verdict(self.with_last_value(math.nan), False, "inf")
        self.assert_verdict(self.with_last_value(0), False, "inf")

    def test_a_table_sets_its_own_tolerance(self):
        done = self.with_last_value(1 + 3e-11, "# tolerance: 4e-11\n")
        self.assert_verdict(done, True, r"\(tolerance 4e-11\)")

    def test_a_process_without_diagrams_must_be_refused_as_such(self):
        self.assert_verdict(self.refusal("g g > h h"), True, "refused: no diagram")
        self.assert_verdict(self.refusal("g g > t t~"), False, "accepted")
        self.assert_verdict(self.refusal("g g > nothing known"), False, "exit 1")

    def test_no_diagram_agrees_only_with_zero(self):
        text = "# process: g g > h h\n# card: cards/default.dat\n1 2 "
        self.assert_verdict(self.compare("me", text + "0\n"), True, "MadGraph has 0")
        self.assert_verdict(self.compare("me", text + "1e-30\n"), False, "is forbidden")

    def test_a_table_names_its_model(self):
        done = self.with_last_value(1, "# model: absent\n")
        self.assert_verdict(done, False, "'absent' was not found")

    def test_errors_are_one_line(self):
        used = self.folder()
        shutil.copy("LICENSE", used)
        absent = ("--madgraph", self.folder() / "absent")
        cases = (
            (run(*VALIDATE, "compare", self.folder()), "there is no table"),
            (self.compare("me", "# process: g g > g g\n"), "a table needs"),
            (self.compare("me", "1 2 three\n"), "three"),
            (run(*VALIDATE, "generate", *absent, "--count", 1, self.folder()), "cannot run"),
            (run(*VALIDATE, "generate", *absent, "--count", 1, used), "is not empty"),
            (run(*VALIDATE, "generate", *absent, "--list", "LICENSE", used), "LICENSE:1: expected"),
        )
        for done, pattern in cases:
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, f"^validate.py: .*{pattern}.*\n$")


if __name__ == "__main__":
    unittest.main()
