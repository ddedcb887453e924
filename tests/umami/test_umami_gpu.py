"""UMAMI libraries for CUDA, called with host arrays."""

import unittest

from programs import gpu_backend, skip_all, skip_all_without_gpu
from umami_caller import TABLES, UmamiChecks


class OnTheGpu(UmamiChecks):
    backend = "cuda"

    def test_shares_are_madgraphs(self):
        self.check_against_madgraph(TABLES[0])

    def test_draws_follow_their_shares(self):
        self.check_draws()

    def test_parameters_come_from_a_card_or_from_calls(self):
        self.check_parameters()


if __name__ == "__main__":
    skip_all_without_gpu()
    if gpu_backend() != "cuda":
        skip_all("only cuda has UMAMI libraries")
    unittest.main()
