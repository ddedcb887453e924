"""Reweighting the events of a UFO model."""

import json
import re
import unittest

import portal_model
from programs import SIGMAKIN, ProgramTest, run
from reweighted import weights


class Reweighting(ProgramTest):
    def setUp(self):
        self.place = self.folder()
        self.model = portal_model.write(self.place / "models")
        self.search = {"SIGMAKIN_MODEL_PATH": str(self.place / "models")}
        self.events, self.result = self.place / "events.lhe", self.place / "result.lhe"
        self.generate()

    def generate(self, *flags, process="e+ e- > mu+ mu-"):
        flags = ("--model", self.model, "--sqrts", 1000, "--backend", "ref", "--events", 50, *flags)
        self.output(SIGMAKIN, "generate", "--process", process, *flags, "-o", self.events)

    def reweight(self, changes, *flags, env=None):
        text = re.search(r"<slha>(.*)</slha>", self.events.read_text(), re.DOTALL)[1]
        for name, value in changes.items():
            text, count = re.subn(rf"\S+( # {name})\n", rf"{value}\1\n", text)
            self.assertEqual(count, 1)
        card = self.place / "new.dat"
        card.write_text(text)
        flags = ("--card", card, "--backend", "ref", "--json", "-o", self.result, *flags)
        return run(SIGMAKIN, "reweight", self.events, *flags, env=env)

    def assert_ratio(self, done, expected, warning="^$"):
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stderr, warning)
        self.assertAlmostEqual(json.loads(done.stdout)["weights"][0]["ratio"], expected, delta=1e-9)

    def import_instead(self, lines):
        self.events.write_text(self.events.read_text().replace("import model portal", lines))

    def test_the_banner_names_the_model(self):
        self.assert_ratio(self.reweight({"cLL": -6e-6}, env=self.search), 9)
        self.assert_fails(self.reweight({}), "'import model portal'.*not found.*--model")
        self.assert_ratio(self.reweight({"cLL": 1e-6}, "--model", self.model), 0.25)

    def test_madgraph_imports_sm_first_and_has_a_path(self):
        self.import_instead("import model sm\ndefine x = t b\nimport model /no/such/portal/")
        self.assert_ratio(self.reweight({"cLL": 4e-6}, env=self.search), 4)

    def test_another_model_than_the_banners(self):
        self.import_instead("import model other")
        done = self.reweight({"cLL": 4e-6}, "--model", self.model)
        self.assert_ratio(done, 4, "names the model 'other'.*with portal")

    def test_coefficient_to_zero(self):
        self.assert_ratio(self.reweight({"cLL": 0}, env=self.search), 0)
        self.assertEqual(weights(self.result.read_text()), [0] * 50)

    def test_coefficient_from_zero_opens_helicities(self):
        done = self.reweight({"cRR": 4e-6}, "--helicities", "summed", env=self.search)
        self.assert_ratio(done, 5)
        done = self.reweight({"cRR": 4e-6}, env=self.search)
        self.assert_ratio(done, 1, "too low: use --helicities summed")

    def test_the_banners_orders_keep_their_names(self):
        for orders, ratio in (("RIGHT=0", 1), ("AUX=0", 5)):
            self.generate(process=f"e+ e- > mu+ mu- {orders}")
            done = self.reweight({"cRR": 4e-6}, "--helicities", "summed", env=self.search)
            self.assert_ratio(done, ratio)

    def test_a_light_new_particle_must_have_the_old_cards_mass(self):
        self.generate("--set", "MX=2", process="e+ e- > chi chi~ eta")
        done = self.reweight({"MX": 3}, "--from", self.place / "new.dat", env=self.search)
        self.assert_fails(done, "its chi has a mass of 2 GeV")


if __name__ == "__main__":
    unittest.main()
