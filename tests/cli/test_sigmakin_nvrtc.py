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
        self.assertEqual(plan["switches"], "maxrregcount=64")

    def test_explain_shows_where_the_values_went(self):
        plan = self.explain("--max-private", 32, "--parameters", "global")
        self.assertEqual(plan["switches"], "max-private=32 parameters=global")
        self.assertEqual((plan["max_private"], plan["workspace"]), (32, "shared"))
        waves = plan["placement"]["external wavefunction"]
        self.assertGreater(waves["private_values"] * waves["stored_values"], 0)

    def test_flags_without_a_value_reach_the_kernel(self):
        source = self.output(SIGMAKIN, "emit", "--process", EEMUMU, "--split", "--graph")
        self.assertIn("KERNEL_NAMED(sigmakin_phase1)", source)


if __name__ == "__main__":
    message = run(SIGMAKIN, "explain", "--process", EEMUMU, "--arch", "sm_90").stderr
    if "cannot find libnvrtc" in message:
        skip_all(message)
    unittest.main()
