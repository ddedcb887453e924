"""MadGraph's reweight cards, in `reweight` and in `generate`."""

import itertools
import json
import re
import unittest

import portal_model
from programs import SIGMAKIN, run
from reweighted import WIDE, ReweightTest, banner, card, drell_yan, event, lhe, weights

ANGLES = (-0.7, 0.1, 0.6)
EVENTS = [event((2, -2, 11, -11), cosine=cosine) for cosine in ANGLES]
GROUP = "<weightgroup name='mg_reweighting' weight_name_strategy='includeIdInWeightName'>"


def expected(**changes):
    return [0.25 * drell_yan(2, 90, c, **changes) / drell_yan(2, 90, c) for c in ANGLES]


class CardTest(ReweightTest):
    def with_card(self, commands, content=None, **options):
        path = self.file("reweight_card.dat", commands)
        return self.reweight(content or lhe(EVENTS), "--reweight-card", path, cards=(), **options)

    def refused(self, commands, pattern, content=None):
        path = self.file("reweight_card.dat", commands)
        self.assert_refused(content or lhe(EVENTS), pattern, "--reweight-card", path, cards=())

    def ids(self):
        return [weight["id"] for weight in self.report["weights"]]


class Syntax(CardTest):
    def test_every_form_of_set(self):
        self.file("wide.dat", WIDE)
        forms = ["set WZ 4", "set wz=4", "SET mdl_WZ = 4d0", "set decay 23 4 ! wide", "wide.dat"]
        forms += ["set param_card DECAY 23 4.0", "set width wz 4", "/elsewhere/wide.dat"]
        forms += ["set wz 7; set wz 4", "set wz 4\nset mass 1 0\nupdate dependent\ndone"]
        text = self.with_card("change mode NLO\n" + "".join(f"launch\n {x}\n" for x in forms))
        self.assertEqual(self.ids(), [f"rwgt_{k + 1}" for k in range(len(forms))])
        for name in self.ids():
            self.assert_all_close(weights(text, name), expected(width=4))
        self.assertIn(
            f"{GROUP}\n<weight id='rwgt_1'>set param_card decay 23 4 # orig: 2.441404\n", text
        )
        self.assert_consistent(text)

    def test_each_launch_starts_from_the_old_card(self):
        text = self.with_card("set wz 4\nlaunch\nlaunch\nset wz 4\nset wz default\n")
        self.assert_all_close(weights(text, "rwgt_1"), expected(width=4))
        self.assertEqual(weights(text, "rwgt_2") + weights(text, "rwgt_3"), [0.25] * 6)

    def test_as_editors_save_it(self):
        clean = "launch --rwgt_name=a\nset wz 4\n"
        saved = "\ufeff# größer\r\nLaunch\t--rwgt_name=a \r\n\tset\twz\t4 # é\r\n".encode()
        self.assertEqual(self.with_card(saved), self.with_card(clean))

    def test_names(self):
        long = "ctW_m1p5_" * 9
        commands = f"launch --rwgt_name={long} --rwgt_info='a < b'\nlaunch --rwgt_name=7\nlaunch\n"
        text = self.with_card(commands)
        self.assertEqual(self.ids(), [long, "rwgt_7", "rwgt_8"])
        self.assertIn(f"<weight id='{long}'>a &lt; b</weight>", text)
        self.refused(commands, "line 1: .* has a weight ctW.* already", text)
        again = self.with_card("launch\nset wz 4\n", text)
        self.assertEqual((self.ids(), again.count("<weightgroup")), (["rwgt_9"], 1))
        self.assert_consistent(again)

    def test_a_repeated_name_replaces_the_earlier(self):
        commands = "launch --rwgt_name=a\nset wz 3\nlaunch --rwgt_name=a\nset wz 4\n"
        text = self.with_card(commands, warning="line 3: the weight a replaces that of line 1")
        self.assert_all_close(weights(text, "a"), expected(width=4))

    def test_scans(self):
        commands = "launch --rwgt_name=s\nset wz scan:[3, 4]\nset mh scan1: range(120, 126, 2)\n"
        text = self.with_card(commands + "set wh scan1:[0.1*i for i in [1, 2, 4]]\n")
        points = itertools.product(((120, 0.1), (122, 0.2), (124, 0.4)), (3, 4))
        for k, ((mass, higgs_width), width) in enumerate(points):
            self.assert_all_close(weights(text, f"s_{k}"), expected(width=width))
            lines = self.report["weights"][k]["card"]
            self.assertIn(f"mass 25 {mass} ", lines)
            self.assertIn(f"decay 25 {higgs_width} ", lines)
        self.assertEqual(len(self.ids()), 6)

    def test_auto_widths_follow_the_point(self):
        commands = "launch\nset wz auto\nlaunch\ncompute_widths z\nlaunch\nset wz auto\nset mz 92\n"
        text = self.with_card(commands, warning="Auto")
        widths = [float(x) for x in re.findall(r"decay 23 (\S+)", text)]
        self.assertEqual(widths[0], widths[1])
        self.assertGreater(widths[2], 1.02 * widths[0])
        self.assert_all_close(weights(text, "rwgt_1"), expected(width=widths[0]))

    def test_a_derived_mass_is_passed_over(self):
        text = self.with_card("launch\nset mass 24 70\n", warning="MASS 24 has no effect")
        self.assertEqual(weights(text, "rwgt_1"), [0.25] * 3)

    def test_refusals(self):
        for commands, pattern in {
            "# nothing\n": "has no launch",
            "launch\nset nope 1\n": "line 2: .* no parameter 'nope'",
            "launch\nset decay 77 1\n": "line 2: .* no DECAY 77",
            "launch\nset nope 1 1\n": "no block 'nope'",
            "launch\nset wz four\n": "'four' is not a number",
            "launch\nset wz\n": "set takes",
            "launch\nset wz -1\n": "WZ must be",
            "launch\nset wz scan:[f(1)]\n": "none of the forms",
            "launch\nset wz scan1:[1,2]\nset wh scan1:[1]\n": "scan1 has 1 values here, but 2",
            "launch\nset wz scan:range(1,99)\nset wh scan:range(1,99)\n": "more than 4096 points",
            "launch --rwgt_name=a<b\n": "a weight's name needs",
            "launch --fast\n": "launch takes",
            "launch\nshell ls\n": "'shell ls' is neither",
            "change output 2.0\nlaunch\n": "'change output 2.0' is not supported",
            "change helicity maybe\nlaunch\n": "True or False",
            "change model nowhere\nlaunch\n": "'nowhere' was not found",
        }.items():
            with self.subTest(commands):
                self.refused(commands, pattern)
        path = self.file("reweight_card.dat", "launch\n")
        self.assert_refused(lhe(EVENTS), "either param cards or", "--reweight-card", path)


class Changes(CardTest):
    def test_helicity(self):
        content = lhe([event((2, -2, 11, -11), spins=(-1, 1, -1, 1))])
        text = self.with_card("launch\nset wz 4\nchange helicity False\nlaunch\nset wz 4", content)
        for name, spins in ("rwgt_1", (-1, -1)), ("rwgt_2", None):
            ratio = drell_yan(2, 90, 0.6, spins, width=4) / drell_yan(2, 90, 0.6, spins)
            self.assert_all_close(weights(text, name), [0.25 * ratio])

    def test_process_and_model(self):
        self.file("wide.dat", card(WZ=4))
        commands = "launch\nchange process p p > e+ e- / z\nlaunch\nchange model heft\n"
        commands += "change process d d~ > e+ e-\nchange process u u~ > e+ e- / a --add\n"
        content = lhe(EVENTS, banner("generate p p > e+ e-"))
        text = self.with_card(commands + "launch\nwide.dat\n", content, warning="^")
        self.assertEqual(weights(text, "rwgt_1"), [0.25] * 3)
        self.assert_all_close(weights(text, "rwgt_2"), expected(z=0))
        self.assert_all_close(weights(text, "rwgt_3"), expected(photon=0, width=4))

    def test_events_that_the_new_process_lacks(self):
        commands = "change process d d~ > e+ e-\nlaunch\n"
        self.refused(commands, "none of the processes")
        text = self.with_card("change allow_missing_finalstate True\n" + commands)
        self.assertEqual(weights(text, "rwgt_1"), [0] * 3)


class Generated(CardTest):
    def setUp(self):
        super().setUp()
        self.model = portal_model.write(self.place)

    def generate(self, process, *flags, output="events.lhe"):
        flags = ("--model", self.model, "--sqrts", 1000, "--backend", "ref", "--events", 20, *flags)
        return run(SIGMAKIN, "generate", "--process", process, *flags, "-o", self.place / output)

    def ratios(self, process, commands):
        self.assertEqual(self.generate(process).returncode, 0)
        path = self.file("reweight_card.dat", commands)
        content = (self.place / "events.lhe").read_text()
        self.reweight(content, "--reweight-card", path, "--model", self.model, cards=())
        return [weight["ratio"] for weight in self.report["weights"]]

    def test_points_of_any_size_and_a_zero(self):
        left, right = (0, 1e-15, -3e-6, 1e-6, 5e-6, 1e3), (0, 2e-6, -1e-6, 7e-6)
        commands = f"change helicity False\nlaunch\nset cLL scan:{list(left)}\n"
        ratios = self.ratios("e+ e- > mu+ mu-", commands + f"set wilson 2 2 scan:{list(right)}")
        wanted = [(a * a + b * b) / 2e-6**2 for a in left for b in right]
        self.assert_all_close(ratios, wanted, 1e-9)

    def test_two_insertions_of_a_coupling_that_is_not_linear(self):
        commands = "launch\nset y0 scan:[0.1*i for i in range(1, 9)]\nset mn -50\n"
        self.assert_all_close(
            self.ratios("e+ e- > lq lq~", commands), [(k / 3) ** 4 for k in range(1, 9)], 1e-9
        )

    def test_generate_adds_what_reweight_would(self):
        commands = "launch --rwgt_name=twice\nset cLL 4e-6\n"
        self.assert_all_close(self.ratios("e+ e- > mu+ mu-", commands), [4])
        flags = ("--reweight-card", self.place / "reweight_card.dat", "--json")
        done = self.generate("e+ e- > mu+ mu-", *flags, output="both.lhe")
        self.assertEqual(json.loads(done.stdout)["events"], 20)
        self.assertEqual((self.place / "both.lhe").read_text(), self.result.read_text())

    def test_generate_refuses_a_bad_card_before_it_integrates(self):
        for line, pattern in ("set nope 1", "no parameter"), ("set MLQ 90", "external particle"):
            path = self.file("reweight_card.dat", f"launch\n{line}\n")
            self.assert_fails(self.generate("e+ e- > lq lq~", "--reweight-card", path), pattern)
            self.assertEqual(list(self.place.glob("events*")), [])


if __name__ == "__main__":
    unittest.main()
