"""Exports of a UFO model, against the library."""

import ctypes
import unittest

import portal_model
from exported import Exported, Refused, export, quietly
from programs import CHECK, ProgramTest, events

PROCESS = "e+ e- > n ve"


class Exports(ProgramTest):
    def setUp(self):
        self.place = self.folder()
        self.model = portal_model.write(self.place)
        export(self.place, "portal", PROCESS, "--model", self.model, "--backend", "cpu")
        flags = ("-std=c11", "-Wall", "-Wextra", "-fPIC", "-shared", "-o", "portal.so")
        quietly("cc", *flags, "portal.c", "-lm", cwd=self.place)
        self.exported = Exported(ctypes.CDLL(str(self.place / "portal.so")), self.place, "portal")

    def test_values_follow_the_inputs(self):
        for changes in ({}, {"angle": -1.1, "y0": -0.7}, {"MN": 80, "M0": 1400}, {"y0": 0}):
            flags = [word for item in changes.items() for word in ("--set", "{}={}".format(*item))]
            flags += ["--model", self.model, "--process", PROCESS, "--backend", "ref"]
            expected = events(self.output(CHECK, *flags, "-v", 1, 8, 1))
            rows = [[x for leg in momenta for x in leg] for momenta, _ in expected]
            self.assertEqual(len(rows), 8)
            for value, (_, own) in zip(self.exported.evaluate(rows, **changes), expected):
                self.assert_close(value, own, 1e-4)  # the printed momenta have seven digits

    def test_masses_have_no_sign_and_shape_the_kernel(self):
        self.assertEqual(self.exported.masses(), [0, 0, 50, 0])
        with self.assertRaisesRegex(Refused, "MN must be a nonzero number"):
            self.exported.masses(MN=0)


if __name__ == "__main__":
    unittest.main()
