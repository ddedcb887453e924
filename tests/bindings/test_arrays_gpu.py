"""A GPU's work on arrays of NumPy, PyTorch, CuPy and JAX."""

import importlib
import importlib.util
import os
import unittest

import array_checks
from package import assert_array_equal, np, sigmakin
from programs import GGTT, GGTTGG, gpu_backend, skip_all_without_gpu

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
os.environ["JAX_ENABLE_X64"] = "1"


class FromTheHost(array_checks.ArrayChecks):
    def setUp(self):
        super().setUp()
        self.backend = gpu_backend()


class OnTheDevice:
    def setUp(self):
        if not importlib.util.find_spec(self.library.partition(".")[0]):
            self.skipTest(f"{self.library} is not installed")
        super().setUp()
        self.xp = importlib.import_module(self.library)

    def own(self, array):
        return self.xp.asarray(array)

    def test_a_wrong_device_or_type_is_refused(self):
        plan = sigmakin.Plan(GGTT, backend=self.backend)
        momenta = plan.rambo(500, 3).momenta
        with self.assertRaisesRegex(ValueError, r"momenta is on \w+:0, but a cpu plan takes"):
            sigmakin.Plan(GGTT).evaluate(self.own(momenta))
        with self.assertRaisesRegex(ValueError, "alpha_s is on the host"):
            plan.evaluate(self.own(momenta), np.ones(3))
        with self.assertRaisesRegex(TypeError, "float32, and must have float64"):
            plan.evaluate(self.own(momenta.astype(np.float32)))


class PyTorch(OnTheDevice, FromTheHost):
    library = "torch"

    def own(self, array):
        return self.xp.asarray(np.ascontiguousarray(array), device="cuda")

    def numpy(self, array):
        return array.cpu().numpy()

    def test_the_work_is_in_the_order_of_the_current_stream(self):
        torch, plan = self.xp, sigmakin.Plan(GGTTGG, backend=self.backend)
        momenta = self.own(plan.rambo(1000, 200000).momenta)
        # CUDA loads a kernel at its first launch and waits then, so all are used once before.
        expected, late = 2 * plan.evaluate(momenta), torch.zeros_like(momenta)
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda._sleep(10**9)
            late.copy_(momenta)
            values = plan.evaluate(late, check=False)
            self.assertFalse(torch.cuda.current_stream().query())
            assert_array_equal(self.numpy(2 * values), self.numpy(expected))


class CuPy(OnTheDevice, FromTheHost):
    library = "cupy"

    def numpy(self, array):
        return array.get()


class Jax(OnTheDevice, FromTheHost):
    library = "jax.numpy"

    def numpy(self, array):
        return np.asarray(array)


if __name__ == "__main__":
    skip_all_without_gpu()
    unittest.main()
