"""The built-in models and their restrictions, and a card's CKM matrix in every job."""

import json
import math
import re
import shutil
import unittest
from pathlib import Path
from xml.etree import ElementTree

import toy_pdf
from programs import SIGMAKIN, ProgramTest, run
from reweighted import OLD_CARD, ReweightTest, banner, event, lhe, weights

REFERENCE = Path("tests/reference/built_in")
NO_FOLDERS = {"SIGMAKIN_MODEL_PATH": ""}


def mixing(cabibbo):
    return OLD_CARD + f"Block wolfenstein\n 1 {cabibbo}\n 2 0.8\n 3 0.1\n 4 0.3\n"


class Models(ProgramTest):
    def check_table(self, path, with_model=True):
        text = path.read_text()
        header = dict(re.findall(r"^# ([\w-]+): (.*)", text, re.M))
        rows = [line.rsplit(None, 1) for line in text.splitlines() if not line.startswith("#")]
        flags = ["--process", header["process"], "--card", REFERENCE / header["card"]]
        flags += ["--backend", "ref", *(["--model", header["model"]] if with_model else [])]
        flags += ["--complex-mass-scheme"] if "complex-mass-scheme" in header else []
        momenta = "\n".join(row[0] for row in rows)
        done = run(SIGMAKIN, "eval", *flags, "-", stdin=momenta, env=NO_FOLDERS)
        self.assertEqual(len(done.stdout.split()), len(rows), done.stderr)
        for value, row in zip(done.stdout.split(), rows):
            self.assert_close(float(value), float(row[1]), 1e-11)

    def test_madgraphs_tables(self):
        tables = sorted(REFERENCE.glob("me/*.txt"))
        self.assertEqual(len(tables), 10)
        for path in tables:
            with self.subTest(path.stem):
                self.check_table(path)
                if path.stem.startswith("sm"):
                    self.check_table(path, with_model=False)

    def defaults(self, model):
        """The parameters that are not 0, by way of the model's own card."""
        card = self.folder() / "card.dat"
        self.output(SIGMAKIN, "model", model, "-o", card, env=NO_FOLDERS)
        values = json.loads(self.output(SIGMAKIN, "card", "--model", model, "--json", card))
        self.assertNotIn(None, values.values())
        return {name: value for name, value in values.items() if value}

    def test_each_word_changes_its_own_inputs(self):
        ckm, bottom, tau = {"lamWS", "AWS", "rhoWS", "etaWS"}, {"MB", "ymb"}, {"MTA", "ymtau"}
        leptons, charm = {"Me", "yme", "MM", "ymm", "WTau"}, {"MC", "ymc"}
        usual = self.defaults("sm").keys()
        for model, changed in (
            ("sm-default", set()),
            ("loop_sm", set()),
            ("sm-c_mass", charm),
            ("sm-no_tau_mass", tau),
            ("sm-zeromass_ckm", ckm | bottom | tau),
            ("sm-ckm_no_masses", ckm | bottom | tau),
            ("loop_sm-ckm_no_b_mass", ckm | bottom),
            ("sm-ckm_lepton_masses_no_b_mass", ckm | leptons | bottom),
            ("sm-no_widths", {"WT", "WZ", "WW", "WH"}),
            ("sm-full", ckm | leptons | charm),
            ("heft-no_b_mass", bottom | {"MP", "WH1", "AH", "cgh", "cgh1"}),
        ):
            with self.subTest(model):
                self.assertEqual(self.defaults(model).keys() ^ usual, changed)

    def test_other_names_are_looked_up(self):
        for name in ("sm-", "sm-ckm_", "sm-ckm_ckm", "sm-no_masses_c_mass", "heft-c_mass", "smx"):
            done = run(SIGMAKIN, "model", name, env=NO_FOLDERS)
            self.assert_fails(done, f"'{name}' was not found: .* built in are sm, loop_sm and heft")

    def test_a_restriction_fixes_its_zeros(self):
        flags = ("explain", "--backend", "ref", "--model", "sm-no_b_mass", "--process")
        self.assert_fails(run(SIGMAKIN, *flags, "g g > b b~", "--set", "MB=4"), "MB is fixed")
        self.assert_fails(run(SIGMAKIN, *flags, "h > b b~"), "ymb is 0")
        self.assert_fails(run(SIGMAKIN, *flags, "u s~ > e+ ve"), "with a unit CKM matrix")

    def test_the_higgs_boson_has_its_width_to_photons(self):
        values = self.defaults("heft")
        half = values["MH"] / 2
        flags = ("--model", "heft", "--process", "h > a a", "--backend", "ref", "-")
        momenta = f"{2 * half} 0 0 0  {half} 0 0 {half}  {half} 0 0 {-half}"
        width = float(self.output(SIGMAKIN, "eval", *flags, stdin=momenta)) / (32 * math.pi * half)
        self.assert_close(width, values["AH"] ** 2 * values["MH"] ** 3 / (64 * math.pi), 1e-12)
        self.assert_close(width, 9.7e-6, 0.02)

    def test_a_path_gives_the_folder(self):
        folder = self.folder()
        shutil.copytree("tests/model/ufo/mini", folder / "heft")
        env = {"SIGMAKIN_MODEL_PATH": str(folder)}
        self.assertIn("HIG", self.output(SIGMAKIN, "model", "heft", env=env))
        self.assertNotIn("HIG", self.output(SIGMAKIN, "model", folder / "heft"))


class Mixing(ReweightTest):
    def test_events_have_each_flavour_at_its_rate(self):
        flags = ("--process", "u d~ > w+ > j j", "--sqrts", 500, "--cut", "ptj=20", "--json")
        flags += ("--backend", "ref")
        unit = json.loads(self.output(SIGMAKIN, "xsec", *flags, "--accuracy", 3e-3))
        flags += ("--card", self.file("card.dat", mixing(0.5)), "--events", 2000, "-o", self.input)
        mixed = json.loads(self.output(SIGMAKIN, "generate", *flags))
        diagonal, other = 0.875**2, 0.25
        self.assertEqual((mixed["subprocesses"], mixed["kernels"]), (4, 1))
        self.assert_close(mixed["sigma_pb"], unit["sigma_pb"] * diagonal * (diagonal + other), 0.03)
        pairs = [
            sorted(abs(int(line.split()[0])) for line in element.text.strip().splitlines()[-2:])
            for element in ElementTree.parse(self.input).iter("event")
        ]
        share = sum(pair in ([2, 3], [1, 4]) for pair in pairs) / len(pairs)
        self.assertAlmostEqual(share, other / (diagonal + other), delta=0.035)
        new = weights(self.reweight(self.input.read_text(), cards=[mixing(0.25)]))
        for pair, weight in zip(pairs, new):
            first = (0.96875 / 0.875) ** 2
            second = 0.25 if pair in ([2, 3], [1, 4]) else first
            self.assert_close(weight, mixed["unit_weight_pb"] * first * second, 1e-5)

    def test_densities_are_weighted_with_the_elements(self):
        flags = ("xsec", "--pdf", toy_pdf.write(self.place), "--sqrts", 9000, "--cut", "ptj=30")
        flags += ("--backend", "ref", "--accuracy", 1e-2, "--json", "--process")

        def sigma(*more):
            return json.loads(self.output(SIGMAKIN, *flags, *more))["sigma_pb"]

        parts = 0.875**2 * sigma("p p > w- c") + 0.25 * sigma("p p > w- u")
        self.assert_close(sigma("p p > w- c", "--set", "lamWS=0.5"), parts, 0.03)

    def test_a_banners_restriction_follows_the_cards(self):
        header = banner("import model sm-ckm", "generate p p > l+ vl", old=mixing(0.2))
        pairs = ((2, -1), (2, -3), (4, -1))
        events = lhe([event((*pair, -11, 12), weight=1) for pair in pairs], header)
        found = weights(self.reweight(events, cards=[mixing(0.4)]))
        self.assert_all_close(found, [(0.92 / 0.98) ** 2, 4, 4])

    def test_new_mixing_draws_a_warning(self):
        events = lhe([event((2, -1, -11, 12), weight=1)])
        text = self.reweight(events, cards=[mixing(0.4)], warning="only mixing allows")
        self.assert_all_close(weights(text), [0.92**2])
        text = self.reweight(events, "--ignore-block", "wolfenstein", cards=[mixing(0.4)])
        self.assert_all_close(weights(text), [1])


if __name__ == "__main__":
    unittest.main()
