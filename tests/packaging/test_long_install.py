"""The last commit installs from its tarball and from a git URL, and works without its source."""

import os
import shutil
import sys
import tempfile
import unittest
from importlib.util import find_spec
from pathlib import Path

from installed import VERSION, InstallTest
from programs import run, skip_all

URL = Path.cwd().as_uri()
MAKE = ("make", f"-j{os.cpu_count()}")
PIP = (sys.executable, "-m", "pip")


class Install(InstallTest):
    def clone(self):
        source = self.folder() / "clone"
        self.succeed("git", "clone", URL, source)
        return source

    def without_git(self):
        """An environment in which git fails."""
        folder = self.folder()
        (folder / "git").symlink_to(shutil.which("false"))
        return {"PATH": f"{folder}:{os.environ['PATH']}"}

    def install_and_use(self, source, requirement, env):
        folder = self.folder()
        prefix, packages = folder / "prefix", folder / "packages"
        self.succeed(*MAKE, "install", f"PREFIX={prefix}", cwd=source, env=env)
        self.succeed(
            *PIP, "install", "--no-deps", "--target", packages, requirement, cwd=folder, env=env
        )
        shutil.rmtree(source)

        options = {"env": {"XDG_CACHE_HOME": str(folder / "cache"), "PYTHONPATH": str(packages)}}
        self.assert_check_runs(prefix, **options)
        examples, flags = prefix / "share/doc/sigmakin/examples", self.link_flags(prefix)
        fortran = (prefix / "include/sigmakin.f90", examples / "example.f90")
        self.succeed("cc", examples / "example.c", *flags, "-o", "in_c", cwd=folder)
        self.succeed("gfortran", *fortran, *flags, "-o", "in_fortran", cwd=folder)
        commands = (["./in_c"], ["./in_fortran"], [sys.executable, examples / "example.py"])
        outputs = [self.output(*command, cwd=folder, **options).split() for command in commands]
        self.assertRegex(outputs[0][0], r"\d\.\d+")
        self.assertEqual(outputs, 3 * outputs[:1])

    def test_from_the_tarball(self):
        clone, folder = self.clone(), self.folder()
        self.succeed("make", "dist", cwd=clone)
        self.succeed("tar", "-xf", clone / f"sigmakin-{VERSION}.tar.gz", cwd=folder)
        shutil.rmtree(clone)
        source, env = folder / f"sigmakin-{VERSION}", self.without_git()
        some_tests = "CTESTFLAGS=-R 'test_(api|manuals)'"
        self.assertIn("out of 2", self.succeed(*MAKE, "test", some_tests, cwd=source, env=env))
        self.install_and_use(source, source, env)

    def test_from_a_git_url(self):
        self.install_and_use(self.clone(), f"git+{URL}", {})


if __name__ == "__main__":
    if not Path(".git").exists():
        skip_all("this is no git checkout")
    missing = [name for name in ("git", "gfortran", "pkg-config") if not shutil.which(name)]
    missing += [name for name in ("numpy", "pip") if not find_spec(name)]
    if missing:
        skip_all(f"not installed: {', '.join(missing)}")
    with tempfile.TemporaryDirectory() as downloads:
        if run(*PIP, "download", "--retries", 0, "--dest", downloads, "hatchling").returncode:
            skip_all("pip cannot get hatchling, which builds the Python package")
    unittest.main()
