"""`sigmakin width`, and Auto widths in the other commands."""

import json
import re
import shutil
import unittest

from programs import CHECK, GGTT, SIGMAKIN, ProgramTest, run

REPORT = "warning: Auto widths at tree level, in GeV: "
Z_PAIRS = ("--process", "e+ e- > z > mu+ mu-", "--sqrts", 91, "--backend", "ref")


def decay_table(text, code):
    """The width, and the branching ratios by their sorted products."""
    width, lines = re.search(rf"^DECAY +{code} (\S+).*\n((?: .*\n)*)", text, re.M).groups()
    rows = [line.partition("#")[0].split() for line in lines.splitlines()]
    assert all(int(row[1]) == len(row) - 2 for row in rows)
    return float(width), {tuple(sorted(map(int, row[2:]))): float(row[0]) for row in rows}


class Widths(ProgramTest):
    def auto_card(self, *codes):
        text = self.output(SIGMAKIN, "model", "sm", "-o", "-")
        for code in codes:
            text = re.sub(rf"^DECAY +{code} \S+", f"DECAY {code} aUtO", text, flags=re.M)
        path = self.folder() / "auto.dat"
        path.write_text(text)
        return path

    def reported(self, values, program, *arguments):
        done = run(program, *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn(REPORT + values + "\n", done.stderr)
        return done.stdout

    def test_the_top_width_needs_no_compiler(self):
        arguments = ("width", "--process", "t > b w+")
        facts = json.loads(self.output(SIGMAKIN, *arguments, "--json", env={"PATH": "/none"}))
        self.assertEqual((round(facts["width_gev"], 4), facts["error_gev"]), (1.4915, 0))
        self.assertEqual(facts["channels"][0]["products"], [5, 24])
        self.assertRegex(self.output(SIGMAKIN, *arguments), r"width +1\.491472 GeV")

    def test_all_lists_the_branching_ratios(self):
        arguments = ("width", "--process", "w+ > all all", "--set", "MTA=0", "--set", "ymtau=0")
        facts = json.loads(self.output(SIGMAKIN, *arguments, "--json"))
        ninths = [round(9 * channel["branching_ratio"], 9) for channel in facts["channels"]]
        self.assertEqual(ninths, [3, 3, 1, 1, 1])

    def test_several_processes_are_named_on_one_line(self):
        text = self.output(SIGMAKIN, "width", "--process", "w+ > e+ ve", "--process", "w+ > u d~")
        self.assertRegex(text, r"^process +w\+ > e\+ ve; w\+ > u d~\n")

    def test_events_show_the_widths_that_made_them_whatever_alpha_s_they_have(self):
        events, model = self.folder() / "events.lhe", ("--model", "heft", "--set", "WH=auto")
        arguments = ("--process", "g g > h > b b~", "--sqrts", 125, "--backend", "ref", *model)
        done = run(SIGMAKIN, "generate", *arguments, "--alphas", 0.2, "--events", 5, "-o", events)
        used = float(re.search(r"WH = (\S+)", done.stderr)[1])
        self.assert_close(decay_table(events.read_text(), 25)[0], used, 1e-6)
        self.assertRegex(events.read_text(), r" 3 0\.2 # aS")

    def test_faults_are_named(self):
        self.assert_fails(run(SIGMAKIN, "width"), "width needs a decay")
        self.assert_fails(run(SIGMAKIN, "width", "--process", "z > t t~"), "is closed")
        self.assert_fails(run(SIGMAKIN, "width", "--process", "t", "b"), "needs quotes")

    def test_the_programs_print_the_widths_in_use(self):
        card = self.auto_card(6, 23)
        self.reported("WT = 1.491472", CHECK, "--process", GGTT, "--card", card, "--backend=ref", 1)
        listed = self.reported("WT = 1.491472, WZ = 2.441755", SIGMAKIN, "card", card, "--json")
        self.assert_close(json.loads(listed)["WZ"], 2.441755, 1e-6)

    def test_model_fills_a_card_in_and_lists_quantum_numbers(self):
        arguments = ("model", "sm", "--card", self.auto_card(24), "--set", "WT=auto")
        text = self.reported("WT = 1.491472, WW = 2.04791", SIGMAKIN, *arguments, "-o", "-")
        self.assertEqual(decay_table(text, 6)[1], {(5, 24): 1})
        self.assert_close(decay_table(text, 24)[1][-11, 12], 0.1111202, 1e-6)
        self.assertEqual(decay_table(text, 23), (2.441404, {}))
        filled = self.folder() / "filled.dat"
        filled.write_text(text)
        facts = json.loads(self.output(SIGMAKIN, "model", "sm", "--card", filled, "--json"))
        top = next(particle for particle in facts["particles"] if particle["pdg"] == 6)
        listed = [top[key] for key in ("spin", "colour", "charge", "mass_gev", "width_gev")]
        self.assertEqual(listed, [0.5, 3, 2 / 3, 173, decay_table(text, 6)[0]])

    def test_events_have_every_auto_width_and_reweight_to_their_own_card(self):
        card, events = self.auto_card(6, 23), self.folder() / "events.lhe"
        arguments = ("generate", *Z_PAIRS, "--card", card, "--events", 20, "-o", events)
        self.reported("WZ = 2.441755", SIGMAKIN, *arguments)
        self.assertEqual(decay_table(events.read_text(), 6)[1], {(5, 24): 1})
        self.assert_close(sum(decay_table(events.read_text(), 23)[1].values()), 1, 1e-7)
        arguments = ("reweight", events, "--card", card, "--backend", "ref", "--json", "-o")
        text = self.reported("WT = 1.491472, WZ = 2.441755", SIGMAKIN, *arguments, f"{events}.gz")
        self.assertEqual(json.loads(text)["weights"][0]["ratio"], 1)

    def test_a_restriction_may_have_auto(self):
        model = shutil.copytree("tests/model/ufo/mini", self.folder() / "mini")
        (model / "restrict_auto.dat").write_text("DECAY 6 Auto\n")
        self.reported("WT = 0 (stable)", SIGMAKIN, "model", f"{model}-auto")


if __name__ == "__main__":
    unittest.main()
