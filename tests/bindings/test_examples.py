"""The examples, and the Fortran module, built against the shared library."""

import importlib.util
import os
import shlex
import shutil
import sys
import unittest

from library import EXAMPLE_OUTPUT, LIBRARY, sanitized
from programs import ProgramTest

LINK = (f"-L{LIBRARY.parent}", f"-Wl,-rpath,{LIBRARY.parent}", "-lsigmakin")


class Examples(ProgramTest):
    def built(self, compiler, *arguments):
        """The output of a program, which is built without a warning."""
        program = self.folder() / "program"
        flags = ["-Wall", "-Wextra", *(["-fsanitize=address"] if sanitized() else [])]
        self.output(*compiler, *flags, *arguments, *LINK, "-o", program)
        # gfortran does not free the main program's variables.
        return self.output(program, env={"ASAN_OPTIONS": "detect_leaks=0"})

    def fortran(self, source):
        if not shutil.which("gfortran"):
            self.skipTest("gfortran is not installed")
        flags = ("-std=f2008", "-fcheck=all,no-array-temps", "-J", self.folder())
        return self.built(["gfortran"], *flags, "bindings/fortran/sigmakin.f90", source)

    def python(self, *arguments):
        if not importlib.util.find_spec("numpy"):
            self.skipTest("NumPy is not installed")
        if sanitized():
            self.skipTest("Python cannot load a library that is built with AddressSanitizer")
        env = {"PYTHONPATH": "bindings/python", "SIGMAKIN_LIBRARY": str(LIBRARY)}
        return self.output(sys.executable, *arguments, env=env)

    def test_c_example(self):
        compiler = shlex.split(os.environ.get("CC", "cc"))
        self.assertEqual(self.built(compiler, "-Iinclude", "examples/example.c"), EXAMPLE_OUTPUT)

    def test_fortran_example(self):
        self.assertEqual(self.fortran("examples/example.f90"), EXAMPLE_OUTPUT)

    def test_python_example(self):
        self.assertEqual(self.python("examples/example.py"), EXAMPLE_OUTPUT)

    def test_fortran_module(self):
        self.assertEqual(self.fortran("tests/bindings/fortran_checks.f90"), "passed\n")


if __name__ == "__main__":
    unittest.main(verbosity=2)
