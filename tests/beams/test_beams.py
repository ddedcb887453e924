"""Polarised, radiating and unlike beams: their cross sections, their events, and bad requests."""

import math
import statistics
import unittest

import toy_pdf
from beam_checks import BeamChecks, nucleon, other_toy, w_luminosity
from generated import GenerateTest
from programs import SIGMAKIN, ProgramTest, run


class CrossSections(BeamChecks, ProgramTest):
    backend = "ref"


def run_card(file):
    lines = file.root.find("header/MGRunCard").text.strip().splitlines()
    return {name: value for value, name in (line.split(" = ") for line in lines)}


class Events(GenerateTest):
    def events(self, process, count, *flags):
        return self.generate(
            process, *flags, "--backend", "ref", "--events", count, "--accuracy", 0.05
        )[1]

    def test_helicities_follow_the_polarisation(self):
        file = self.events("e+ e- > mu+ mu- / z", 600, "--sqrts", 50, "--polarisation", "30,-60")
        pairs = [tuple(leg.helicity for leg in event.with_status(-1)) for event in file.events]
        self.assertEqual(set(pairs), {(1, -1), (-1, 1)})
        self.assert_fraction(pairs.count((1, -1)), 600, 1.3 * 1.6 / (1.3 * 1.6 + 0.7 * 0.4))
        self.assertEqual([run_card(file)[f"polbeam{side}"] for side in "12"], ["30", "-60"])

    def test_only_the_radiating_beam_loses_energy(self):
        flags = ("--beams", "100,200", "--pdf", "none,isronlyll")
        file = self.events("e+ e- > z h", 100, *flags)
        self.assertEqual(file.beams[:8], [-11, 11, 100, 200, 0, 0, 0, 0])
        legs = [event.with_status(-1) for event in file.events]
        for first, second in legs:
            self.assert_close(first.momentum[3], 100, 1e-9)
            self.assertLessEqual(second.momentum[0], 200 + 1e-7)
        self.assertLess(min(second.momentum[0] for _, second in legs), 190)
        card = run_card(file)
        self.assertEqual((card["lpp1"], card["lpp2"], card["pdlabel"]), ("0", "3", "isronlyll"))

    def test_the_file_names_each_beam_and_set(self):
        pdf = f"{toy_pdf.write(self.folder())},{other_toy(self.folder())}"
        flags = ("--sqrts", 600, "--pdf", pdf, "--beam-particles", "2112,P", "--scale", 80)
        file = self.events("p p > w+", 2000, *flags)
        self.assertEqual(file.beams[:8], [2112, 2212, 300, 300, 0, 0, 990000, 990100])
        momenta = (event.with_status(1)[0].momentum for event in file.events)
        rapidities = [math.atanh(along / energy) for energy, _, _, along in momenta]
        expected = w_luminosity(nucleon(80, "n"), nucleon(80, tilt=4), 600)[1]
        error = statistics.stdev(rapidities) / math.sqrt(2000)
        self.assertLess(abs(statistics.mean(rapidities) - expected), 4 * error)
        self.assertGreater(abs(expected), 8 * error)

    def test_a_photons_source_is_the_beam(self):
        flags = ("--beams", "30,900", "--pdf", f"iww,{toy_pdf.write(self.folder())}")
        flags += ("--beam-particles", "e+,p~")
        file = self.events("a g > b b~", 20, *flags)
        self.assertEqual(file.beams[:8], [-11, -2212, 30, 900, 0, 0, 0, 990000])
        card = run_card(file)
        self.assertEqual([card[name] for name in ("lpp1", "lpp2")], ["-3", "-1"])
        self.assertEqual([card[name] for name in ("pdlabel1", "pdlabel2")], ["iww", "lhapdf"])


class Refusals(ProgramTest):
    def test_each_names_its_cause(self):
        toy = toy_pdf.write(self.folder())
        for process, flags, words in (
            ("e+ e- > z h", "--pdf eva", "eva (W, Z and photon"),
            ("a a > w+ w-", "--pdf iww,EDFF", "edff (gamma-UPC"),
            ("a a > w+ w-", "--pdf iww", "as in beam-particles=e+,e-"),
            ("a a > w+ w-", "--beam-particles e+,e-", "such as to iww"),
            ("e+ e- > z h", "--pdf iww", "no incoming particle"),
            ("e+ e- > z h", "--pdf isronlyll,iww", "iww has no density of e-"),
            ("e+ e- > z h", "--pdf isronlyll,", "pdf takes"),
            ("e+ e- > z h", "--pdf isronlyll --beam-particles e-,e+", "beam 1 cannot be e-"),
            ("e+ e- > z h", "--beam-particles e+,lead", "not 'lead'"),
            ("e+ e- > z h", "--polarisation 30", "polarisation takes"),
            ("e+ e- > z h", "--polarisation 0,101", "polarisation takes"),
            ("e+ e-{L} > z h", "--polarisation 0,80", "fixes the helicity"),
            ("e+ e- > z h", "--alphas-running --set aS=0.9", "too large to run"),
            ("z z > h h", "--polarisation 0,80", "neither a fermion nor"),
            ("e+ e- > mu+ mu-", "--pdf isronlyll", "diverges"),
            ("p p > z", f"--pdf {toy} --polarisation 10,0", "beam 1 cannot be polarised"),
            ("p p > z", f"--pdf {toy} --beam-particles p,e-", "beam 2 cannot be e-"),
            ("p p > z", f"--pdf {toy} --beam-particles none,p", "beam 1 cannot be none"),
            ("p p > z", f"--pdf {toy} --scale et", "scale=et is zero"),
            ("p p > z", f"--pdf {toy} --factorisation-scale 0", "factorisation-scale"),
        ):
            with self.subTest(process=process, flags=flags):
                common = ("--process", process, "--sqrts", 500, "--backend", "ref")
                done = run(SIGMAKIN, "xsec", *common, *flags.split())
                self.assertNotEqual(done.returncode, 0)
                self.assertIn(words, done.stderr)


if __name__ == "__main__":
    unittest.main()
