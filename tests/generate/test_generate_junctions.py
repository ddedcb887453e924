"""The colour tags of events with sextets and with the tensor epsilon."""

import unittest
from collections import Counter
from pathlib import Path

from generated import EventFile, GenerateTest
from programs import SIGMAKIN

MODEL = Path(__file__).resolve().parents[1] / "model" / "ufo" / "diquarks"
SQUARK, GLUINO, SEXTET = 1000006, 1000021, 9000006
# The signs of a particle's two tags.
SIGNS = {11: (0, 0), 21: (1, 1), GLUINO: (1, 1), **dict.fromkeys((1, 2, 3, SQUARK), (1, 0))}
SIGNS.update(dict.fromkeys((SEXTET, 9000007, 9000008), (1, -1)))
JETS = ("--cut", "ptj=20")


def ends(particle, incoming):
    """Each tag, as positive for an outgoing colour and negative for an outgoing anticolour."""
    colour, anticolour = particle.tags
    return [-tag if incoming else tag for tag in (colour, -anticolour) if tag]


def unpaired(incoming, outgoing):
    found = [end for p in incoming for end in ends(p, True)]
    found += [end for p in outgoing for end in ends(p, False)]
    assert len(set(found)) == len(found), "a tag is used twice"
    return [end for end in found if -end not in found]


def vertices(event):
    """The production, and then the decay of each resonance."""
    yield event.with_status(-1), [p for p in event.particles if p.mothers == (1, 2)]
    for line, particle in enumerate(event.particles, 1):
        if particle.status == 2:
            yield [particle], [p for p in event.particles if p.mothers == (line, line)]


def junctions(event):
    """For each vertex, how many junctions it has. Those of anticolours count as negative."""
    return tuple(sum(1 if end > 0 else -1 for end in unpaired(*v)) // 3 for v in vertices(event))


class Events(GenerateTest):
    def assert_sound(self, event):
        for particle in event.particles:
            signs = tuple((tag > 0) - (tag < 0) for tag in particle.tags)
            self.assertEqual(signs[:: 1 if particle.pdg > 0 else -1], SIGNS[abs(particle.pdg)])
            self.assertTrue(not any(signs) or abs(particle.tags[0]) != abs(particle.tags[1]))
        for vertex in vertices(event):
            rest = unpaired(*vertex)
            self.assertEqual(len(rest) % 3, 0)
            self.assertLess(len({end > 0 for end in rest}), 2)
        # A line that has ended at a junction does not start again.
        outer = [end for p in event.particles if p.status != 2 for end in ends(p, p.status < 0)]
        ended = {abs(end) for vertex in vertices(event) for end in unpaired(*vertex)}
        self.assertFalse([end for end in outer if -end in outer and abs(end) in ended])

    def events(self, process, sqrts, *flags, count=60, **options):
        common = ("--model", MODEL, "--sqrts", sqrts, "--backend", "ref", "--events", count)
        return self.generate(process, *common, *flags, **options)[1].events

    def assert_junctions(self, expected, *arguments):
        self.assertEqual(set(map(junctions, self.events(*arguments))), expected)

    def test_a_sextet_has_two_colours(self):
        self.assert_junctions({(0,)}, "g g > six six~", 1000)
        self.assert_junctions({(0,)}, "six g > u u", 1000, *JETS)
        for event in self.events("u u > u u QCD=0", 350):
            self.assertEqual([p.pdg for p in event.with_status(2)], [SEXTET])
            self.assertEqual(junctions(event), (0, 0))

    def test_a_junction_is_at_the_vertex_that_has_it(self):
        self.assert_junctions({(-1,)}, "d s > t1~ g", 1000, *JETS)
        self.assert_junctions({(0, -1, -1)}, "u u > t1 t1, t1 > d~ s~", 1000)
        self.assert_junctions({(-1, 1)}, "d s > t1~ g, t1~ > d s", 1000, *JETS)
        self.assert_junctions({(0, -1)}, "g g > fsix fsix~, fsix > d~ g", 1000)

    def test_a_listed_resonance_keeps_two_junctions_apart(self):
        self.assert_junctions({(-1, 1)}, "d s > d s QCD=0", 300)
        chain = "e+ e- > t1 t1~, t1 > d~ s~, t1~ > d s"
        self.assert_junctions({(0, 1, -1)}, chain, 1000)

    def test_nested_resonances_take_their_own_junctions(self):
        chain = "g g > go go, go > u d s, go > u~ d~ s~"
        for event in self.events(chain, 1000):
            listed = [abs(p.pdg) for p in event.with_status(2)]
            self.assertEqual(listed.count(GLUINO), 2)
            self.assertEqual(sorted(filter(None, junctions(event))), [-1, 1])
            self.assertEqual(junctions(event)[0], 0)

    def test_without_it_they_become_plain_lines(self):
        self.assert_junctions({(0,)}, "d s > d s QCD=0", 1000)
        broad = ("--set", "Wst=100", "--cut", "drjj=0.4", *JETS)
        self.assert_junctions({(0,)}, "d s > d s g / fsix QCD=1", 1000, *broad)

    def test_decays_do_not_change_the_flows_of_the_production(self):
        """The squarks can be joined to each other, or each to a quark. The narrow width makes the
        decays factorise."""

        def joined(events):
            return Counter(
                not unpaired([], [p for p in event.particles if abs(p.pdg) == SQUARK])
                for event in events
            )[True]

        core, flags = "u u~ > t1 t1~ NP=2", ("--set", "ygo=1.3", "--set", "Wst=0.1")
        stable = joined(self.events(core, 1000, *flags, count=4000)) / 4000
        self.assertLess(abs(stable - 0.5), 0.35)
        chain = self.events(f"{core}, t1 > d~ s~, t1~ > d s", 1000, *flags, count=1000)
        self.assert_fraction(joined(chain), 1000, stable)

    def test_reweighting_keeps_the_tags(self):
        before, after = self.folder() / "before.lhe", self.folder() / "after.lhe"
        events = self.events("u u > six g", 1000, *JETS, output=before)
        card = self.folder() / "card.dat"
        text = self.output(SIGMAKIN, "model", MODEL, "-o", "-")
        card.write_text(text.replace(" 0.5 # ysix", " 1 # ysix"))
        flags = ("--model", MODEL, "--backend", "ref", "--card", card)
        self.output(SIGMAKIN, "reweight", before, *flags, "-o", after)
        file = EventFile(after)
        self.assertEqual(file.events, events)
        weights = [float(weight.text) for weight in file.root.iter("wgt")]
        for weight, event in zip(weights, events, strict=True):
            self.assert_close(weight, 4 * event.weight, 1e-6)


if __name__ == "__main__":
    unittest.main()
