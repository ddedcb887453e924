"""Checks of the Python package's arrays that hold for every back end and library of arrays."""

import itertools
import math
import warnings

import toy_pdf
from package import assert_allclose, assert_array_equal, np, sigmakin
from programs import GGTTG, ProgramTest

PARTONS = {"g": 21, "u": 2, "u~": -2}
LABEL = "define q = g u u~"


class ArrayChecks(ProgramTest):
    """A subclass names a back end, and converts NumPy's arrays to its own and back."""

    backend = "cpu"

    def own(self, array):
        return array

    def numpy(self, array):
        return array

    def setUp(self):
        warnings.simplefilter("ignore", sigmakin.CollisionWarning)
        self.protons = {"beams": (4000, 3000), "pdf": toy_pdf.write(self.folder()), "scale": "ht/2"}

    def collision(self, process, **settings):
        return sigmakin.Collision(process, backend=self.backend, **settings)

    def mapped(self, integrand, count, seed=1):
        points = np.random.default_rng(seed).random((count, integrand.dimensions))
        return [self.numpy(array) for array in integrand(self.own(points))]

    def test_a_plan_gives_arrays_of_the_same_kind(self):
        plan, exact = (
            sigmakin.Plan(GGTTG, backend=self.backend),
            sigmakin.Plan(GGTTG, backend="ref"),
        )
        momenta = plan.rambo(1000, 66).momenta.reshape(2, 33, 5, 4)
        alpha_s = np.linspace(0.1, 0.2, 66).reshape(2, 33)
        values = plan.evaluate(self.own(momenta), self.own(alpha_s))
        self.assertIs(type(values), type(self.own(alpha_s)))
        assert_allclose(self.numpy(values), exact.evaluate(momenta, alpha_s), 1e-10)
        with_gaps = plan.evaluate(self.own(momenta)[:, ::3], 0.2)
        assert_allclose(self.numpy(with_gaps), exact.evaluate(momenta[:, ::3], 0.2), 1e-10)
        flows = plan.details(self.own(momenta)).colour_flows
        assert_allclose(self.numpy(flows), exact.details(momenta).colour_flows, 1e-9)
        self.assertEqual(self.numpy(plan.evaluate(self.own(momenta)[0, :0])).shape, (0,))

    def test_a_plan_refuses_wrong_momenta_unless_told_not_to_check(self):
        plan = sigmakin.Plan(GGTTG, backend=self.backend)
        momenta = plan.rambo(1000, 9000).momenta
        off_shell, not_finite = momenta.copy(), momenta.copy()
        off_shell[[5000, 8000], 2, 0] += 0.1
        not_finite[8999, 4, 3] = math.nan
        for wrong, pattern in (
            (off_shell, r"event 5000: particle 3 \(t\) is off shell"),
            (not_finite, "event 8999: pz of particle 5"),
            (np.roll(momenta, -1, axis=2), "event 0: the components are in the order px py pz E"),
        ):
            self.assertRaisesRegex(sigmakin.Error, pattern, plan.evaluate, self.own(wrong))
        self.assertTrue(
            math.isnan(self.numpy(plan.evaluate(self.own(not_finite), check=False))[-1])
        )
        plan.evaluate(self.own(momenta.astype(np.float32).astype(float)))
        with self.assertRaisesRegex(sigmakin.Error, "alpha_s must be positive"):
            plan.evaluate(self.own(momenta), self.own(np.linspace(0.1, -0.1, 9000)))
        with self.assertRaisesRegex(ValueError, r"\(\.\.\., 5, 4\), not \(9000, 4, 4\)"):
            plan.evaluate(self.own(momenta[:, 1:]))

    def test_the_mean_weight_is_the_cross_section(self):
        for process, settings in (
            (f"{LABEL}; q q > z; q q > z q", {**self.protons, "cuts": {"ptj": 30}}),
            ("e+ e- > z h, z > mu+ mu-", {"sqrts": 250, "options": {"pdf": "isronlyll"}}),
            ("e- ve~ > mu- vm~", {"beams": (100, 30)}),
        ):
            exact = sigmakin.xsec(process, backend=self.backend, accuracy=3e-3, **settings)
            for adapt in True, False:
                integrand = self.collision(process, **settings).integrand(adapt=adapt)
                weights, momenta, groups = self.mapped(integrand, 100000)
                error = math.hypot(weights.std() / math.sqrt(len(weights)), exact.error_pb)
                self.assertLess(error, (0.01 if adapt else 0.05) * exact.sigma_pb)
                self.assertLess(abs(weights.mean() - exact.sigma_pb), 4 * error)
                assert_allclose(momenta[:, :2].sum(1), momenta[:, 2:].sum(1), 1e-9, 1e-6)
                self.assertTrue((momenta[:, 0, 3] > 0).all())
                self.assertEqual(set(groups), set(range(len(integrand.groups))))

    def test_the_cubes_faces_have_weights_and_its_outside_none(self):
        integrand = self.collision(GGTTG, **self.protons, cuts={"ptj": 30}).integrand(adapt=False)
        self.assertEqual((integrand.choices, integrand.dimensions), (4, 11))
        points = np.random.default_rng(2).choice([0, 0.4, 0.6, 1], (20000, 11))
        found = integrand(self.own(points))
        self.assertTrue(np.isfinite(self.numpy(found.momenta)).all())
        self.assertGreater(self.numpy(found.weights).max(), 0)
        for wrong in 1.001, math.nan:
            points[77, 10] = wrong
            self.assertRaisesRegex(sigmakin.Error, "point 77 has a", integrand, self.own(points))
        self.assertRaisesRegex(ValueError, r"\(\.\.\., 11\)", integrand, self.own(points[:, 1:]))

    def test_the_flavour_sum_is_that_of_all_ordered_flavours(self):
        collision = self.collision(
            f"{LABEL}; q q > z q q", **self.protons, cuts={"ptj": 30, "drjj": 1}
        )
        weights, momenta, _ = self.mapped(collision.integrand(adapt=False), 60)
        momenta = momenta[weights > 0]
        pdf, x = sigmakin.Pdf(self.protons["pdf"]), momenta[:, :2, 0] / (4000, 3000)
        scale = np.sqrt(momenta[:, 2:, 0] ** 2 - momenta[:, 2:, 3] ** 2).sum(axis=1) / 2
        expected = 0
        for a, b, c, d in itertools.product(PARTONS, repeat=4):
            quarks = [PARTONS[name] % 21 and PARTONS[name] for name in (a, b, c, d)]
            if not any(quarks) or sum(quarks[:2]) != sum(quarks[2:]):
                continue
            plan = sigmakin.Plan(f"{a} {b} > z {c} {d} QED=1", backend="ref")
            both = pdf.xf(PARTONS[a], x[:, 0], scale) * pdf.xf(PARTONS[b], x[:, 1], scale)
            # A plan has the factor 1/2 of two jets only if they are identical.
            value = plan.evaluate(momenta, pdf.alpha_s(scale)) / (1 if c == d else 2)
            expected += both / x.prod(axis=1) * value
        assert_allclose(self.numpy(collision.flavour_sum(self.own(momenta))), expected, 1e-8)

    def test_the_flavour_sum_exchanges_jets_only_within_a_decay(self):
        process = "e+ e- > w+ w-, w+ > {}, w- > {}"
        settings = {"sqrts": 200, "options": {"spacelike-widths": "kept"}}
        collision = self.collision(process.format("j j", "j j"), **settings)
        momenta = self.mapped(collision.integrand(adapt=False), 10)[1]
        expected = sum(
            sigmakin.Plan(process.format(*decays), backend="ref").evaluate(momenta)
            for decays in itertools.product(("u d~", "d~ u"), ("d u~", "u~ d"))
        )  # two generations for each W, and half of each order of its jets
        assert_allclose(self.numpy(collision.flavour_sum(self.own(momenta))), expected, 1e-8)
        with self.assertRaisesRegex(sigmakin.Error, "must meet the second along"):
            collision.flavour_sum(self.own(momenta[:, [1, 0, 2, 3, 4, 5]].copy()))
        with self.assertRaisesRegex(sigmakin.Error, "has 6 legs, but the momenta have 5"):
            collision.flavour_sum(self.own(momenta[:, 1:].copy()))

    def test_the_flavour_sum_keeps_polarised_parents_in_their_places(self):
        process = "u u~ > z{0} z{T}, z > e+ e-"
        collision = self.collision(process, sqrts=500, options={"spacelike-widths": "kept"})
        exact = sigmakin.Plan(process, backend="ref")
        momenta = self.mapped(collision.integrand(adapt=False), 10)[1]
        assert_allclose(
            self.numpy(collision.flavour_sum(self.own(momenta))), exact.evaluate(momenta), 1e-8
        )
        with self.assertRaisesRegex(sigmakin.Error, "must give its particle all its energy"):
            collision.flavour_sum(self.own(1.001 * momenta))

    def test_a_parton_cannot_exceed_its_beam(self):
        collision = self.collision("g g > t t~", **self.protons)
        momenta = sigmakin.Plan("g g > t t~", backend="ref").rambo(6100, 3).momenta
        assert_array_equal(self.numpy(collision.flavour_sum(self.own(momenta))), 0)
        unchecked = collision.flavour_sum(self.own(momenta * math.nan), check=False)
        self.assertTrue(np.isnan(self.numpy(unchecked)).all())
