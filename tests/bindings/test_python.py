"""The Python package, over the library that Make built."""

import copy
import pickle
import unittest
from pathlib import Path

from library import gg_ttx
from package import assert_allclose, assert_array_equal, np, sigmakin
from programs import GGTT, ProgramTest, side_by_side

CARD = Path("tests/reference/cards/default.dat")


class Package(ProgramTest):
    def setUp(self):
        self.plan = sigmakin.Plan(GGTT, backend="ref", parameters={"WT": 0})
        self.momenta = self.plan.rambo(590, 12, seed=2**63 + 1).momenta
        self.expected = gg_ttx(self.momenta[:, 2, 3], 0.118)

    def test_values_follow_the_formula(self):
        assert_allclose(self.plan.evaluate(self.momenta), self.expected, 1e-12)
        assert_allclose(self.plan.evaluate(self.momenta, 0.236), 4 * self.expected, 1e-12)
        alpha_s = np.linspace(0.1, 0.2, 12)
        expected = gg_ttx(self.momenta[:, 2, 3], alpha_s)
        assert_allclose(self.plan.evaluate(self.momenta, alpha_s), expected, 1e-12)

    def test_arrays_may_have_any_shape_order_and_real_type(self):
        views = (
            lambda x: x[3],
            lambda x: x[::-2],
            lambda x: x[:0],
            lambda x: x[None],
            np.asfortranarray,
        )
        for view in views:
            values = self.plan.evaluate(view(self.momenta))
            self.assertEqual(values.shape, view(self.expected).shape)
            assert_allclose(values, view(self.expected), 1e-12)
        assert_allclose(self.plan.evaluate(self.momenta.astype(">f4")), self.expected, 1e-5)

    def test_details_add_up_and_have_labels(self):
        details = self.plan.details(self.momenta)
        assert_allclose(details.helicities.sum(axis=1), self.expected, 1e-12)
        assert_allclose(details.colour_flows.sum(axis=1), 1, 1e-14)
        self.assertEqual(len({tuple(row) for row in self.plan.helicities}), 16)
        # The top takes the colour of the gluon that it follows more closely.
        tags = self.plan.colour_flows[details.colour_flows.argmax(axis=1)]
        assert_array_equal(tags[:, 0, 0] == tags[:, 2, 0], self.momenta[:, 2, 3] > 0)

    def test_an_event_depends_on_its_seed_and_number(self):
        later = self.plan.rambo(590, 2, seed=2**63 + 1, first_event=10)
        assert_array_equal(later.momenta, self.momenta[10:])
        assert_allclose(later.weights, np.pi / 2 * np.sqrt(1 - (173 / 295) ** 2), 1e-13)
        self.plan.check_momenta(later.momenta)
        with self.assertRaises(sigmakin.Error):
            self.plan.check_momenta(later.momenta + 1)

    def test_rambos_weights_lack_the_factors_of_two_pi(self):
        plan = sigmakin.Plan("e+ e- > mu+ mu- / z", backend="ref")
        momenta, weights = plan.rambo(100, 2000)
        sigma = np.mean(plan.evaluate(momenta) * weights) * (2 * np.pi) ** -2 / (2 * 100**2)
        assert_allclose(sigma, 4 * np.pi / plan.parameters["aEWM1"] ** 2 / (3 * 100**2), 2e-2)
        weights = sigmakin.Plan("e+ e- > a a a", backend="ref").rambo(100, 1).weights
        assert_allclose(weights * (2 * np.pi) ** -5, 100**2 / (256 * np.pi**3), 1e-13)

    def test_rounded_events_get_back_on_shell(self):
        assert_array_equal(self.plan.put_on_shell(self.momenta), self.momenta)
        rounded = self.momenta.round(4)
        tops = self.plan.put_on_shell(rounded)[:, 2:]
        assert_allclose(tops[..., 0] ** 2 - (tops[..., 1:] ** 2).sum(axis=-1), 173**2, 1e-13)
        assert_array_equal(rounded, self.momenta.round(4))
        with self.assertRaises(sigmakin.Error):
            self.plan.put_on_shell(rounded + 1)

    def test_parameters_and_cards(self):
        plan = sigmakin.Plan(GGTT, backend="ref", card=CARD, parameters={"MT": np.float32(170)})
        assert_array_equal(plan.masses, [0, 0, 170, 170])
        plan.set_parameter("aS", 0.1)
        self.assertEqual(plan.parameters["aS"], 0.1)
        card = self.folder() / "card.dat"
        card.write_text(CARD.read_text() + "\nBlock mass\n  21 5.0\n")
        with self.assertWarns(sigmakin.CardWarning):
            plan.set_card(card)
        self.assertEqual((plan.parameters["MT"], plan.parameters["aS"]), (173, 0.118))
        self.assertEqual(plan.info[:3] + plan.info[-2:], (GGTT, "ref", "double", 4, 2))

    def test_errors_carry_the_librarys_message(self):
        with self.assertRaisesRegex(sigmakin.Error, "^'g g > t t~' is below threshold") as caught:
            self.plan.rambo(300, 1)
        from_a_worker = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual(from_a_worker.status, sigmakin.Status.KINEMATICS)
        with self.assertRaisesRegex(sigmakin.Error, "unknown schedule 'late'"):
            sigmakin.Plan(GGTT, options={"schedule": "late"})

    def test_a_pickle_has_the_plans_values_without_its_cards(self):
        first, second = self.folder() / "first.dat", self.folder() / "second.dat"
        text = CARD.read_text()
        first.write_text(text)
        second.write_text(text + "\n")
        plan = sigmakin.Plan(GGTT, backend="ref", card=first, parameters={"aS": 0.2})
        states = [(pickle.dumps(plan), plan.parameters)]
        plan.set_parameter("WT", 3)
        plan.set_card(second)
        plan.set_parameter("MT", 150)
        states.append((pickle.dumps(plan), plan.parameters))
        first.unlink()
        second.unlink()
        for stored, parameters in states:
            again = copy.deepcopy(pickle.loads(stored))
            self.assertEqual((again.parameters, again.info), (parameters, plan.info))
        momenta = plan.rambo(500, 3).momenta
        assert_array_equal(again.evaluate(momenta), plan.evaluate(momenta))

    def test_a_pickle_of_another_version_or_model_is_refused(self):
        state = self.plan.__getstate__()
        for changed, pattern in (
            ((2, *state[1:]), "version 2"),
            ((*state[:4], {"MT": 1}), "MT = 1"),
        ):
            with self.assertRaisesRegex(pickle.UnpicklingError, pattern):
                object.__new__(sigmakin.Plan).__setstate__(changed)

    def test_what_c_would_misread_is_refused(self):
        with self.assertRaisesRegex(ValueError, r"\(\.\.\., 4, 4\), not \(12, 3, 4\)"):
            self.plan.evaluate(self.momenta[:, :3])
        with self.assertRaisesRegex(ValueError, "alpha_s"):
            self.plan.evaluate(self.momenta, [0.1, 0.2])
        with self.assertRaises(TypeError):
            self.plan.evaluate(self.momenta * 1j)
        with self.assertRaisesRegex(ValueError, "seed"):
            self.plan.rambo(590, 1, seed=2**64)
        with self.assertRaisesRegex(ValueError, "null character"):
            sigmakin.Plan(GGTT + "\0 g")

    def test_threads_share_a_plan_that_outlives_its_original(self):
        self.plan = copy.copy(self.plan)
        for _, values in side_by_side(self.plan.evaluate, [self.momenta] * 8):
            assert_allclose(values, self.expected, 1e-12)


if __name__ == "__main__":
    unittest.main()
