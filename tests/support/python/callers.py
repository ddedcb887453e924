"""Builds and runs a user's program in C, Fortran or Python, against the shared library."""

import importlib.util
import os
import shlex
import shutil
import sys

from library import LIBRARY, sanitized
from programs import ProgramTest

CC = shlex.split(os.environ.get("CC", "cc"))
LINK = (f"-L{LIBRARY.parent}", f"-Wl,-rpath,{LIBRARY.parent}", "-lsigmakin")


class CallerTest(ProgramTest):
    """Each method gives the output of a program, which must be built without a warning."""

    def built(self, compiler, *flags, arguments=()):
        program = self.folder() / "program"
        checks = ["-Wall", "-Wextra", *(["-fsanitize=address"] if sanitized() else [])]
        self.output(*compiler, *checks, *flags, *LINK, "-o", program)
        # gfortran does not free the main program's variables.
        return self.output(program, *arguments, env={"ASAN_OPTIONS": "detect_leaks=0"})

    def c(self, source, *arguments, include="include"):
        return self.built(CC, f"-I{include}", source, arguments=arguments)

    def fortran(self, source):
        if not shutil.which("gfortran"):
            self.skipTest("gfortran is not installed")
        flags = ("-std=f2008", "-fcheck=all,no-array-temps", "-J", self.folder())
        return self.built(["gfortran"], *flags, "bindings/fortran/sigmakin.f90", source)

    def python(self, source, *arguments):
        if not importlib.util.find_spec("numpy"):
            self.skipTest("NumPy is not installed")
        if sanitized():
            self.skipTest("Python cannot load a library that is built with AddressSanitizer")
        env = {"PYTHONPATH": "bindings/python", "SIGMAKIN_LIBRARY": str(LIBRARY)}
        return self.output(sys.executable, source, *arguments, env=env)
