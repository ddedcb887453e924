"""Event files of a UFO model."""

import re
import unittest

import portal_model
import toy_pdf
from generated import COLOURS, GenerateTest

COLOURS.update({9000042: (1, 0), -9000042: (0, 1), 9000021: (1, 1)})


class Events(GenerateTest):
    def setUp(self):
        self.model = portal_model.write(self.folder())

    def events(self, process, *flags, **options):
        common = ("--model", self.model, "--sqrts", 1000, "--backend", "ref", "--events", 200)
        return self.generate(process, *common, *flags, **options)

    def test_quantum_numbers(self):
        for process, block in (
            ("e+ e- > lq lq~", ("9000042", "lq lq~", "2", "1", "3", "1")),
            ("e+ e- > oct oct", ("9000021", "oct", "0", "2", "8", "0")),
        ):
            _, file = self.events(process)
            pattern = r"Block QNUMBERS (\d+) # (.*)\n" + r" +\d (\S+) #.*\n" * 4
            blocks = re.findall(pattern, file.root.find("header/slha").text)
            self.assertCountEqual(blocks, [block, ("9000000", "s0", "0", "1", "1", "0")])
            for particle in file.events[0].with_status(1):
                self.assertEqual(sum(map(bool, particle.tags)), 1 + (block[4] == "8"))

    def test_majorana_fermion_of_negative_mass(self):
        """A scalar decays to equal helicities, and the neutrino's is fixed."""
        for neutrino, helicity in (("ve", -1), ("ve~", 1)):
            _, file = self.events(f"e+ e- > n {neutrino}")
            for event in file.events:
                heavy, light = event.with_status(1)
                self.assertEqual((heavy.pdg, heavy.mass), (9900012, 50))
                self.assertEqual((heavy.helicity, light.helicity), (helicity, helicity))

    def test_each_peak_is_listed_as_its_resonance(self):
        _, file = self.events("e+ e- > chi chi~ eta")
        peaks = {(p.pdg, round(p.mass)) for event in file.events for p in event.with_status(2)}
        self.assertEqual(peaks, {(9000000 + k, 100 + 100 * k) for k in range(1, 5)})

    def test_flavours_of_a_four_fermion_vertex_stay_apart(self):
        """The vertex is left-handed in u and right-handed in d, in every subprocess."""
        pdf = toy_pdf.write(self.folder())
        _, file = self.events("p p > j j", "--pdf", pdf, "--cut", "ptj=100")
        seen = {(p.pdg, p.helicity) for event in file.events for p in event.particles}
        self.assertEqual(seen, {(2, -1), (-2, 1), (1, 1), (-1, -1)})

    def test_the_banner_is_a_card(self):
        output = self.folder() / "events.lhe"
        first, _ = self.events("e+ e- > mu+ mu-", "--set", "cRR=-5e-6", output=output)
        again, _ = self.events("e+ e- > mu+ mu-", "--card", output)
        plain, _ = self.events("e+ e- > mu+ mu-")
        self.assertEqual(again["sigma_pb"], first["sigma_pb"])
        self.assert_close(first["sigma_pb"], plain["sigma_pb"] * (4 + 25) / 4, 0.02)


if __name__ == "__main__":
    unittest.main()
