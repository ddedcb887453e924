"""Arrays on the host: DLPack, densities, the flavour sum, the integrand and blocks of events."""

import pickle
import types
import unittest

import array_checks
import toy_pdf
from generated import EventFile
from package import assert_allclose, assert_array_equal, np, sigmakin
from programs import GGTT


class Foreign:
    """An array that has nothing but DLPack and the array API's namespace."""

    def __init__(self, array, device=(1, 0)):
        self.base = array
        self.device = device

    def __dlpack__(self, **options):
        return self.base.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.device

    def __array_namespace__(self):
        return types.SimpleNamespace(from_dlpack=Foreign)

    def __getitem__(self, index):
        return Foreign(self.base[index])


class OnTheHost(array_checks.ArrayChecks):
    def own(self, array):
        return Foreign(array)

    def numpy(self, array):
        return array.base

    def test_a_wrong_device_or_type_is_refused(self):
        plan = sigmakin.Plan(GGTT, backend="ref")
        momenta = plan.rambo(500, 3).momenta
        with self.assertRaisesRegex(ValueError, "momenta is on cuda:1, but a ref plan takes"):
            plan.evaluate(Foreign(momenta, (2, 1)))
        with self.assertRaisesRegex(ValueError, "alpha_s is on cuda:0, but must be on the host"):
            plan.evaluate(momenta, Foreign(np.ones(3), (2, 0)))
        with self.assertRaisesRegex(TypeError, "32 bits, and must have float64"):
            plan.evaluate(Foreign(momenta.astype(np.float32)))

    def test_results_can_go_to_the_callers_array(self):
        plan, out = sigmakin.Plan(GGTT, backend="ref"), np.zeros(6)
        momenta = plan.rambo(500, 3).momenta
        plan.evaluate(momenta, out=Foreign(out[2:5]))
        assert_array_equal(out, [0, 0, *plan.evaluate(momenta), 0])
        for wrong in out[::2], Foreign(out[::2]), np.zeros(3, np.float32):
            self.assertRaisesRegex(TypeError, "out must be", plan.evaluate, momenta, out=wrong)
        self.assertRaisesRegex(ValueError, "out must have", plan.evaluate, momenta, out=out)

    def test_densities_are_the_sets(self):
        pdf = pickle.loads(pickle.dumps(sigmakin.Pdf(self.protons["pdf"])))
        x, q = np.array(toy_pdf.X_KNOTS[3:30]), np.array([[8], [200]])
        expected = [[toy_pdf.xf(-2, one, scale) for one in x] for scale in (8, 200)]
        assert_allclose(pdf.xf(-2, x, q), expected, 1e-7)
        assert_allclose(pdf.xf(-2, Foreign(x), 8).base, expected[0], 1e-7)
        assert_allclose(pdf.alpha_s(200), toy_pdf.alpha_s(200), 1e-7)
        self.assertEqual((pdf.lhapdf_id, pdf.q_range), (toy_pdf.LHAPDF_ID, (1.3, 1e5)))
        self.assertRaisesRegex(sigmakin.Error, r"x\[1\] is not", pdf.xf, 21, [0.1, 2], 10)

    def test_what_is_no_function_of_the_momenta_is_refused(self):
        clustered = {**self.protons, "scale": None, "cuts": {"ptj": 30}}
        with self.assertRaisesRegex(sigmakin.Error, "give a scale such as"):
            self.collision("g g > t t~ g", **clustered).integrand()
        momenta = sigmakin.Plan("e+ e- > mu+ mu-", backend="ref").rambo(100, 1).momenta
        with self.assertRaisesRegex(sigmakin.Error, "differ in their masses"):
            self.collision("define x = mu+ mu- ta+ ta-; e+ e- > x x", sqrts=100).flavour_sum(
                momenta
            )
        several = self.collision(["e+ e- > ta+ ta-", "e+ e- > mu+ mu-"], sqrts=100)
        self.assertRaisesRegex(TypeError, "make one in each process", pickle.dumps, several)
        self.assertRaisesRegex(ValueError, "give the index", several.flavour_sum, momenta)
        exact = sigmakin.Plan("e+ e- > mu+ mu-", backend="ref").evaluate(momenta)
        assert_allclose(several.flavour_sum(momenta, process=1), exact, 1e-10)

    def test_blocks_have_the_events_of_the_file(self):
        path, process = self.folder() / "events.lhe", "u g > u z"
        settings = {**self.protons, "cuts": {"ptj": 30}, "options": {"systematics": "on"}}
        sample = sigmakin.generate(process, events=250, seed=5, output=path, **settings)
        blocks = list(self.collision(process, **settings).events(250, block=100, seed=5))
        self.assertEqual([len(block.weights) for block in blocks], [100, 100, 50])
        self.assertEqual(blocks[-1][-2:], sample[:2])
        file = EventFile(path)
        for number, (event, element) in enumerate(zip(file.events, file.root.iter("event"))):
            block, row = blocks[number // 100], number % 100
            assert_allclose(block.momenta[row], [p.momentum for p in event.particles], 1e-9, 1e-7)
            listed = np.column_stack([block.pdg[row], block.helicities[row], block.colours[row]])
            assert_array_equal(listed, [(p.pdg, p.helicity, *p.tags) for p in event.particles])
            numbers = (
                block.weights[row] * sample.unit_weight_pb,
                block.scales[row],
                block.alpha_s[row],
            )
            assert_allclose(numbers, (event.weight, event.scale, event.alpha_s), 1e-6)
            further = {one.get("id"): float(one.text) for one in element.iter("wgt")}
            self.assertEqual(list(further), list(block.variations))
            ratios = [ratio[row] * event.weight for ratio in block.variations.values()]
            assert_allclose(ratios, list(further.values()), 1e-6)


if __name__ == "__main__":
    unittest.main()
