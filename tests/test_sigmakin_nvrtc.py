"""sigmakin explain gives a CUDA kernel's registers and spills with NVRTC alone."""

import json
import unittest

from programs import EEMUMU, GGTT, NO_GPU, SIGMAKIN, ProgramTest, run, skip_all


class Explain(ProgramTest):
    def explain(self, *flags):
        arguments = ("explain", "--json", "--process", GGTT, *flags)
        return json.loads(self.output(SIGMAKIN, *arguments, env=NO_GPU))

    def test_registers_and_block_shape(self):
        plan = self.explain("--backend", "cuda")
        self.assertEqual((plan["backend"], plan["arch"]), ("cuda", "sm_90"))
        self.assertIn(plan["registers"], range(65, 256))
        self.assertGreaterEqual(plan["spill_bytes"], 0)
        self.assertIn(plan["block_threads"], range(32, 1025, 32))
        self.assertGreater(plan["block_events"], 0)

    def test_a_register_cap_takes_effect(self):
        plan = self.explain("--arch", "sm_80", "--schedule", "fused", "--maxrregcount", 64)
        self.assertEqual((plan["backend"], plan["arch"]), ("cuda", "sm_80"))
        self.assertIn(plan["registers"], range(1, 65))
        self.assertGreater(plan["spill_bytes"], 0)


if __name__ == "__main__":
    message = run(SIGMAKIN, "explain", "--process", EEMUMU, "--arch", "sm_90").stderr
    if "cannot find libnvrtc" in message:
        skip_all(message)
    unittest.main()
