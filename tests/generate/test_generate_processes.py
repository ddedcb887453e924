"""Several processes in one job, and the signed weights of squared orders."""

import json
import math
import re
import resource
import unittest
from collections import Counter
from xml.etree import ElementTree

import portal_model
import toy_pdf
from programs import SIGMAKIN, ProgramTest, run
from ranks import mpirun, needs_mpi
from reweighted import weights

PARTS = ("e+ e- > l+ l- / z", "e+ e- > t t~, t > b w+", "e+ e- > z z")
SCRIPT = f"generate {PARTS[0]} @0\nadd process {PARTS[1]} @7; define v = z; e+ e- > v v"
SETTINGS = ("--sqrts", 500, "--cut", "etal=1")


def read(path):
    """The lines of <init>, and each event's number of particles, IDPRUP and weight."""
    root = ElementTree.parse(path).getroot()
    init = [list(map(float, row.split())) for row in root.find("init").text.strip().splitlines()]
    return init, [tuple(map(float, event.text.split()[:3])) for event in root.iter("event")]


class JobTest(ProgramTest):
    def setUp(self):
        self.place = self.folder()
        self.events = self.place / "events.lhe"

    def xsec(self, process, *flags):
        flags = ("--process", process, *flags, "--accuracy", 0.01, "--json")
        done = run(SIGMAKIN, "xsec", *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def command(self, process, *flags):
        return (SIGMAKIN, "generate", "--process", process, *flags, "--json", "-o", self.events)

    def generate(self, process, *flags):
        return json.loads(self.output(*self.command(process, *flags)))

    def assert_agree(self, first, second):
        error = math.hypot(first["error_pb"], second["error_pb"])
        self.assertAlmostEqual(first["sigma_pb"], second["sigma_pb"], delta=4 * error)

    def reweight(self, changes):
        """Each event's ratio for the file's own card with these changes."""
        text = re.search(r"<slha>(.*)</slha>", self.events.read_text(), re.DOTALL)[1]
        for name, value in changes.items():
            text, count = re.subn(rf"\S+( # {name})\n", rf"{value}\1\n", text)
            self.assertEqual(count, 1)
        card, result = self.place / "new.dat", self.place / "result.lhe"
        card.write_text(text)
        flags = ("--card", card, "--backend", "ref", "-o", result)
        search = {"SIGMAKIN_MODEL_PATH": f"{self.place}:tests/model/ufo"}
        self.output(SIGMAKIN, "reweight", self.events, *flags, env=search)
        pairs = zip(weights(result.read_text()), read(self.events)[1], strict=True)
        return [new / event[2] for new, event in pairs]


class Processes(JobTest):
    def test_the_sum_is_that_of_separate_runs(self):
        together = self.xsec(PARTS[0], "--process", PARTS[1], "--process", PARTS[2], *SETTINGS)
        self.assertEqual(together["warnings"], [])  # although etal acts only on the first
        self.assertEqual([part["number"] for part in together["processes"]], [1, 2, 3])
        for process, part in zip(PARTS, together["processes"], strict=True):
            self.assertEqual(part["process"], process)
            self.assert_agree(part, self.xsec(process, *SETTINGS))
        total = sum(part["sigma_pb"] for part in together["processes"])
        self.assert_close(together["sigma_pb"], total, 1e-12)

    def test_one_file_has_all_in_proportion(self):
        summary = self.generate(SCRIPT, *SETTINGS, "--events", 2000)
        (beams, *lines), events = read(self.events)
        self.assertEqual((beams[-1], [line[3] for line in lines]), (3, [0, 7, 3]))
        counts = Counter(event[1] for event in events)
        for process, part, line in zip(PARTS, summary["processes"], lines, strict=True):
            self.assert_agree(part, self.xsec(process, *SETTINGS))
            self.assert_close(line[0], part["sigma_pb"], 1e-11)
            self.assertEqual(counts[part["number"]], part["events"])
            expected = 2000 * part["sigma_pb"] / summary["sigma_pb"]
            self.assertAlmostEqual(part["events"], expected, delta=4 * math.sqrt(expected))
        self.assert_close(sum(line[0] for line in lines), summary["sigma_pb"], 1e-11)
        self.assertEqual({event[:2] for event in events}, {(4, 0), (6, 7), (4, 3)})
        for event, ratio in zip(events, self.reweight({"WT": 1.6}), strict=True):
            self.assertEqual(abs(ratio - 1) > 1e-9, event[1] == 7)

    def test_equal_numbers_share_a_line(self):
        summary = self.generate("e+ e- > z z @4; e+ e- > z h @4", "--sqrts", 500, "--events", 20)
        (_, line), events = read(self.events)
        self.assert_close(line[0], summary["sigma_pb"], 1e-11)
        self.assert_close(line[1], summary["error_pb"], 1e-11)
        self.assertEqual({line[3], *(event[1] for event in events)}, {4})

    def assert_resumes(self, launch):
        script = "define v = z h; e+ e- > z v @1; e+ e- > t t~ g @2"
        flags = ("--sqrts", 500, "--cut", "ptj=10", "--events", 3000)
        command = self.command(script, *flags)
        self.output(*command, env={"OMP_NUM_THREADS": "1"})
        unbroken = self.events.read_bytes()
        limit = (resource.RLIMIT_FSIZE, (400_000, 400_000))
        self.assert_fails(run(*command, preexec_fn=lambda: resource.setrlimit(*limit)), "are kept")
        other = self.command(script.replace("z h", "z"), *flags)
        self.assert_fails(run(*other), "unfinished run with 'process = define v = z h;")
        done = launch(*command)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn(json.loads(done.stdout)["resumed_events"], range(1, 3000))
        self.assertTrue(self.events.read_bytes() == unbroken)

    def test_other_threads_resume(self):
        self.assert_resumes(lambda *command: run(*command, env={"OMP_NUM_THREADS": "3"}))

    @needs_mpi
    def test_ranks_resume(self):
        self.assert_resumes(lambda *command: mpirun("-n", 2, *command))

    def test_each_process_has_its_own_rule_of_widths(self):
        """The first has a resonance at its threshold, for which auto falls back to zero."""
        model = ("--model", portal_model.write(self.place), "--set", "MX=100", "--set", "W1=40")
        flags = (*model, "--set", "y=3", "--sqrts", 1000, "--backend", "ref")
        parts = ("e+ e- > chi chi~ eta / s2 s3 s4", "e+ e- > s1 eta")
        summary = self.generate("; ".join(parts), *flags, "--events", 300)
        self.assertEqual(summary["widths"], "process 1 has the rule zero")
        self.assert_agree(summary["processes"][0], self.xsec(parts[0], *flags))
        ratios = self.reweight({"W1": 50})
        numbers = [event[1] for event in read(self.events)[1]]
        self.assertEqual(set(numbers), {1, 2})
        for number, ratio in zip(numbers, ratios, strict=True):
            self.assertEqual(ratio < 1 - 1e-9, number == 1)

    def test_a_redefined_proton(self):
        flags = ("--pdf", toy_pdf.write(self.place), "--sqrts", 13000)
        whole = self.xsec("define p = a u u~; p p > w+ w- QED=2", *flags)
        self.assertEqual(whole["subprocesses"], 3)
        self.assert_agree(whole, self.xsec("a a > w+ w-; u u~ > w+ w-; u~ u > w+ w-", *flags))

    def test_refusals(self):
        for script, message in (
            ("e+ e- > l+ l-; e+ e- > mu- mu+", r"mu- mu\+' would be counted twice"),
            ("e+ e- > z z; mu+ mu- > z z", r"beam 1 is e\+ in .* and mu\+ in"),
            ("e+ e- > z z; e+ e- > t t~ t t~", r"below threshold.*'e\+ e- > t t~ t t~'"),
            ("e+ e- > z z; e+ e- > z a", r"^sigmakin: 'e\+ e- > z a' diverges"),
            ("e+ e- > z z; t > b w+", "is a decay"),
        ):
            self.assert_fails(run(SIGMAKIN, "xsec", "--process", script, *SETTINGS), message)


class Interference(JobTest):
    MODEL = ("--model", "tests/model/ufo/toy", "--sqrts", 500, "--backend", "ref")

    def test_weights_are_signed_and_not_scaled_by_their_noise(self):
        """An interference cancels nine tenths of another process. The size of a weight must not
        depend on how the signs of a few events happen to cancel."""
        flags = (*self.MODEL, "--cut", "ptl=100")
        parts = ("e+ e- > mu+ mu-", "e+ e- > e+ e- NP^2==1")
        positive, slope = (self.xsec(part, *flags, "--set", "cLL=1")["sigma_pb"] for part in parts)
        flags = (*flags, "--set", f"cLL={-0.9 * positive / slope}", "--events", 300)
        summary = self.generate("; ".join(parts), *flags, "--plot", self.place / "plot.svg")
        self.assert_close(summary["sigma_pb"], 0.1 * positive, 0.2)
        self.assert_close(summary["unit_weight_pb"], 1.9 * positive, 0.02)
        for _, number, weight in read(self.events)[1]:
            self.assertEqual(weight < 0, number == 2)
        self.assertEqual(summary["negative_events"], summary["processes"][1]["events"])
        self.assertRegex((self.place / "plot.svg").read_text(), r"text-anchor='end'>-\d")

    def test_each_power_is_reweighted_by_itself(self):
        for beams in ("e+ e-", "e+{R} e-{L}"):
            script = "; ".join(f"{beams} > e+ e- NP^2=={power} @{power}" for power in range(3))
            self.generate(
                script, *self.MODEL, "--set", "cLL=2", "--cut", "ptl=100", "--events", 100
            )
            numbers = [event[1] for event in read(self.events)[1]]
            self.assertEqual(set(numbers), {0, 1, 2})
            for number, ratio in zip(numbers, self.reweight({"cLL": -4}), strict=True):
                self.assert_close(ratio, (-2) ** number, 1e-9)


if __name__ == "__main__":
    unittest.main()
