"""The weights of `sigmakin reweight`, against MadGraph's ratios and closed formulae."""

import itertools
import re
import unittest

from reweighted import (
    OLD_CARD,
    REFERENCE,
    ReweightTest,
    banner,
    card,
    drell_yan,
    drell_yan_ratio,
    event,
    lhe,
    weights,
)

LEGS = (2, -2, 11, -11)
TOPS = event((21, 21, 6, -6), 500, masses=(0, 0, 173, 173))


def reference(name):
    """Its events, and its process line."""
    text = (REFERENCE / f"{name}.lhe").read_text()
    return re.findall(r"(?s)<event>.*?</event>\n", text), re.findall("generate .*", text)[0]


def reference_card(name):
    return [(REFERENCE / f"{name}.dat").read_text()]


class Values(ReweightTest):
    def test_madgraph(self):
        self.assert_madgraphs("*", "ref")

    def test_generated_events(self):
        self.assert_round_trip("e+ e- > mu+ mu-", card(MZ=92, WZ=3), "--beams", "60,35")

    def test_compiled_kernels(self):
        events = [event(LEGS, 88), event(LEGS, 93, spins=(1, -1, -1, 1))]
        expected = [drell_yan_ratio(2, 88, 0.6) / 4, drell_yan_ratio(2, 93, 0.6, (1, -1)) / 4]
        self.assert_all_close(weights(self.reweight(lhe(events), "--backend", "cpu")), expected)

    def test_same_card_gives_the_own_weight(self):
        own = (414.03412, 0.1 + 0.2, -1e-7 / 3)
        events = [event(LEGS, rapidity=3, digits=6, weight=weight) for weight in own]
        self.assertEqual(weights(self.reweight(lhe(events), cards=[OLD_CARD])), list(own))

    def test_flavours_beams_and_helicities(self):
        events, expected, summed = [], [], []
        signs = (1, -1)
        for quark, lepton, beam, order, q, spin in itertools.product(
            (1, 2, 3, 4), (11, 13), signs, signs, signs, signs
        ):
            pdgs = (beam * quark, -beam * quark, order * lepton, -order * lepton)
            spins = (beam * q, -beam * q, order * spin, -order * spin)
            events.append(event(pdgs, 85, 0.6 * beam * order, spins, rapidity=beam * 1.5))
            expected.append(drell_yan_ratio(quark, 85, 0.6, (q, spin)) / 4)
            summed.append(drell_yan_ratio(quark, 85, 0.6) / 4)
        text = lhe(events, banner("generate p p > l+ l-"))
        self.assert_all_close(weights(self.reweight(text)), expected)
        self.assertEqual(self.report["subprocesses"], 2)
        self.assert_all_close(weights(self.reweight(text, "--helicities", "summed")), summed)

    def test_helicities_that_are_missing(self):
        events = [event(LEGS, 85, spins=spins) for spins in ((0, 0, 0, 0), (1, -1, 9, 9))]
        old, new = (
            sum(drell_yan(2, 85, 0.6, (1, spin), width=width) for spin in (1, -1))
            for width in (2.441404, 4)
        )
        expected = [drell_yan_ratio(2, 85, 0.6) / 4, new / old / 4]
        self.assert_all_close(weights(self.reweight(lhe(events))), expected)

    def test_alpha_s(self):
        events = [TOPS.replace(" 0.118\n", f" {x}\n") for x in (0.118, -1, "nan", "Infinity")]
        result = self.reweight(lhe(events), cards=[card(aS=0.236)], warning="differ in aS")
        self.assert_all_close(weights(result), [0.25, 1, 1, 1])

    def test_without_hadrons_alpha_s_can_be_the_cards(self):
        def of_gluons(alpha_s):
            return lhe([TOPS.replace(" 0.118\n", f" {alpha_s}\n")]).replace("2212 2212", "21 21")

        new = [card(aS=0.236)]
        self.assert_all_close(weights(self.reweight(of_gluons(0.118), cards=new)), [1])
        result = self.reweight(of_gluons(0.1), cards=new, warning="differ in aS")
        self.assert_all_close(weights(result), [0.25])

    def test_one_outgoing_particle(self):
        rows = "5 -1 0 0 0 0 0 0 62.323030 62.5 4.7 0 1\n-5 -1 0 0 0 0 0 0 -62.323030 62.5 4.7 0 1"
        text = f"<event>\n3 1 1 125 -1 0.1\n{rows}\n25 1 1 2 0 0 0 0 0 125 125 0 0\n</event>\n"
        self.assert_all_close(weights(self.reweight(lhe([text]), cards=[card(ymb=9.4)])), [4])

    def test_zeros_keep_the_orders(self):
        """Without the top's Yukawa coupling, the lowest order would be Higgs-strahlung."""
        events = [
            re.sub(r"(?m)^(-?)11 (-1.*) \S+$", r"\g<1>2 \2 9", x) for x in reference("epem_ttxh")[0]
        ]
        result = self.reweight(lhe(events), cards=[card(ymt=0), card(ymt=346)], warning="are 0")
        self.assertEqual(weights(result), [0] * 6)
        self.assert_all_close(weights(result, "sigmakin_2"), [4] * 6)

    def test_decays_without_resonance_lines(self):
        """The ratio is that of the sum over both pairings, so it lies between theirs."""
        events, line = reference("chain_zz_alike")
        rows = events[0].splitlines(keepends=True)
        electrons = [k for k, row in enumerate(rows) if row.startswith("11 1 ")]
        crossed = [*rows]
        for k, other in zip(electrons, reversed(electrons)):
            crossed[k] = " ".join(rows[other].split(" ")[:4] + rows[k].split(" ")[4:])
        bare = events[0].replace("\n23 2 ", "\n23 3 ")
        text = lhe([events[0], "".join(crossed), bare], banner(line))
        *paired, summed = weights(self.reweight(text, cards=reference_card("couplings")))
        self.assertLess(min(paired), summed)
        self.assertLess(summed, max(paired))


class Masses(ReweightTest):
    def test_changed_mass_is_refused(self):
        bosons = event((11, -11, 24, -24), 500, masses=(0, 0, 80.419, 80.419))
        self.assert_refused(
            lhe([TOPS]), "card0.dat changes MT, .* t, from 173 to 172.5", cards=[card(MT=172.5)]
        )
        self.assert_refused(lhe([bosons]), r"changes MW \(through aEWM1", cards=[card(aEWM1=128)])
        self.assert_refused(
            lhe([TOPS], banner(old=card(MT=172))),
            "mass of 173 GeV, but the old card gives 172",
            cards=[card(MT=172)],
        )

    def test_light_masses_that_the_card_lacks(self):
        events = [event(LEGS, masses=(0, 0, 0.1, 0.1))]
        result = self.reweight(lhe(events), warning="e- has another mass")
        self.assert_all_close(weights(result), [drell_yan_ratio(2, 90, 0.6) / 4])

    def test_light_masses_that_the_events_lack(self):
        text = lhe([event((5, -5, 11, -11), 8), event((5, -5, 11, -11), 90)])
        result = self.reweight(text, warning=r"\A.* with MB = 0\n\Z")
        self.assert_all_close(weights(result), [drell_yan_ratio(5, e, 0.6) / 4 for e in (8, 90)])

    def test_narrow_resonance_keeps_its_mass(self):
        """e+ e- > a h, h > b b~ with heavier quarks than the card's, right on the peak."""
        rows = [
            "13 -1 0 0 0 0 0 0 125 125 0",
            "-13 -1 0 0 0 0 0 0 -125 125 0",
            "22 1 1 2 0 0 -93.75 0 0 93.75 0",
            "25 2 1 2 0 0 93.75 0 0 156.25 125",
            *(f"{s * 5} 1 4 4 0 0 46.875 {s * (62.5**2 - 25) ** 0.5} 0 78.125 5" for s in (1, -1)),
        ]
        text = "<event>\n6 1 1 1 1 1\n" + "".join(f"{row} 0 9\n" for row in rows) + "</event>\n"
        text = text.replace("\n13 ", "\n15 ").replace("\n-13 ", "\n-15 ")
        header = banner("generate ta+ ta- > a h, h > b b~", old=card(MTA=0))
        new = card(MTA=0, WH=2 * 6.382339e-3)
        result = self.reweight(lhe([text], header), cards=[new], warning="b has another mass")
        self.assert_all_close(weights(result), [0.25], 1e-9)

    def on_peak(self, digits, old_width):
        line = "\n23 2 1 2 0 0 0 0 0 91.188 91.188 0 9\n</event>"
        text = event(LEGS, 91.187, rapidity=1, digits=digits).replace(" 1 1 2 ", " 1 5 5 ")
        text = text.replace("<event>\n4", "<event>\n5").replace("\n</event>", line)
        return lhe([text], banner(old=card(WZ=old_width)))

    def reweight_peak(self, digits, old_width, new, warning):
        self.reweight(self.on_peak(digits, old_width), cards=[new], warning=warning)

    def test_a_peak_that_leaves_the_sample(self):
        warning = "peak of z lies where the sample has few events"
        self.reweight_peak(16, 0.1, card(WZ=0.1, MZ=91.4), None)
        self.reweight_peak(16, 0.1, card(WZ=0.1, MZ=91.6), warning)
        self.reweight_peak(16, 0.1, card(WZ=0.1, MZ=90.8), warning)
        self.reweight_peak(16, 0.1, card(WZ=0.9), None)
        self.reweight_peak(16, 0.1, card(WZ=1.1), warning)

    def test_a_peak_that_the_digits_cannot_show(self):
        for digits, old, new, warning in (
            (7, 1e-2, 2e-2, None),
            (7, 1e-9, 1e-9, None),
            (16, 1e-9, 2e-9, None),
            (16, 2, 0, "z has no width"),
        ):
            self.reweight_peak(digits, old, card(WZ=new), warning)
        refusal = "changes the peak of z, which is too narrow for the digits of the file"
        self.assert_refused(self.on_peak(7, 1e-9), refusal, cards=[card(WZ=2e-9)])


class Banners(ReweightTest):
    def ratio(self, *commands, flags=(), legs=LEGS, **options):
        text = lhe([event(legs, 85, weight=1, **options)], banner(*commands))
        return weights(self.reweight(text, *flags))[0]

    def test_process_lines(self):
        full, only_z = drell_yan_ratio(2, 85, 0.6), drell_yan_ratio(2, 85, 0.6, photon=0)
        cases = {
            ("import model loop_sm-no_b_mass --modelname", "generate p p > l+ l- EW<=2"): full,
            ("generate p p > l+ l- / z # a remark",): 1,
            ("define v = 22 | h", "generate p p > l+ l\\", "- / v --no_warning=duplicate"): only_z,
            ("define q = p / g", "generate q q > 11 -11 /a QCD=0 @3"): only_z,
            ("generate p p > z > l+ l- QED==2",): only_z,
            ("define v = a | z", "generate p p > v > l+ l-"): full,
            ("generate p p > l+ l- $$ a",): only_z,
            ("generate p p > l+ l- QED^2==4",): full,
            ("generate p p > z{T}, z > l+ l-",): only_z,
            ("generate p p > z, z > all all",): only_z,
            ("generate p p > l+ l- / z", "generate p p > l+ l-"): full,
            ("generate p p > l+ l- 2j", "add process p p > l+ l- / a"): only_z,
            ("import model heft", "import model sm", "generate p p > l+ l-"): full,
        }
        for commands, expected in cases.items():
            with self.subTest(commands):
                self.assert_close(self.ratio(*commands), expected, 1e-11)

    def test_process_numbers(self):
        lines = ("generate p p > l+ l- / z @7", "add process p p > l+ l- / a")
        self.assertEqual(self.ratio(*lines, process=7), 1)
        only_z = drell_yan_ratio(2, 85, 0.6, photon=0)
        self.assert_close(self.ratio(*lines, process=2), only_z, 1e-11)
        photon = drell_yan(2, 85, 0.6, z=0)
        z = drell_yan(2, 85, 0.6, photon=0)
        self.assert_close(
            self.ratio(*lines, process=0), (photon + only_z * z) / (photon + z), 1e-11
        )

    def test_polarised_legs(self):
        line = "generate p p > e+ e-{L}"
        ratio = self.ratio(line, spins=(1, -1, -1, 1))
        self.assert_close(ratio, drell_yan_ratio(2, 85, 0.6, (1, -1)), 1e-11)
        self.assert_refused(lhe([event(LEGS)], banner(line)), "needs the event's helicities")

    def test_process_flag(self):
        flags = ("--process", "define x = e+ e-; p p > x x j; p p > x x / z")
        self.assertEqual(self.ratio("generate p p > l+ l- [QCD]", flags=flags), 1)
        flags = ("--process", "generate p p > l+ l- j", "--process", "add process p p > l+ l- / z")
        self.assertEqual(self.ratio("generate p p > l+ l-", flags=flags), 1)

    def test_a_veto_has_the_run_cards_range(self):
        """The event is half a width from the peak, and the new card changes only the Z's width."""

        def weight(bwcutoff):
            run_card = f"<MGRunCard>\n {bwcutoff} = bwcutoff ! widths\n</MGRunCard>\n"
            header = banner("generate p p > l+ l- $ z", extra=run_card)
            return weights(self.reweight(lhe([event(LEGS)], header)))

        self.assertEqual(weight("1.5d1"), [0.25])
        self.assert_all_close(weight("1d-2"), [0.25 * drell_yan_ratio(2, 90, 0.6)])

    def test_unsupported(self):
        cases = {
            ("import model absent", "generate g g > h"): "says 'import model absent'",
            ("import model /a/smeft_sm/",): "smeft_sm",
            ("add model taudecay_UFO",): "add model",
            ("generate p p > l+ l- [QCD]",): r"says 'generate .*\[QCD\]', but loop corrections",
            ("generate p p > l+ l- QED^2==2",): "has no tree diagram|vanishes",
            ("generate p p > t t~",): "event 1 .*'u u~ > e- e\\+' is none of the processes",
            ("generate p p > l+ l- / z a",): "has no tree diagram",
        }
        for commands, pattern in cases.items():
            with self.subTest(commands):
                self.assert_refused(lhe([event(LEGS)], banner(*commands)), pattern)

    def test_other_frame(self):
        events = [event(LEGS, spins=(1, -1, -1, 1))]
        usual, other = (
            lhe(events, banner(extra=f"<MGRunCard>\n {legs} = me_frame ! 3\n</MGRunCard>\n"))
            for legs in ("[1, 2]", "3, 4")
        )
        self.reweight(usual)
        self.assert_refused(other, "me_frame")
        self.reweight(other, "--helicities", "summed")

    def test_spacelike_widths(self):
        ours = "<sigmakin version='1'>\nspacelike-widths = {}\n</sigmakin>\n"
        cases = [
            (banner(), (), "kept"),
            (banner(version="#5.2.2.1"), (), "kept"),
            (banner(version="2.7.3"), (), "kept"),
            (banner(version="2.9.18"), (), "zero"),
            (banner(version="3.5.7"), (), "zero"),
            (banner("set zerowidth_tchannel F", version="3.7.0"), (), "kept"),
            (banner(version="3.5.7"), ("--spacelike-widths", "kept"), "kept"),
            (banner(extra=ours.format("zero")), (), "zero"),
            (banner(extra=ours.format("kept")), (), "kept"),
        ]
        for header, flags, convention in cases:
            (weight,) = weights(self.reweight(lhe([TOPS], header), *flags, cards=[card(WT=20)]))
            self.assertEqual(self.report["spacelike_widths"], convention)
            self.assertEqual(weight == 0.25, convention == "zero")


class Events(ReweightTest):
    def test_refusals(self):
        good = event(LEGS)
        row = good.splitlines(keepends=True)[-2]
        cases = {
            event(LEGS, spins=(1, 1, 1, 1)): "its helicities have a matrix element of zero",
            event((2, -2, 1, -3)): r"'u u~ > d s~' has no tree diagram",
            event((2, -2, 11, -13)): "does not conserve electron number",
            event((2, -2, 1000022, 1000022)): "no particle with PDG code 1000022",
            event((21, 21, 21, 21), cosine=1): "its matrix element is not finite",
            good.replace("4.5", "4.6", 1): "off shell",
            good.replace("\n4 1", "\n13 1").replace(row, row * 10): "more external particles",
        }
        for text, pattern in cases.items():
            with self.subTest(pattern):
                self.assert_refused(lhe([good, text]), f"event 2 cannot be reweighted: .*{pattern}")

    def test_unknown_values(self):
        without_z, without_h = (re.sub(f".* # {name}", "", card()) for name in ("WZ", "WH"))
        self.assert_refused(lhe([event(LEGS)]), "WZ .* is missing", cards=[without_z])
        self.reweight(lhe([event(LEGS)]), cards=[without_h])


if __name__ == "__main__":
    unittest.main()
