"""What the quick and the long test of installing share."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from programs import ProgramTest, labelled

VERSION = re.search(r'SK_VERSION "(.*)"', Path("include/sigmakin.h").read_text())[1]

# A make that runs the tests must not pass its variables on.
for variable in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "BUILD", "PREFIX", "LIBDIR", "DESTDIR"):
    os.environ.pop(variable, None)
os.environ.pop("SIGMAKIN_LIBRARY", None)


class InstallTest(ProgramTest):
    def succeed(self, *command, cwd=None, env=None):
        """The output of a tool that must succeed, but may warn."""
        done = subprocess.run(
            list(map(str, command)),
            cwd=cwd,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def pkg_config(self, libdir, *flags):
        env = {"PKG_CONFIG_PATH": str(libdir / "pkgconfig")}
        return shlex.split(self.succeed("pkg-config", *flags, "sigmakin", env=env))

    def link_flags(self, prefix):
        libdir = prefix / "lib"
        return [*self.pkg_config(libdir, "--cflags", "--libs"), f"-Wl,-rpath,{libdir}"]

    def assert_check_runs(self, prefix, **options):
        flags = ("--backend", "cpu", "--common", "-p", 64, 256, 4)
        report = labelled(self.output(prefix / "bin/check.exe", *flags, cwd=prefix, **options))
        self.assertIn("1.370140e-02", report["MeanMatrixElemValue"])
