"""The examples, and the Fortran module, built against the shared library."""

import unittest

from callers import CallerTest
from library import EXAMPLE_OUTPUT


class Examples(CallerTest):
    def test_c_example(self):
        self.assertEqual(self.c("examples/example.c"), EXAMPLE_OUTPUT)

    def test_fortran_example(self):
        self.assertEqual(self.fortran("examples/example.f90"), EXAMPLE_OUTPUT)

    def test_python_example(self):
        self.assertEqual(self.python("examples/example.py"), EXAMPLE_OUTPUT)

    def test_fortran_module(self):
        self.assertEqual(self.fortran("tests/bindings/fortran_checks.f90"), "passed\n")


if __name__ == "__main__":
    unittest.main(verbosity=2)
