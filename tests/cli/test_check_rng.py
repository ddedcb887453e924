"""check.exe's choice of generator."""

import unittest

from programs import CHECK, EEMUMU, SIGMAKIN, ProgramTest, labelled, number, run, statistics, timers

ON_HOST = ("--backend", "ref", "-p", 3, 11)


class Generators(ProgramTest):
    def test_the_xorwow_forms_agree_and_are_set_up_before_the_iterations(self):
        philox, small, full = (
            self.output(CHECK, "--rng", rng, *ON_HOST, 5)
            for rng in ("philox", "xorwow", "xorwow-full")
        )
        self.assertEqual(statistics(small), statistics(full))
        self.assertNotEqual(statistics(small), statistics(philox))
        self.assertEqual(timers(full).keys() - timers(philox).keys(), {"0c GenCreat"})
        self.assertIn("XORWOW-FULL HOST", labelled(full)["Random number generation"])
        self.assertGreater(number(full, "TotalTime[RndNumGen]    (1)"), 0)

    def test_refusals(self):
        self.assert_fails(run(CHECK, "--rng", "mt", *ON_HOST, 1), "philox, xorwow, xorwow-full")
        self.assert_fails(run(CHECK, "--rng", "xorwow", "--common", 1), "give one of them")
        collision = ("xsec", "--process", EEMUMU, "--sqrts", 100, "--rng", "xorwow")
        self.assert_fails(run(SIGMAKIN, *collision), "collisions use Philox")


if __name__ == "__main__":
    unittest.main()
