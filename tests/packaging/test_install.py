"""make install of the build under test, and programs that use the result."""

import os
import re
import shutil
import unittest
from pathlib import Path

from installed import VERSION, InstallTest
from programs import SIGMAKIN, run, skip_all

BUILD = Path(SIGMAKIN).parent.parent
EXAMPLE = Path("examples/example.c").resolve()

CMAKE_PROJECT = """
cmake_minimum_required(VERSION 3.19)
project(user C)
foreach(unsuitable 0.0 99 0.0...<{version})
  find_package(sigmakin ${{unsuitable}} QUIET)
  if(sigmakin_FOUND)
    message(FATAL_ERROR "{version} passed for ${{unsuitable}}")
  endif()
endforeach()
find_package(sigmakin REQUIRED)
find_package(sigmakin 0.0...99 REQUIRED)
find_package(sigmakin {version} EXACT REQUIRED)
add_executable(shared "{example}")
target_link_libraries(shared sigmakin::sigmakin)
add_executable(static "{example}")
target_link_libraries(static sigmakin::static)
"""


def make(*arguments):
    """Builds nothing, since other tests are running the programs."""
    return run("make", "-s", "--old-file=all", f"BUILD={BUILD}", *arguments, umask=0o077)


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


class Install(InstallTest):
    def install(self, *variables):
        done = make("install", *variables)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def prefix(self):
        prefix = self.folder() / "my prefix"
        self.install(f"PREFIX={prefix}")
        return prefix

    def assert_shared_and_static(self, folder):
        outputs = [self.output(folder / name, cwd=folder) for name in ("shared", "static")]
        self.assertRegex(outputs[0], r"\d\.\d+")
        self.assertEqual(outputs[0], outputs[1])
        self.assertRegex(self.succeed("objdump", "-p", folder / "shared"), r"libsigmakin\.so\.\d")
        self.assertNotIn("libsigmakin", self.succeed("objdump", "-p", folder / "static"))

    def test_programs_and_pkg_config(self):
        prefix, folder = self.prefix(), self.folder()
        self.assert_check_runs(prefix)
        self.assertIn(VERSION, self.output(prefix / "bin/sigmakin", "--version"))
        self.assertEqual(self.pkg_config(prefix / "lib", "--modversion"), [VERSION])
        self.succeed("cc", EXAMPLE, *self.link_flags(prefix), "-o", folder / "shared")
        flags = self.pkg_config(prefix / "lib", "--cflags", "--libs", "--static")
        flags[flags.index("-lsigmakin")] = "-l:libsigmakin.a"
        self.succeed("cc", EXAMPLE, *flags, "-o", folder / "static")
        self.assert_shared_and_static(folder)

    def test_matrix_elements_link_without_expat_and_libyaml(self):
        libraries = ["-fopenmp", "-lz", "-ldl", "-lm"]
        compiler = (BUILD / "flags").read_text().partition(" -I")[0].split()
        program, archive = self.folder() / "example", BUILD / "lib/libsigmakin.a"
        self.succeed(*compiler, "-Iinclude", EXAMPLE, archive, *libraries, "-o", program)

    def test_an_mpi_off_the_loaders_path_gets_a_run_path(self):
        folder = self.folder()
        (folder / "mpi.h").write_text("enum { MPI_COMM_WORLD };\nint MPI_Ibarrier(int, int);\n")
        (folder / "mpi.c").write_text("int MPI_Ibarrier(int a, int b) { return 0; }\n")
        self.succeed("cc", "-shared", "-fPIC", "mpi.c", "-o", "libtoy_mpi.so", cwd=folder)
        flags, wrapper = f"-I{folder} -L{folder} -ltoy_mpi", folder / "mpicc"
        wrapper.write_text(f"#!/bin/sh\necho cc {flags}\n")
        wrapper.chmod(0o755)
        found = self.succeed("sh", "packaging/mpi-flags.sh", wrapper, "cc")
        self.assertEqual(found, f"{flags} -Wl,-rpath,{folder}\n")

    def test_pages_and_images_keep_their_places(self):
        doc = self.prefix() / "share/doc/sigmakin"
        self.assertEqual(files_in(doc / "docs"), files_in(Path("docs")))
        self.assertEqual((doc / "README.md").read_text(), Path("README.md").read_text())

    def test_cmake_after_moving(self):
        folder = self.folder()
        prefix = shutil.move(self.prefix(), folder / "moved here")
        project = CMAKE_PROJECT.format(version=VERSION, example=EXAMPLE)
        (folder / "CMakeLists.txt").write_text(project)
        self.succeed("cmake", "-S", folder, "-B", folder / "b", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.succeed("cmake", "--build", folder / "b")
        self.assert_shared_and_static(folder / "b")

    def test_staging_and_uninstall(self):
        stage = self.folder() / "stage"
        variables = (f"DESTDIR={stage}", "PREFIX=/opt/sk/", "LIBDIR=/opt/sk/lib64")
        self.install(*variables)
        self.install(*variables)
        prefix = stage / "opt/sk"
        flags = self.pkg_config(prefix / "lib64", "--cflags", "--libs")
        self.assertEqual(flags, ["-I/opt/sk/include", "-L/opt/sk/lib64", "-lsigmakin"])
        for page in ("man1/check.exe.1", "man1/sigmakin.1", "man3/sigmakin.3"):
            self.assertIn(VERSION, (prefix / "share/man" / page).read_text())
        for path in prefix.rglob("*"):
            self.assertTrue(path.stat().st_mode & 0o004, path)
            if path.suffix in (".pc", ".cmake"):
                self.assertNotRegex(path.read_text(), f"@[A-Z_]+@|{re.escape(str(stage))}")
        (prefix / "bin/other").touch()
        self.assertEqual(make("uninstall", *variables).returncode, 0)
        self.assertEqual(files_in(stage), ["opt/sk/bin/other"])
        self.assertEqual(list(stage.rglob("sigmakin")), [])

    def test_refused_prefixes(self):
        stage = self.folder()
        for prefix, pattern in (
            ("", "empty"),
            ("~/x", "~"),
            ("/a;b", "misread"),
            ("/a'b", "misread"),
        ):
            done = make("install", f"DESTDIR={stage}/", f"PREFIX={prefix}")
            self.assertNotEqual(done.returncode, 0)
            self.assertRegex(done.stderr, f"^make install: PREFIX .*{pattern}")
        self.assertEqual(os.listdir(stage), [])


if __name__ == "__main__":
    if "-fsanitize" in (BUILD / "flags").read_text():
        skip_all("other programs cannot link a sanitized library")
    unittest.main()
