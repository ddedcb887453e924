"""Events have the colour flows that MadEvent writes: none that is suppressed by 1 / N."""

import unittest

from generated import GenerateTest


class LeadingFlows(GenerateTest):
    def flows(self, process, *cuts):
        """Each flow that occurs, as the pairs of legs that share a tag, counted from 1."""
        flags = ("--sqrts", 500, "--backend", "ref", "--accuracy", 0.1, "--events", 200)
        _, file = self.generate(process, *flags, *cuts)
        found = set()
        for event in file.events:
            ends = {}
            for number, leg in enumerate(event.with_status(-1) + event.with_status(1), 1):
                for tag in filter(None, leg.tags):
                    ends[tag] = ends.get(tag, "") + str(number)
            found.add(" ".join(sorted(ends.values())))
        return found

    def test_a_gluon_carries_colour(self):
        self.assertEqual(self.flows("u u~ > t t~"), {"13 24"})
        self.assertEqual(self.flows("u u~ > t t~ g", "--cut", "ptj=50"), {"13 25 45", "15 24 35"})

    def test_the_same_flow_leads_where_another_diagram_gives_it(self):
        self.assertEqual(self.flows("u u > u u", "--cut", "ptj=100"), {"13 24", "14 23"})
        self.assertEqual(self.flows("u u~ > t t~ QCD=0"), {"12 34"})
        self.assertEqual(self.flows("u u~ > t t~ QED=2"), {"12 34", "13 24"})

    def test_flows_follow_the_angle(self):
        """The quark takes the first gluon's colour with the chance u² / (t² + u²)."""
        flags = ("--sqrts", 500, "--backend", "ref", "--cut", "ptj=100", "--events", 1000)
        _, file = self.generate("g g > u u~", *flags)
        count = expected = 0
        for event in file.events:
            first, second, quark, _ = event.particles
            cosine = quark.momentum[3] / quark.momentum[0]
            count += quark.tags[0] == (first if cosine > 0 else second).tags[0]
            expected += (1 + abs(cosine)) ** 2 / (2 + 2 * cosine**2)
        self.assert_fraction(count, 1000, expected / 1000)


if __name__ == "__main__":
    unittest.main()
