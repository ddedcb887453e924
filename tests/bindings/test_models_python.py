"""UFO models in the Python package."""

import unittest
from pathlib import Path

from package import assert_allclose, sigmakin
from programs import EEMUMU, GGTT, SIGMAKIN, ProgramTest

MINI, TOY = Path("tests/model/ufo/mini"), Path("tests/model/ufo/toy")


class Models(ProgramTest):
    def test_a_plan_takes_a_model_its_parameters_and_its_cards(self):
        card = self.folder() / "card.dat"
        self.output(SIGMAKIN, "model", TOY, "-o", card)
        plan = sigmakin.Plan("u u~ > n1 go", backend="ref", model=TOY, parameters={"ygo": 1.4})
        momenta = plan.rambo(1000, 4).momenta
        doubled = plan.evaluate(momenta)
        plan.set_card(card)
        self.assertEqual(plan.parameters["ygo"], 0.7)
        assert_allclose(doubled, 4 * plan.evaluate(momenta), 1e-13)
        with self.assertRaisesRegex(sigmakin.Error, "spin 3/2 is not supported"):
            sigmakin.Plan("a a > a a", model=TOY)

    def test_a_collision_takes_a_model_and_its_parameters(self):
        common = {"sqrts": 500, "backend": "ref", "accuracy": 0.01, "parameters": {"MT": 200}}
        built_in, mini = sigmakin.xsec(GGTT, **common), sigmakin.xsec(GGTT, model=MINI, **common)
        self.assertAlmostEqual(mini.sigma_pb, built_in.sigma_pb, delta=5 * built_in.error_pb)
        output = self.folder() / "events.lhe"
        sigmakin.generate(EEMUMU, model=TOY, sqrts=500, backend="ref", events=5, output=output)
        self.assertIn("import model toy\n", output.read_text())


if __name__ == "__main__":
    unittest.main()
