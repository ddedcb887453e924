"""The events that a GPU makes."""

import unittest

from flow_fractions import check_fractions
from generated import GenerateTest
from programs import GGTT, gpu_backend, skip_all_without_gpu


class Generate(GenerateTest):
    def test_flows_and_helicities_have_their_weights(self):
        check_fractions(self, gpu_backend())

    def test_threads_and_devices_change_nothing(self):
        flags = ("--sqrts", 1500, "--events", 5000, "--backend", gpu_backend())
        _, one = self.generate(GGTT, *flags, env={"OMP_NUM_THREADS": "1"})
        _, every = self.generate(GGTT, *flags, "--device", "all")
        self.assertTrue(one.events == every.events)


if __name__ == "__main__":
    skip_all_without_gpu()
    unittest.main()
