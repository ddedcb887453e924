"""Surrogates on a GPU."""

import unittest

import surrogate_checks
from programs import gpu_backend, skip_all_without_gpu


class OnTheGpu(surrogate_checks.SurrogateChecks):
    def setUp(self):
        self.backend = gpu_backend()
        super().setUp()


if __name__ == "__main__":
    skip_all_without_gpu()
    unittest.main()
