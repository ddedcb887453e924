"""Event files and cards for the tests of `sigmakin reweight`, and its runs."""

import gzip
import json
import math
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

from programs import SIGMAKIN, ProgramTest, run

REFERENCE = Path("tests/reference/reweight")
OLD_CARD = (REFERENCE / "old.dat").read_text()
INIT = "<init>\n2212 2212 3500 3500 0 0 0 0 {weighting} 1\n{sigma} 0.1 1 1\n</init>\n"


def card(**changes):
    text = OLD_CARD
    for name, value in changes.items():
        text, count = re.subn(rf"\S+( # {name})\b", rf"{value}\1", text)
        assert count == 1, name
    return text


def banner(*commands, version=None, old=OLD_CARD, extra=""):
    text = "<header>\n" + (f"<MGVersion>\n{version}\n</MGVersion>\n" if version else "")
    if commands:
        text += "<MG5ProcCard>\n<![CDATA[\n" + "\n".join(commands) + "\n]]>\n</MG5ProcCard>\n"
    return text + f"<slha>\n{old}</slha>\n{extra}</header>\n"


def lhe(events, header=None, weighting=3, sigma=5):
    header = banner() if header is None else header
    init = INIT.format(weighting=weighting, sigma=sigma)
    return f'<LesHouchesEvents version="3.0">\n{header}{init}{"".join(events)}</LesHouchesEvents>\n'


def event(pdgs, energy=90.0, cosine=0.6, spins=(9,) * 4, masses=(0,) * 4, **options):
    """A 2 > 2 with equal masses on each side. Leg 2 has the angle `cosine` to leg 0."""
    half, rapidity = energy / 2, options.get("rapidity", 0.0)
    before, after = (math.sqrt(half**2 - mass**2) for mass in masses[::2])
    sine = math.sqrt(1 - cosine**2)
    vectors = [(0, before), (0, -before), (after * sine, after * cosine)]
    vectors.append((-after * sine, -after * cosine))
    weight, alpha_s = options.get("weight", 0.25), options.get("alpha_s", 0.118)
    text = f"<event>\n4 {options.get('process', 1)} {weight} 91 0.0075 {alpha_s}\n"
    for leg, (px, pz) in enumerate(vectors):
        cosh, sinh = math.cosh(rapidity), math.sinh(rapidity)
        numbers = (px, 0, cosh * pz + sinh * half, cosh * half + sinh * pz, masses[leg])
        links = "-1 0 0" if leg < 2 else "1 1 2"
        row = " ".join(f"{x:.{options.get('digits', 16)}e}" for x in numbers)
        text += f"{pdgs[leg]} {links} 0 0 {row} 0 {spins[leg]}\n"
    return text + "</event>\n"


def drell_yan(quark, energy, cosine, spins=None, photon=1, z=1, width=2.441404):
    """|M|^2 of q q~ > l- l+ but for a factor. `spins` are those of q and l-."""
    mass, sin2 = 91.188, 1 - (80.41900244575616 / 91.188) ** 2
    charge, isospin = (2 / 3, 0.5) if quark % 2 == 0 else (-1 / 3, -0.5)
    pole = z * energy**2 / complex(energy**2 - mass**2, mass * width) / (sin2 * (1 - sin2))
    total = 0
    for q, lepton in [spins] if spins else [(-1, -1), (-1, 1), (1, -1), (1, 1)]:
        couplings = ((q < 0) * isospin - charge * sin2) * ((lepton < 0) * -0.5 + sin2)
        total += abs(-photon * charge + couplings * pole) ** 2 * (1 + q * lepton * cosine) ** 2
    return total


def drell_yan_ratio(*arguments, **options):
    """For the card WIDE."""
    return drell_yan(*arguments, **options, width=4) / drell_yan(*arguments, **options)


WIDE = card(WZ=4)


def weights(text, name="sigmakin_1"):
    return [float(x) for x in re.findall(rf"<wgt id='{name}'>([^<]*)", text)]


def without_additions(text):
    """What is left when all that holds only our weights is taken out."""
    end = r"(?:\r\n|\r|\n)?"
    text = re.sub(rf"<(wgt|weight) id='sigmakin_\d+'>[^<]*</\1>{end}", "", text)
    for name in ("weightgroup", "initrwgt", "header", "rwgt"):
        text = re.sub(rf"<{name}(?: name='sigmakin[^>]*)?>{end}</{name}>{end}", "", text)
    return text


class ReweightTest(ProgramTest):
    def setUp(self):
        self.place = self.folder()
        self.input, self.result = self.place / "in.lhe", self.place / "out.lhe"

    def file(self, name, content):
        path = self.place / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode("latin-1"))
        return path

    def attempt(self, content, *flags, cards=(WIDE,), **options):
        self.file(self.input.name, content)
        for number, text in enumerate(cards):
            flags += ("--card", self.file(f"card{number}.dat", text))
        command = ("reweight", self.input, "-o", self.result, "--backend", "ref", "--json")
        return run(SIGMAKIN, *command, *flags, **options)

    def reweight(self, content, *flags, warning=None, **options):
        """The new file's text. The report goes to `self.report`."""
        done = self.attempt(content, *flags, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stderr, warning or r"\A\Z")
        self.report = json.loads(done.stdout)
        data = self.result.read_bytes()
        return (gzip.decompress(data) if self.result.suffix == ".gz" else data).decode("latin-1")

    def assert_refused(self, content, pattern, *flags, **options):
        """Also, the older output is still there."""
        self.result.write_text("older")
        self.assert_fails(self.attempt(content, *flags, **options), pattern)
        self.assertEqual(self.result.read_text(), "older")

    def assert_all_close(self, values, expected, tolerance=1e-11):
        self.assertEqual(len(values), len(expected))
        for value, wanted in zip(values, expected):
            self.assert_close(value, wanted, tolerance)

    def assert_madgraphs(self, names, backend):
        """The stored events whose files match `names` get MadGraph's ratios."""
        tool = ("tools/madgraph/reweighting.py", "compare", REFERENCE, "--only", names)
        flags = ("--backend", backend, "--programs", Path(SIGMAKIN).parent)
        self.assertIn("largest difference", self.output(sys.executable, *tool, *flags))

    def assert_round_trip(self, process, new, *flags):
        """Events of `sigmakin generate`, reweighted, give the new card's cross section."""
        flags = ("--process", process, *flags, "--json")
        made = self.output(SIGMAKIN, "generate", *flags, "--events", 4000, "-o", self.input)
        text = self.input.read_text()
        result = self.reweight(text, cards=[new, text])
        self.assertEqual(without_additions(result), text)
        own = [float(x.text.split()[2]) for x in self.assert_consistent(result).iter("event")]
        self.assertEqual(weights(result, "sigmakin_2"), own)
        flags += ("--card", self.place / "card0.dat", "--accuracy", 2e-3)
        old, direct = json.loads(made), json.loads(self.output(SIGMAKIN, "xsec", *flags))
        ours = self.report["weights"][0]
        errors = [x["error_pb"] / x["sigma_pb"] for x in (old, direct)]
        error = math.hypot(*errors, ours["ratio_error"] / ours["ratio"])
        self.assertGreater(abs(ours["ratio"] - 1), 8 * error * ours["ratio"])
        self.assert_close(ours["sigma_pb"], direct["sigma_pb"], 4 * error)

    def assert_consistent(self, text):
        """Well formed, with unique ids, and each declared weight in every event."""
        root = ElementTree.fromstring(text.encode("latin-1"))
        declared = [weight.get("id") for weight in root.findall("header/initrwgt//weight")]
        groups = [group.get("name") for group in root.iter("weightgroup")]
        self.assertEqual((len(set(declared)), len(set(groups))), (len(declared), len(groups)))
        self.assertEqual(len(root.findall("header/initrwgt")), 1)
        for element in root.iter("event"):
            (listed,) = element.findall("rwgt")
            self.assertEqual([weight.get("id") for weight in listed], declared)
        return root
