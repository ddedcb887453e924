"""Param cards in both programs: `sigmakin card`, and --card."""

import gzip
import json
import unittest
from pathlib import Path

from programs import CHECK, EEMUMU, GGTT, SIGMAKIN, ProgramTest, labelled, mean, run

REFERENCE = Path(__file__).resolve().parents[1] / "reference"

# As MadGraph writes it for a model with a massless b.
FIVE_FLAVOURS = """\
Block loop
    1 9.1188e+01 # MU_R
Block mass
    6 1.727000e+02 # MT
#   6 1.732000e+02 # MT
   15 0.000000e+00 # MTA
   23 9.118800e+01 # MZ
   25 124 # MH
## Dependent parameters
    5 0.000000e+00 # b : 0.0
   24 8.041900e+01 # w+
Block QNUMBERS 82 # gh
    3 8
Block sminputs
    1 1.325070e+02 # aEWM1
    2 1.166390e-05 # Gf
    3 1.180000e-01 # aS
Block yukawa
    6 1.730000e+02 # ymt
DECAY  6 0.000000e+00 # WT
DECAY 23 2.441404e+00 # WZ
    1.0E-00 2 11 -11
DECAY 25 Auto # WH
"""

TWO_SCHEMES = FIVE_FLAVOURS.replace("8.041900e+01", "80.385").replace("# aS\n", "\n 4 91.1876\n")


class CardTest(ProgramTest):
    def card(self, text, name="card.dat"):
        path = self.folder() / name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def values(self, text):
        return json.loads(self.output(SIGMAKIN, "card", self.card(text), "--json"))

    def on_ref(self, process, *arguments, **options):
        return run(CHECK, "--backend", "ref", "--process", process, *arguments, 1, **options)

    def test_json_has_the_values_and_null_for_the_unknown(self):
        expected = {"MT": 172.7, "WT": 0, "MZ": 91.188, "WZ": 2.441404, "MH": 124, "MB": 0}
        expected |= {"aS": 0.118, "aEWM1": 132.507, "Gf": 1.16639e-5, "ymt": 173, "ymb": 0}
        expected |= {"WH": None, "WW": None}
        values = self.values(FIVE_FLAVOURS)
        self.assertEqual({key: values[key] for key in expected}, expected)
        self.assert_close(values["MW"], 80.41900244575616, 1e-15)

    def test_other_forms_of_a_card_give_the_same_values(self):
        events = f"<header>\n<slha>\n{FIVE_FLAVOURS}</slha>\n</header>\n<init>\n"
        windows = "\ufeff" + FIVE_FLAVOURS.replace("\n", "\r\n").replace("e+", "D+")
        expected = self.values(FIVE_FLAVOURS)
        for text in (FIVE_FLAVOURS.upper(), windows, events, gzip.compress(events.encode())):
            self.assertEqual(self.values(text), expected)

    def test_the_scheme_is_printed_and_conflicts_with_it_are_warned_of(self):
        card = self.card(TWO_SCHEMES)
        done = run(SIGMAKIN, "card", card)
        self.assertEqual(done.returncode, 0)
        for line in (r"scheme +aEWM1, Gf and MZ", r"MW +80\.41900", r"aEW +0\.0075467", "WH +unk"):
            self.assertRegex(done.stdout, "(?m)^" + line)
        self.assertRegex(done.stderr, r"line 11: Block MASS 24 \(80\.385\) is ignored")
        self.assertRegex(done.stderr, r"line 18: Block SMINPUTS 4 \(91\.1876\) is ignored")
        for other in (
            self.on_ref(EEMUMU, "--card", card),
            run(SIGMAKIN, "explain", "--process", EEMUMU, "--card", card),
            run(SIGMAKIN, "emit", "--process", EEMUMU, "--card", card),
        ):
            self.assertEqual(other.returncode, 0)
            self.assertEqual(other.stderr.replace("check.exe:", "sigmakin:"), done.stderr)

    def test_the_card_moves_the_result_and_its_values_are_printed(self):
        card = self.card(FIVE_FLAVOURS)
        default = mean(self.on_ref(GGTT, "-p").stdout)
        same = self.on_ref(GGTT, "-p", "--card", REFERENCE / "cards/default.dat")
        self.assertEqual(mean(same.stdout), default)
        moved = self.on_ref(GGTT, "-p", "-v", "--card", card).stdout
        self.assertGreater(abs(mean(moved) / default - 1), 1e-5)
        self.assertIn(" MT = 1.727000e+02", moved)
        self.assertIn(" WH = unknown", moved)
        self.assertEqual(labelled(moved)["Param card"], str(card))

    def test_eval_finds_the_card_from_any_folder(self):
        card = self.card((REFERENCE / "cards/alt1.dat").read_text(), "my card.dat")
        row = (REFERENCE / "me/epem_mupmum_alt1.txt").read_text().splitlines()[-1].split()
        arguments = ("eval", "--backend", "ref", "--process", EEMUMU, "--card", card.name, "-")
        value = self.output(SIGMAKIN, *arguments, stdin=" ".join(row[:-1]), cwd=card.parent)
        self.assert_close(float(value), float(row[-1]), 1e-12)

    def test_auto_is_refused_by_name_where_it_cannot_be_computed(self):
        done = self.on_ref("z z > h h", "--card", self.card(FIVE_FLAVOURS))
        self.assert_fails(done, r"card\.dat .* line 23, WH \(DECAY 25\) is Auto.* WW .* missing")

    def test_a_missing_card_is_named(self):
        pattern = "no/such.dat: No such file"
        self.assert_fails(self.on_ref(GGTT, "--card", "no/such.dat"), pattern)
        self.assert_fails(run(SIGMAKIN, "card", "no/such.dat"), pattern)

    def test_the_command_line_of_card(self):
        self.assertIn("Usage: sigmakin card [FLAG]... FILE", self.output(SIGMAKIN, "card", "-h"))
        self.assert_fails(run(SIGMAKIN, "card"), "needs a param card")
        self.assert_fails(run(SIGMAKIN, "card", "a", "b"), "unexpected argument 'b'$")
        self.assert_fails(run(SIGMAKIN, "card", "a", "--process", GGTT), "takes no kernel flag")


if __name__ == "__main__":
    unittest.main()
