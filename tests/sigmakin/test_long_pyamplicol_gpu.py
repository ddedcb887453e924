"""Eight and nine legs on an NVIDIA GPU, against pyamplicol's values."""

import unittest

from programs import gpu_backend, skip_all
from test_long_pyamplicol import ManyLegs


class OnTheGpu(ManyLegs):
    def test_values_agree(self):
        self.agree("cuda")


if __name__ == "__main__":
    if gpu_backend() != "cuda":
        skip_all("this test is for the cuda back end")
    unittest.main()
