"""pip installs the whole Python package, from a folder and from a git URL."""

import importlib.util
import shutil
import sys
import unittest
from pathlib import Path

from library import EXAMPLE_OUTPUT
from programs import ProgramTest, run, skip_all

PARTS = ("pyproject.toml", "Makefile", "LICENSE", "packaging", "include", "src", "bindings")


class Pip(ProgramTest):
    def succeed(self, *command, **options):
        done = run(*command, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def sources(self):
        folder = self.folder()
        for part in PARTS:
            (shutil.copytree if Path(part).is_dir() else shutil.copy)(part, folder / part)
        return folder

    def check_install(self, sources, requirement):
        """The example runs in a new environment, after the sources have gone."""
        venv = self.folder()
        self.succeed(sys.executable, "-m", "venv", venv)
        self.succeed(venv / "bin/pip", "install", requirement, env={"MAKEFLAGS": ""})
        shutil.rmtree(sources)
        example = Path("examples/example.py").resolve()
        output = self.output(
            venv / "bin/python", "-I", example, cwd=venv, env={"SIGMAKIN_LIBRARY": ""}
        )
        self.assertEqual(output, EXAMPLE_OUTPUT)
        self.assertEqual(len(list(venv.glob("lib/*/site-packages/sigmakin/py.typed"))), 1)
        benchmark = self.output(
            venv / "bin/check.exe", "-p", 1, 32, 1, "--backend", "cpu", cwd=venv
        )
        self.assertIn("MeanMatrixElemValue", benchmark)
        flags = ("--process", "e+ e- > mu+ mu-", "--sqrts", 100, "--events", 5, "-o", "a.lhe")
        self.succeed(venv / "bin/sigmakin", "generate", *flags, cwd=venv)
        self.assertEqual((venv / "a.lhe").read_text().count("<event>"), 5)

    def test_from_a_folder(self):
        sources = self.sources()
        self.check_install(sources, sources)

    def test_from_a_git_url(self):
        sources = self.sources()
        author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
        for command in (["init"], ["add", "."], [*author, "commit", "-m", "Add the sources"]):
            self.succeed("git", *command, cwd=sources)
        self.check_install(sources, f"git+{sources.as_uri()}")


if __name__ == "__main__":
    if not importlib.util.find_spec("ensurepip"):
        skip_all("Python cannot make environments: install python3-venv")
    unittest.main()
