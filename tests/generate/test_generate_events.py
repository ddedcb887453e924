"""What the events of `sigmakin generate` hold, and what `sigmakin xsec` prints."""

import json
import math
import statistics
import unittest
from xml.etree import ElementTree

import toy_pdf
from generated import GenerateTest, total
from programs import EEMUMU, GGTT, SIGMAKIN, run

SVG = "{http://www.w3.org/2000/svg}"


class Events(GenerateTest):
    def xsec(self, process, *flags):
        return json.loads(self.output(SIGMAKIN, "xsec", "--process", process, *flags, "--json"))

    def test_xsec_and_its_summary(self):
        found = self.xsec(EEMUMU, "--sqrts", 500, "--accuracy", 5e-3)
        self.assertLess(abs(found["sigma_pb"] - 0.4282668), 4 * found["error_pb"] + 1e-7)
        self.assertLessEqual(found["error_pb"], 5e-3 * found["sigma_pb"])
        self.assertGreater(found["events"], 0)
        flags = ("--beams", "300,200", "--cut", "ptl=10", "--cut", "etal=2", "--alphas", 0.13)
        summary = self.output(SIGMAKIN, "xsec", "--process", EEMUMU, *flags)
        for line in ("beams +300 and 200", "cuts .*ptl=10", "cuts .*etal=2", "alpha_s +0.13"):
            self.assertRegex(summary, line)

    def test_the_mean_weight_is_the_cross_section(self):
        summary, file = self.generate(EEMUMU, "--sqrts", 500, "--events", "1.5e3")
        self.assertEqual(file.beams, [-11, 11, 250, 250, 0, 0, 0, 0, -4, 1])
        self.assertLess(abs(file.sigma - 0.4282668), 4 * file.error)
        weights = [event.weight for event in file.events]
        self.assertEqual(len(weights), 1500)
        self.assert_close(statistics.fmean(weights), file.sigma, 1e-11)
        self.assert_close(max(weights), file.largest_weight, 1e-11)
        unit = float(file.settings["unit_weight_pb"])
        excess = [weight - unit for weight in weights if weight > unit * (1 + 1e-11)]
        self.assertEqual(len(excess), summary["overweight_events"])
        self.assertAlmostEqual(sum(excess) / sum(weights), summary["overweight_share"])

    def test_a_w_has_its_line_and_helicities(self):
        _, file = self.generate("u d~ > e+ ve", "--sqrts", 80.4, "--events", 500)
        for event in file.events:
            self.assertEqual(
                [(p.pdg, p.status, p.mothers, p.helicity) for p in event.particles],
                [
                    (2, -1, (0, 0), -1),
                    (-1, -1, (0, 0), 1),
                    (24, 2, (1, 2), 9),
                    (-11, 1, (3, 3), 1),
                    (12, 1, (3, 3), -1),
                ],
            )
        # (1 - cos)^2 puts an eighth of the positrons on the quark's side.
        forward = sum(event.particles[3].rapidity > 0 for event in file.events)
        self.assert_fraction(forward, 500, 1 / 8)

    def test_unequal_protons_give_both_orders_and_cut_in_the_laboratory(self):
        flags = ("--beams", "7000,4000", "--pdf", toy_pdf.write(self.folder()), "--scale", "ht/2")
        cuts = ("--cut", "mmll=60", "--cut", "etal=1", "--cut", "ptl=20")
        _, file = self.generate("p p > e+ e-", *flags, *cuts, "--events", 600)
        self.assertEqual(file.beams[:8], [2212, 2212, 7000, 4000, 0, 0, *[toy_pdf.LHAPDF_ID] * 2])
        firsts = {event.particles[0].pdg for event in file.events}
        self.assertEqual(firsts, {1, 2, 3, 4, -1, -2, -3, -4})
        for event in file.events:
            first, second = event.with_status(-1)
            self.assertTrue(0 < first.momentum[3] < 7000 and -4000 < second.momentum[3] < 0)
            leptons = event.with_status(1)
            self.assertLess(max(abs(lepton.rapidity) for lepton in leptons), 1)
            self.assert_close(event.scale, leptons[0].pt, 1e-9)
            self.assert_close(event.alpha_s, toy_pdf.alpha_s(event.scale), 1e-2)

    def test_each_order_of_the_beams_has_its_boost_and_helicities(self):
        flags = ("--beams", "7000,1000", "--pdf", toy_pdf.write(self.folder()), "--backend", "ref")
        _, file = self.generate("p p > ve e+", *flags, "--events", 1000)
        rapidities = {True: [], False: []}
        for event in file.events:
            for fermion in event.with_status(-1) + event.with_status(1):
                self.assertEqual(fermion.helicity, -math.copysign(1, fermion.pdg))
            energy, *_, pz = total(event.with_status(1))
            rapidities[event.particles[0].pdg > 0].append(math.atanh(pz / energy) - math.log(7) / 2)
        # In the protons' rest frame the two orders mirror each other, and the quark is the harder.
        self.assert_fraction(len(rapidities[True]), 1000, 1 / 2)
        forward, backward = (statistics.fmean(rapidities[first]) for first in (True, False))
        self.assertLess(abs(forward + backward), 0.6)
        self.assertGreater(forward - backward, 0.5)

    def test_negative_densities(self):
        def flags(down):
            """Every x f(x) is 1 but the d quark's, so d u~ and s c~ are as `down` to 1."""
            grid, rows = self.folder() / "flat.dat", f"1 1 1 1 {down} 1 1 1 1\n" * 16
            knots = "1e-7 1e-3 0.1 1\n1 10 100 1000\n-4 -3 -2 -1 1 2 3 4 21\n"
            grid.write_text(f"Format: lhagrid1\n---\n{knots}{rows}---\n")
            return "--sqrts", 500, "--pdf", grid, "--backend", "ref", "--accuracy", 0.01

        summary, file = self.generate("p p > w-", *flags(-0.5), "--events", 600)
        downs = [1 in (p.pdg for p in event.particles) for event in file.events]
        self.assertEqual([event.weight < 0 for event in file.events], downs)
        self.assertEqual(summary["negative_events"], sum(downs))
        self.assert_fraction(sum(downs), 600, 1 / 3)
        self.assert_close(statistics.fmean(e.weight for e in file.events), file.sigma, 1e-10)
        done = run(SIGMAKIN, "xsec", "--process", "p p > w-", *flags(-2), "--json")
        self.assert_close(json.loads(done.stdout)["sigma_pb"], -2 * file.sigma, 0.01)
        self.assertIn("flat are negative here, and give 100% of all weight", done.stderr)

    def test_tight_cuts_give_every_event(self):
        _, file = self.generate(EEMUMU, "--sqrts", 500, "--cut", "ptl=249.9", "--events", 1000)
        self.assertEqual(len(file.events), 1000)
        self.assertGreater(min(event.particles[-1].pt for event in file.events), 249.9)

    def test_seeds_share_no_event(self):
        seen = set()
        seeds = (1, 2, 2**32 + 1, 2**64 - 1)
        for seed in seeds:
            _, file = self.generate(EEMUMU, "--sqrts", 500, "--events", 200, "--seed", seed)
            self.assertEqual(file.settings["seed"], str(seed))
            seen |= {event.particles[-1].momentum for event in file.events}
        self.assertEqual(len(seen), 200 * len(seeds))

    def test_a_zero_is_refused_with_its_reason(self):
        folder = self.folder()
        for process, flags, reason in (
            (GGTT, ("--sqrts", 300), "346|threshold"),
            ("u u~ > e+ mu-", ("--sqrts", 300), "conserve"),
            (EEMUMU, ("--sqrts", 500, "--cut", "ptl=251"), "cuts"),
            ("g g > t t~ g", ("--sqrts", 1500), "ptj"),
        ):
            for command in (("xsec",), ("generate", "--events", 10, "-o", "out.lhe")):
                done = run(SIGMAKIN, *command, "--process", process, *flags, cwd=folder)
                self.assert_fails(done, reason)
                self.assertEqual((done.stdout, list(folder.iterdir())), ("", []))

    def test_the_header_is_a_card(self):
        output, card = self.folder() / "events.lhe", "tests/reference/cards/alt1.dat"
        flags = ("--sqrts", 500, "--card", card, "--spacelike-widths", "zero", "--events", 1)
        _, file = self.generate(EEMUMU, *flags, output=output)
        self.assertEqual(file.settings["spacelike-widths"], "zero")
        self.assertIn(f"\ngenerate {EEMUMU}\n", file.root.find("header/MG5ProcCard").text)
        before = output.read_bytes()
        copy = output.with_name("copy.lhe")
        self.generate(EEMUMU, *flags, "--card", output, output=copy)
        self.assertEqual(copy.read_bytes(), before)

    def test_the_plot_shows_the_events(self):
        plot = self.folder() / "plot.svg"
        _, file = self.generate(EEMUMU, "--beams", "300,200", "--events", 2500, "--plot", plot)
        panels = {
            label.text: panel
            for panel in ElementTree.parse(plot).iter(SVG + "g")
            for label in panel.iter(SVG + "text")
        }
        self.assertLessEqual({"pT (mu+) [GeV]", "mass (all outgoing) [GeV]"}, set(panels))
        self.assert_close(total(file.events[0].with_status(1))[3], 100, 1e-9)
        # The area under a linear histogram, read with its axes' labels.
        panel = panels["rapidity (mu-)"]
        ticks = [text for text in panel.iter(SVG + "text") if text.text[-1].isdigit()]
        across = [tick for tick in ticks if tick.get("text-anchor") == "middle"]
        up = [tick for tick in ticks if tick not in across]

        def slope(labels, axis):
            first, last = labels[0], labels[-1]
            pixels = float(last.get(axis)) - float(first.get(axis))
            return (float(last.text) - float(first.text)) / pixels

        start, *steps, _ = panel.find(SVG + "path[@class='bins']").get("d").split("V")
        floor, width = float(start.split()[1]), float(steps[-1].split("H")[1]) / len(steps)
        heights = [(float(step.split("H")[0]) - floor) * slope(up, "y") for step in steps]
        self.assert_close(math.fsum(heights) * width * slope(across, "x"), file.sigma, 0.015)


if __name__ == "__main__":
    unittest.main()
