"""What `sigmakin generate` chooses unasked: scales, beams' helicities and the file's header."""

import json
import math
import unittest

import toy_pdf
from generated import GenerateTest, total
from programs import SIGMAKIN, run

GF, MW, PICOBARN = 1.16639e-5, 80.419002445756, 3.893793721e8
# MadEvent's alpha_s for 0.130 at MZ, on each side of both thresholds.
TWO_LOOPS = {1.2: 0.61421345, 2.0718003: 0.39117326, 4.7: 0.26232936, 13.062228: 0.19336879}


def transverse_mass(particles):
    energy, _, _, along = total(particles)
    return math.sqrt(energy**2 - along**2)


class Defaults(GenerateTest):
    def protons(self, process, *flags, pdf=None):
        flags = ("--pdf", pdf or toy_pdf.write(self.folder()), "--sqrts", 5000, *flags)
        return self.generate(process, *flags, "--backend", "ref", "--events", 40)

    def test_max_mt_is_the_largest_transverse_mass(self):
        for process, flags, objects in (
            ("g g > g g", ("--cut", "ptj=300"), [[0], [1]]),
            ("u u~ > e+ e- g", ("--cut", "ptj=30", "--cut", "mmll=10"), [[0, 1], [2]]),
            ("u u~ > t t~, t > b w+", (), [[0, 1], [2]]),
        ):
            summary, file = self.protons(process, "--scale", "max-mt", *flags)
            self.assertEqual((summary["scale"], summary["alpha_s"]), ("max-mt", None))
            for event in file.events:
                legs = event.with_status(1)
                expected = max(transverse_mass([legs[k] for k in group]) for group in objects)
                self.assert_close(event.scale, expected, 1e-7)
                self.assert_close(event.alpha_s, toy_pdf.alpha_s(expected), 1e-3)

    def test_the_scale_stays_inside_the_grid(self):
        """Below it the densities vanish, and a slow neutrino would lose most of its rate."""
        flags = ("--pdf", toy_pdf.write(self.folder()), "--beams", "3,0.938", "--backend", "ref")
        flags += ("--accuracy", 0.01, "--events", 40)
        default, file = self.generate("vm p > mu- j", *flags)
        for event in file.events:
            self.assert_close(event.scale, 1.3, 1e-9)
        fixed, _ = self.generate("vm p > mu- j", *flags, "--scale", 1.3)
        self.assert_close(default["sigma_pb"], fixed["sigma_pb"], 1e-3)

    def test_only_a_named_scale_fixes_the_shower(self):
        fixed, file = self.protons("g g > g g", "--cut", "ptj=300", "--alphas", 0.13)
        self.assertEqual((fixed["scale"], fixed["alpha_s"]), (91.188, 0.13))
        for event in file.events:
            self.assert_close(event.scale, event.particles[2].pt, 1e-9)
        flags = ("--cut", "ptj=300", "--alphas", 0.13, "--scale", 91.188)
        named, file = self.protons("g g > g g", *flags)
        self.assertEqual(named["sigma_pb"], fixed["sigma_pb"])
        self.assertEqual({event.scale for event in file.events}, {91.188})

    def test_leptons_shower_from_their_energy_with_the_cards_alpha_s(self):
        _, file = self.generate("e+ e- > u u~", "--backend", "ref", "--sqrts", 500, "--events", 9)
        self.assertEqual({(event.scale, event.alpha_s) for event in file.events}, {(500, 0.118)})

    def test_a_lone_product_has_the_spin_of_its_partons(self):
        _, file = self.protons("p p > w+")
        spins = [[particle.helicity for particle in event.particles] for event in file.events]
        self.assertEqual({tuple(row) for row in spins}, {(-1, 1, -1), (1, -1, 1)})

    def test_a_lone_grid_gets_a_running_alpha_s(self):
        grid = self.folder() / "lone.dat"
        grid.write_bytes((toy_pdf.write(self.folder()) / "toy_0000.dat").read_bytes())
        _, file = self.protons("g g > g g", "--cut", "ptj=300", "--alphas-mz", 0.13, pdf=grid)
        for event in file.events:
            one_loop = 1 / (1 / 0.13 + 23 / (6 * math.pi) * math.log(event.scale / 91.188))
            self.assertTrue(0.98 * one_loop < event.alpha_s < one_loop)
        xsec = ("xsec", "--backend", "ref", "--process", "e+ e- > mu+ mu-", "--sqrts", 50, "--json")
        for scale, expected in {**TWO_LOOPS, 91.1876: 0.13}.items():
            facts = json.loads(self.output(SIGMAKIN, *xsec, "--alphas-mz", 0.13, "--scale", scale))
            self.assert_close(facts["alpha_s"], expected, 2e-3)

    def test_a_neutrino_beam_has_one_helicity(self):
        flags = ("--backend", "ref", "--sqrts", 10, "--events", 20)
        expected = GF**2 * 100 / math.pi / (1 + 100 / MW**2) * PICOBARN
        summary, file = self.generate("vm e- > mu- ve", *flags)
        self.assert_close(summary["sigma_pb"], expected, 1e-3)
        self.assert_close(sum(event.weight for event in file.events) / 20, expected, 1e-3)
        self.assertEqual({event.particles[0].helicity for event in file.events}, {-1})
        both = ("xsec", "--process", "ve vm > ve vm", *flags[:4], "--json")
        expected = GF**2 * 100 / (2 * math.pi) / (1 + 100 / 91.188**2) * PICOBARN
        self.assert_close(json.loads(self.output(SIGMAKIN, *both))["sigma_pb"], expected, 1e-3)

    def test_init_names_the_hadron_of_the_set(self):
        folder = toy_pdf.write(self.folder())
        info = folder / "toy.info"
        lines = [line for line in info.read_text().splitlines() if "Particle" not in line]
        info.write_text("\n".join([*lines, "Particle: -2212\n"]))
        flags = ("--process", "p p~ > z", "--pdf", folder, "--sqrts", 500, "--backend", "ref")
        text = run(SIGMAKIN, "generate", *flags, "--events", 1, "-o", "-").stdout
        self.assertIn("<init>\n-2212 2212 ", text)
        self.assertIn("\n-1 = lpp1\n", text)

    def test_the_header_has_what_madgraphs_tools_need(self):
        _, file = self.protons("g g > t t~ g", "--cut", "ptj=200", "--scale", "ht/2")
        init = file.root.find("init")
        rows = [*init.text.splitlines(), f"<generator name version>{init[0].text}"]
        self.assertEqual(sum(len(row.split()) == 4 for row in rows), 1)
        lines = file.root.find("header/MGRunCard").text.strip().splitlines()
        card = {name: value for value, name in (line.split(" = ") for line in lines)}
        expected = {"nevents": "40", "ebeam1": "2500", "ebeam2": "2500", "lpp2": "1", "ickkw": "0"}
        expected |= {"dynamical_scale_choice": "3", "ptj": "200", "ptl": "0", "etaj": "-1"}
        expected |= {"bwcutoff": "15", "event_norm": "average", "lhaid": "990000"}
        self.assertEqual({name: card[name] for name in expected}, expected)
        slha = file.root.find("header/slha").text
        masses = slha.partition("Block MASS\n")[2].partition("Block")[0].splitlines()
        widths = [line.removeprefix("DECAY") for line in slha.splitlines() if "DECAY" in line]
        for lines in masses, widths:
            codes = sorted(int(line.split()[0]) for line in lines)
            self.assertEqual(codes, [*range(1, 7), *range(11, 17), *range(21, 26)])


if __name__ == "__main__":
    unittest.main()
