"""sigmakin export: its files, and the C that it writes."""

import ctypes
import math
import os
import platform
import shutil
import unittest

from exported import OTHER_CARD, Checks, Exported, Refused, export, quietly, table
from programs import EEMUMU, GGTT, SIGMAKIN, ProgramTest, run, side_by_side

WARNINGS = ("-Wall", "-Wextra")
SHARED = ("cc", "-std=c11", "-O1", *WARNINGS, "-fPIC", "-shared", "-o", "exports.so")


class Kernels(Checks, ProgramTest):
    backend = "cpu"
    many_events = 1000

    @classmethod
    def link(cls, folder, names):
        quietly(*SHARED, *(f"{name}.c" for name in names), "-lm", cwd=folder)

    @unittest.skipUnless(shutil.which("clang"), "clang is not installed")
    def test_clang(self):
        side_by_side(
            lambda source: quietly("clang", *WARNINGS, "-c", source, cwd=self.exports),
            ["staged.c", "single.c"],
        )

    def test_headers_in_cxx(self):
        (self.exports / "main.cc").write_text(
            '#include "fused.h"\n#include "staged.h"\n#include "fused.h"\n'
            "int main() { return fused_defaults().MZ != 91.188 || staged_LEGS != 5; }\n"
        )
        program = self.exports / "main"
        quietly(
            "c++",
            *WARNINGS,
            "-o",
            program,
            "main.cc",
            f"{self.exports}/exports.so",
            cwd=self.exports,
        )
        self.output(program)

    def test_only_prefixed_symbols(self):
        symbols = self.output("nm", "-D", "--defined-only", self.exports / "exports.so")
        prefixes = {line.split()[-1].partition("_")[0] for line in symbols.splitlines()}
        self.assertEqual(prefixes, {"fused", "staged", "single", "mixed", "currents"})

    def alone(self, *flags):
        folder = self.folder()
        export(folder, "alone", EEMUMU, *flags)
        self.link(folder, ["alone"])
        return Exported(ctypes.CDLL(str(folder / "exports.so")), folder, "alone")

    def test_defaults_come_from_the_card(self):
        card = self.folder() / "no */ top.dat"
        card.parent.mkdir()
        lines = OTHER_CARD.read_text().splitlines(keepends=True)
        card.write_text("".join(line for line in lines if "# WT" not in line))
        exported = self.alone("--card", card)
        self.assertEqual(exported.defaults().MZ, 92.5)
        self.assertTrue(math.isnan(exported.defaults().WT))
        momenta, expected = table("epem_mupmum_alt1")
        self.assert_all_close(exported.evaluate(momenta), expected)

    @unittest.skipUnless(platform.machine() == "x86_64", "only x86 has several instruction sets")
    def test_runs_or_names_the_missing_instructions(self):
        exported = self.alone("--arch", "avx512")
        momenta, expected = table("epem_mupmum")
        if "avx512" in self.output(SIGMAKIN, "explain", "--process", EEMUMU):
            self.assert_all_close(exported.evaluate(momenta), expected)
        else:
            self.assertRaisesRegex(Refused, "lacks avx512", exported.evaluate, momenta)


class Files(ProgramTest):
    def test_default_names(self):
        folder = self.folder() / "new" / "with space"
        names = {
            GGTT: "gg_ttx",
            "e+ e- > mu+ mu- / z": "epem_mupmum_no_z",
            "u u~ > t t~ QED=2": "uux_ttx_QED2",
            "e+ e- > z h, z > mu+ mu-": "epem_zh_z_mupmum",
        }
        for process, name in names.items():
            output = self.output(SIGMAKIN, "export", "--process", process, folder, umask=0o022)
            self.assertEqual(output, f"{folder}/{name}.h\n{folder}/{name}.c\n")
        files = [f"{name}.{extension}" for name in names.values() for extension in "ch"]
        self.assertCountEqual(os.listdir(folder), files)
        self.assertEqual(folder.stat().st_mode & 0o777, 0o755)
        self.assertEqual((folder / "gg_ttx.c").stat().st_mode & 0o777, 0o644)

    def test_existing_file_stays_and_nothing_else_appears(self):
        for name in ("gg_ttx.h", "gg_ttx.c"):
            folder = self.folder()
            (folder / name).write_text("mine")
            self.assert_fails(run(SIGMAKIN, "export", "--process", GGTT, folder), f"{name}' exists")
            self.assertEqual(os.listdir(folder), [name])
            self.assertEqual((folder / name).read_text(), "mine")

    def test_refusals(self):
        folder = self.folder()
        names = ("", "2x", "a-b", "../up", "a*/b", "$name", "x" * 201)
        for arguments, pattern in (
            *((["--name", name, folder], "name is a letter") for name in names),
            (["--backend", "ref", folder], "cpu and cuda .* not ref"),
            (["--backend", "hip", folder], "cpu and cuda .* not hip"),
            ([], "needs a folder"),
            ([""], "empty"),
            ([OTHER_CARD], "cannot write .* Not a directory"),
        ):
            with self.subTest(arguments):
                self.assert_fails(run(SIGMAKIN, "export", "--process", GGTT, *arguments), pattern)
        self.assertEqual(os.listdir(folder), [])


if __name__ == "__main__":
    unittest.main()
