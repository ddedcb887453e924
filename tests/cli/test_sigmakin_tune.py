"""sigmakin tune, and the files that it stores."""

import json
import os
import signal
import subprocess
import unittest
from pathlib import Path

from programs import CHECK, GGTTG, SIGMAKIN, ProgramTest, mean, run, side_by_side

DECAY = "w+ > e+ ve"
CUDA = ("--process", GGTTG, "--arch", "sm_90")

# Users have files like this one, so neither its name nor its text may ever change.
VERSION_1_NAME = "gg_ttxg-cuda-sm_90-double-49aa08d0.tuning"
VERSION_1 = """\
sigmakin-tuning = 1
# sigmakin 0.1.0 tried 40 kernels on NVIDIA H100, and gained 5% over its default.

process = g g > t t~ g
backend = cuda
arch = sm_90
precision = double
warp = 32
spacelike-widths = kept
zero-parameters = MC MM Me ymc ymm yme WTau
schedule = auto
maxrregcount = 255

winner = settings
staged = 1
cut = 1
state_order = 5
chunk_legs = 0xc
recomputed = 0x1
uniform_states = 1
spread_banks = 1
global_workspace = 0
block_threads = 160
processor_blocks = 2
register_cap = 104
end
"""


class Files(ProgramTest):
    def setUp(self):
        self.file = self.folder() / VERSION_1_NAME

    def emit(self, text, *flags):
        self.file.write_bytes(text.encode() if isinstance(text, str) else text)
        return run(SIGMAKIN, "emit", *CUDA, "--tunings", self.file.parent, *flags)

    def test_version_1_shapes_the_kernel(self):
        source = self.emit(VERSION_1).stdout
        self.assertIn("#define THREADS 160\n", source)
        self.assertIn("__maxnreg__(104)", source)
        for line in ("cut = 1", "chunk_legs = 0xc", "recomputed = 0x1"):
            other = self.emit(VERSION_1.replace(line, ""))
            self.assertEqual(other.stderr, "")
            self.assertNotEqual(other.stdout, source, line)

    def test_version_1_with_the_default_as_winner(self):
        done = self.emit(VERSION_1.partition("winner")[0] + "winner = default\nend\n")
        self.assertEqual(done.stdout, self.output(SIGMAKIN, "emit", *CUDA))

    def test_as_editors_save_it(self):
        source = self.emit(VERSION_1).stdout
        for text in (
            VERSION_1.replace("\n", "\r\n"),
            VERSION_1.replace("\n", "\r"),
            "\ufeff" + VERSION_1,
            VERSION_1.rstrip(),
            "\n# mine\n" + VERSION_1.replace(" = ", "\t=").replace("\n", "  # note \n\n "),
        ):
            self.assertEqual(self.emit(text).stdout, source)

    def test_other_flags_do_not_use_it(self):
        for flags in (
            ("--schedule", "staged"),
            ("--maxrregcount", 200),
            ("--precision", "float"),
            ("--spacelike-widths", "zero"),
            ("--arch", "sm_80"),
            ("--tunings", "off"),
        ):
            source = self.emit(VERSION_1, *flags).stdout
            self.assertEqual(source, self.output(SIGMAKIN, "emit", *CUDA, *flags))

    def test_a_tuning_that_does_not_fit_gives_way_to_the_default(self):
        default = self.output(SIGMAKIN, "emit", *CUDA)
        for old, new, cause in (
            ("cut = 1", "unrolled = 1", "no setting 'unrolled'"),
            ("cut = 1", "cut = 99", "cut must be from 0 to"),
            ("= 160", "= 100", "multiple of 32"),
            ("processor_blocks = 2", "processor_blocks = 9\nblock_events = 32", "shared memory"),
        ):
            with self.subTest(new):
                done = self.emit(VERSION_1.replace(old, new))
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertTrue(done.stdout == default)
                [warning] = done.stderr.splitlines()
                self.assertRegex(warning, f"^sigmakin: warning: .*'{self.file}'.*default.*{cause}")

    def test_faults_name_the_file_and_the_remedy(self):
        for old, new, pattern in (
            ("tuning = 1", "tuning = 2", "version 2.*upgrade sigmakin"),
            (VERSION_1, "", "cut off.*'sigmakin tune' again"),
            ("4\nend\n", "", "cut off"),
            ("end\n", "end\ncut = 0\n", "line 27: .*after 'end'"),
            ("sigmakin-tuning = 1", "Block MASS", "line 1: expected"),
            ("cut = 1", "cut = one", "line 16: cut must be a whole number"),
            ("cut = 1", "cut = 4294967297", "whole number"),
            ("cut = 1", "cut = 1\ncut = 0", "twice"),
            ("cut = 1", "cut\0", "not ASCII"),
            ("= settings", "= default", "needs 'winner = settings'"),
            ("arch = sm_90", "arch = sm_80", "for arch 'sm_80', not 'sm_90'"),
            ("arch = sm_90", "", "no arch"),
        ):
            with self.subTest(new):
                done = self.emit(VERSION_1.replace(old, new))
                self.assert_fails(done, pattern)
                self.assertIn(f"'{self.file}'", done.stderr)

    def test_the_usual_folders(self):
        home = self.folder()
        cache = os.environ.get("XDG_CACHE_HOME", str(home))
        for below, variable in (("", "XDG_CONFIG_HOME"), (".config", "HOME")):
            folder = home / variable / below / "sigmakin/tunings"
            folder.mkdir(parents=True)
            (folder / VERSION_1_NAME).write_text(VERSION_1)
            env = {"SIGMAKIN_TUNINGS": "", "XDG_CONFIG_HOME": "", "XDG_CACHE_HOME": cache}
            env[variable] = str(home / variable)
            self.assertIn("THREADS 160", self.output(SIGMAKIN, "emit", *CUDA, env=env))


class Command(ProgramTest):
    def setUp(self):
        self.tunings = self.folder() / "new"
        self.flags = ("--process", DECAY, "--tunings", str(self.tunings))

    def tune(self, *flags):
        return run(SIGMAKIN, "tune", *self.flags, "--candidates", 1, *flags)

    def tuning_in_use(self):
        return json.loads(self.output(SIGMAKIN, "explain", "--json", *self.flags))["tuning"]

    def test_text_and_later_runs(self):
        self.assertEqual(self.tuning_in_use(), "none")
        done = self.tune()
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertRegex(done.stdout, r"default +\S+ +1\.000  fused.*\n +\S+ +1 +\S+ +\S+  staged")
        self.assertRegex(done.stdout, r"\ndefault/tuned +(1\.000|0\.\d+)\n")
        self.assertIn(f"stored in      {self.tuning_in_use()}\n", done.stdout)

        file = Path(self.tuning_in_use())
        file.write_text(file.read_text().partition("winner")[0] + "winner=settings\nstaged=1\nend")
        self.assertRegex(self.output(SIGMAKIN, "explain", *self.flags), "schedule +staged")
        usual = self.on_cpu("--process", DECAY, "-p", 2)
        self.assert_close(mean(self.on_cpu(*self.flags, "-p", 2)), mean(usual), 1e-6)
        file.write_text(file.read_text().replace("staged=1", "staged=1\ncut=99"))
        done = run(CHECK, "--backend", "cpu", *self.flags, "-p", 2)
        self.assertEqual(mean(done.stdout), mean(usual))
        self.assertIn(file.name, done.stderr)
        done = run(SIGMAKIN, "explain", "--json", *self.flags)
        self.assertEqual(json.loads(done.stdout)["tuning"], "none")
        file.write_text("damaged")
        self.assert_fails(run(CHECK, "--backend", "cpu", *self.flags, 1), file.name)
        self.assertEqual(self.tune().returncode, 0)
        self.assertEqual(self.tuning_in_use(), str(file))
        file.write_text("sigmakin-tuning = 2")
        self.assert_fails(self.tune(), "version 2")
        self.assertEqual(file.read_text(), "sigmakin-tuning = 2")

    def test_json_of_runs_side_by_side(self):
        for _, done in side_by_side(lambda _: self.tune("--json", "--precision", "float"), "abc"):
            result = json.loads(done.stdout)
            self.assertEqual((result["tried"], result["skipped"]), (1, 0))
            self.assertEqual([trial["number"] for trial in result["trials"]][:2], [0, 1])
            ratio = result["default_rate"] / result["tuned_rate"]
            self.assert_close(result["default_over_tuned"], ratio, 1e-4)
            self.assertIn("speedup", done.stderr)
        self.assertEqual([str(file) for file in self.tunings.iterdir()], [result["file"]])
        self.output(SIGMAKIN, "explain", *self.flags, "--precision", "float")

    def test_ctrl_c_leaves_the_old_file_and_no_litter(self):
        self.tune()
        file, cache = Path(self.tuning_in_use()), self.folder()
        old = file.read_text() + "# mine\n"
        file.write_text(old)
        # This compiler presses Ctrl-C when it meets a candidate.
        compiler = cache / "interrupting"
        compiler.write_text(
            '#!/bin/sh\ncase "$*" in *scratch-*) kill -INT $PPID; exit 1;; esac\nexec cc "$@"\n'
        )
        compiler.chmod(0o700)
        env = {"XDG_CACHE_HOME": str(cache)}
        done = run(
            *(SIGMAKIN, "tune", *self.flags, "--candidates", 1),
            env={**env, "SIGMAKIN_CC": str(compiler)},
            stdout=subprocess.DEVNULL,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.assertEqual((done.returncode, file.read_text()), (-signal.SIGINT, old))
        self.assertEqual(done.stderr, "sigmakin: interrupted\n")
        self.assertFalse(list(cache.glob("sigmakin/work/*")))

    def test_without_a_writable_home(self):
        flags = ("--process", DECAY)
        for home in ("", "/proc"):
            temporary = self.folder()
            env = {"SIGMAKIN_TUNINGS": "", "XDG_CONFIG_HOME": "", "HOME": home}
            env["TMPDIR"] = str(temporary)
            result = run(SIGMAKIN, "tune", *flags, "--candidates", 1, "--json", env=env)
            self.assertEqual(result.returncode, 0, result.stderr)
            file = json.loads(result.stdout)["file"]
            self.assertTrue(Path(file).is_relative_to(temporary.resolve()), file)
            plan = json.loads(self.output(SIGMAKIN, "explain", "--json", *flags, env=env))
            self.assertEqual(plan["tuning"], file)

    def test_refusals(self):
        plain_file = self.folder() / "file"
        plain_file.touch(0o700)
        for flags, pattern in (
            (("--seconds", "0"), "--seconds must be positive"),
            (("--seconds", "1m"), "'1m'"),
            (("--candidates", "0"), "--candidates must be a positive whole number"),
            (("--backend", "ref"), "interpreter"),
            (("--tunings", "off"), "nowhere to go"),
            (("--tunings", plain_file), "cannot write.*Not a directory"),
        ):
            with self.subTest(flags):
                done = self.tune(*flags)
                self.assert_fails(done, pattern)
                self.assertEqual(done.stdout, "")


if __name__ == "__main__":
    unittest.main()
