"""`sigmakin merge`."""

import gzip
import json
import re
import unittest
from xml.etree import ElementTree

from programs import SIGMAKIN, ProgramTest, run
from reweighted import event

MUONS = (11, -11, 13, -13)


def madgraphs(seed, weights, sigmas, norm="average", ptl="10.0", end="\n"):
    """Each event has two more weights, of twice and three times its own. `sigmas` go by process."""
    card = f"  {len(weights)} = nevents ! how many\n  {seed} = iseed\n  {ptl} = ptl\n"
    card += f"  {norm} = event_norm\n" if norm else ""
    text = f'<LesHouchesEvents version="3.0">\n<header>\n<MGRunCard>\n{card}</MGRunCard>\n'
    text += f"<MGGenerationInfo>\n#  Number of Events : {len(weights)}\n</MGGenerationInfo>\n"
    text += f"</header>\n<init>\n11 -11 45 45 0 0 0 0 -4 {len(sigmas)}\n"
    text += "".join(f"{s} 0.4 {max(weights)} {number}\n" for number, s in sigmas.items())
    text += "<generator name='x'>y</generator>\n</init>\n"
    for k, weight in enumerate(weights):
        more = f"<rwgt>\n<wgt id='a'> {2 * weight} </wgt>\n</rwgt>\n<weights>{3 * weight}</weights>"
        own = event(MUONS, cosine=1 / (2 + k + len(weights)), weight=weight)
        text += own.replace("</event>", more + "\n</event>")
    return (text + "</LesHouchesEvents>\n").replace("\n", end)


class Merging(ProgramTest):
    def setUp(self):
        self.place = self.folder()
        self.result = self.place / "all.lhe"

    def attempt(self, *contents):
        paths = [self.place / f"{k}.lhe" for k in range(len(contents))]
        for path, content in zip(paths, contents):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return run(SIGMAKIN, "merge", *paths, "-o", self.result, "--json")

    def merge(self, *contents):
        """The events' weights. The other results go to `self`."""
        done = self.attempt(*contents)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.report, self.text = json.loads(done.stdout), self.result.read_text()
        self.root = ElementTree.fromstring(self.text)
        self.init = [x.split() for x in self.root.find("init").text.strip().splitlines()]
        return [float(x.text.split()[2]) for x in self.root.iter("event")]

    def assert_weights(self, weights, wanted):
        self.assertEqual(len(weights), len(wanted))
        for element, weight, own in zip(self.root.iter("event"), weights, wanted):
            self.assert_close(weight, own, 1e-11)
            self.assert_close(float(element.find("rwgt/wgt").text), 2 * own, 1e-11)
            self.assert_close(float(element.find("weights").text), 3 * own, 1e-11)

    def refused(self, pattern, *contents):
        self.result.write_text("older")
        self.assert_fails(self.attempt(*contents), pattern)
        self.assertEqual(self.result.read_text(), "older")

    def test_each_normalisation(self):
        for norm, first, second, merged in (
            ("average", 4, 8, 7),
            ("sum", 2, 8 / 6, 7 / 8),
            ("unity", 1, 1, 1),
        ):
            for stated in (norm, None):
                with self.subTest(norm=norm, stated=stated):
                    a = madgraphs(1, [first] * 2, {1: 4}, stated)
                    b = madgraphs(2, [second] * 6, {1: 8}, stated, end="\r\n")
                    self.assert_weights(self.merge(a, gzip.compress(b.encode())), [merged] * 8)
                    self.assertEqual(self.report["event_norm"], norm)
                    self.assertEqual((self.report["events"], self.report["sigma_pb"]), (8, 7))
                    self.assertRegex(self.text, r"\n8 = nevents\n[^$]*Number of Events +: +8\n")

    def test_overweight_and_negative_events_keep_their_share(self):
        a, b = madgraphs(1, [2, 2, 6, -2], {1: 2}), madgraphs(2, [4] * 4, {1: 4})
        self.assert_weights(self.merge(a, b), [3, 3, 9, -3, 3, 3, 3, 3])

    def test_weighted_events_keep_their_weights(self):
        a, b = madgraphs(1, [1, 2, 6], {1: 3}), madgraphs(2, [3, 4, 5], {1: 4})
        self.assert_weights(self.merge(a, b), [1, 2, 6, 3, 4, 5])

    def test_a_line_for_each_process(self):
        self.merge(madgraphs(1, [4], {1: 4}), madgraphs(2, [8] * 3, {2: 2, 1: 6}))
        self.assertEqual(self.init[0][-2:], ["-4", "2"])
        wanted = [[5.5, 0.1 * 10**0.5, 7, 1], [1.5, 0.3, 7, 2]]
        for line, numbers in zip(self.init[1:], wanted, strict=True):
            for word, number in zip(line, numbers, strict=True):
                self.assert_close(float(word), number, 1e-11)

    def test_refusals(self):
        a, b = madgraphs(1, [4], {1: 4}), madgraphs(2, [4, 4], {1: 4}, ptl="1e1")
        self.refused("0.lhe and .*2.lhe both have the seed 1", a, b, madgraphs(1, [4, 4], {1: 4}))
        self.refused("same event", madgraphs(0, [4], {1: 4}), madgraphs(0, [5], {1: 5}))
        self.refused("'20 = ptl' in place of '10.0 = ptl'", a, madgraphs(2, [4], {1: 4}, ptl=20))
        self.refused("event_norm", a, madgraphs(2, [4], {1: 4}, "sum"))
        self.refused("beams", a, b.replace("45 45", "45 46"))
        self.refused("cut off", a, b[:-30])
        self.refused("no cross section", a, madgraphs(2, [4], {1: -1}))
        self.merge(a, b)
        self.refused("both have the seed 2", self.text, b)
        first = self.place / "0.lhe"
        self.assert_fails(run(SIGMAKIN, "merge", first, "-o", first), "same file as the input")

    def generate(self, seed, events, *flags):
        flags = ("--sqrts", 200, "--backend", "ref", "--seed", seed, "--events", events, *flags)
        flags += ("--process", "e+ e- > mu+ mu- @3", "--process", "e+ e- > u u~ @5", "-o", "-")
        return run(SIGMAKIN, "generate", *flags).stdout

    def test_generated_files(self):
        a, b, c = self.generate(1, 30), self.generate(2, 10), self.generate(3, 20)
        sigmas = [float(re.search(r"sigma_pb = (\S+)", text)[1]) for text in (a, b, c)]
        sigma = (3 * sigmas[0] + sigmas[1] + 2 * sigmas[2]) / 6
        self.merge(a, b)
        weights = self.merge(self.text, c)
        self.assertEqual((len(weights), len(set(weights))), (60, 1))
        self.assert_close(weights[0], sigma, 1e-11)
        self.assertEqual(sorted(line[3] for line in self.init[1:]), ["3", "5"])
        self.assertIn("seed = 1,2,3\nevents = 60\n", self.text)
        self.assert_close(float(re.search(r"unit_weight_pb = (\S+)", self.text)[1]), sigma, 1e-11)
        self.refused("both have the seed 2", self.text, b)
        self.refused("other settings.*WZ", a, self.generate(4, 5, "--set", "WZ=2.5"))


if __name__ == "__main__":
    unittest.main()
