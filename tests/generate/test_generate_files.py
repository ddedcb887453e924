"""The files of `sigmakin generate`: whole or absent, and the same however the run went."""

import gzip
import json
import os
import pty
import resource
import shutil
import signal
import struct
import subprocess
import time
import unittest
import zlib

import toy_pdf
from programs import EEMUMU, SIGMAKIN, ProgramTest, run
from ranks import messages, mpirun, needs_mpi

GENERATE = ("generate", "--process", EEMUMU, "--sqrts", "500")
MANY = (*GENERATE, "--events", "30000")


def disk_of(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class Files(ProgramTest):
    unbroken = b""

    def setUp(self):
        self.events = self.folder() / "events.lhe.gz"
        self.checkpoint = self.events.with_name("events.lhe.gz.checkpoint")
        if not self.unbroken:
            self.output(SIGMAKIN, *MANY, "-o", self.events, env={"OMP_NUM_THREADS": "1"})
            Files.unbroken = self.events.read_bytes()
            self.events.unlink()

    def assert_only(self, *paths):
        self.assertEqual(set(self.events.parent.iterdir()), set(paths))

    def assert_resumes(self, program=run, *launcher):
        done = program(*launcher, SIGMAKIN, *MANY, "-o", self.events, "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertGreater(json.loads(done.stdout)["resumed_events"], 0)
        self.assertTrue(self.events.read_bytes() == self.unbroken)
        self.assert_only(self.events)

    def fill_the_disk(self, size=4_000_000):
        done = run(SIGMAKIN, *MANY, "-o", self.events, preexec_fn=disk_of(size))
        self.assert_fails(done, r"File too large; \d+ events are kept in .*checkpoint")

    def start_and_freeze(self):
        """A run that has some of its events, and all the writing before it."""
        signal.signal(signal.SIGINT, signal.default_int_handler)  # an ignored one is inherited
        child = subprocess.Popen(
            ["nice", "-n", "5", SIGMAKIN, *MANY, "-o", self.events],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(child.communicate)
        self.addCleanup(child.kill)
        while not self.checkpoint.exists() or self.checkpoint.stat().st_size < 3_000_000:
            self.assertIsNone(child.poll())
            time.sleep(0.001)
        child.send_signal(signal.SIGSTOP)
        return child

    def test_threads_and_a_pipe_change_nothing(self):
        done = run(SIGMAKIN, *MANY, "-o", "-", env={"OMP_NUM_THREADS": "3"})
        self.assertTrue(done.stdout.encode() == gzip.decompress(self.unbroken))
        self.assertIn("cross section", done.stderr)

    def test_a_killed_run_resumes(self):
        self.events.write_text("old")
        child = self.start_and_freeze()
        self.assert_fails(run(SIGMAKIN, *MANY, "-o", self.events), "another run")
        child.kill()
        child.wait()
        self.assertEqual(self.events.read_text(), "old")
        self.assert_resumes()

    def test_ctrl_c_keeps_the_checkpoint_and_says_so(self):
        child = self.start_and_freeze()
        child.send_signal(signal.SIGINT)
        child.send_signal(signal.SIGCONT)
        self.assertRegex(child.stderr.read(), r"^sigmakin: interrupted; \d+ events are kept in")
        self.assertEqual(child.wait(), -signal.SIGINT)
        self.assert_only(self.checkpoint)

    def test_a_full_disk_loses_nothing(self):
        self.fill_the_disk()
        self.assert_only(self.checkpoint)
        before = self.checkpoint.read_bytes()
        for flags, difference in (
            (("--seed", 2), "'seed = 1', not 'seed = 2'"),
            (("--cut", "ptl=1"), "'cuts = none', not 'cuts = ptl=1'"),
            (("--card", "tests/reference/cards/alt1.dat"), "unfinished run with"),
        ):
            self.assert_fails(run(SIGMAKIN, *MANY, *flags, "-o", self.events), difference)
        self.assertTrue(self.checkpoint.read_bytes() == before)
        self.assert_resumes()
        self.assert_fails(run(SIGMAKIN, *GENERATE, "--events", 9, "-o", "/dev/full"), "No space")

    def test_another_generators_events_are_continued_with_a_warning(self):
        self.fill_the_disk()
        data = bytearray(self.checkpoint.read_bytes())
        settings = data.index(b"\n") + 1
        survey = settings + 12 + struct.unpack_from("<Q", data, settings)[0]
        (sigma,) = struct.unpack_from("<d", data, survey + 16)
        struct.pack_into("<d", data, survey + 16, sigma * 1.000001)
        struct.pack_into("<I", data, survey + 48, zlib.crc32(data[survey : survey + 48]))
        self.checkpoint.write_bytes(data)
        done = run(SIGMAKIN, *MANY, "-o", self.events)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("makes other events", done.stderr)
        self.assertRegex(done.stdout, "resumed +[1-9]")
        self.assertFalse(self.checkpoint.exists())

    @needs_mpi
    def test_ranks_resume_and_fail_together(self):
        self.fill_the_disk()
        self.assert_resumes(mpirun, "-n", 3)
        done = mpirun("-n", 2, SIGMAKIN, *MANY, "-o", self.events / "below")
        self.assertNotEqual(done.returncode, 0)
        self.assertEqual(len(messages(done, "sigmakin")), 1, done.stderr)

    def test_bad_paths_are_refused_before_the_work(self):
        card = self.folder() / ("long" * 60 + ".dat")  # messages shorten such a path
        shutil.copy("tests/reference/cards/default.dat", card)
        grid = toy_pdf.write(self.folder()) / "toy_0000.dat"
        before = card.read_bytes(), grid.read_bytes()
        here = self.events.parent
        no_compiler = {"SIGMAKIN_CC": "false", "XDG_CACHE_HOME": str(self.folder())}
        tops = ("generate", "--process", "g g > t t~", "--sqrts", 500, "--events", 30000)
        for flags, reason in (
            (("-o", "none/events.lhe"), "the folder none does not exist"),
            (("-o", "."), "folder"),
            (("-o", card, "--card", card), "same file"),
            (("-o", grid, "--pdf", grid.parent), "same file"),
            (("-o", "a.lhe", "--plot", "none/a.svg"), "does not exist"),
            (("-o", "a.lhe", "--plot", "a.png"), "SVG: name it a.svg"),
            (("-o", "a", "--plot", "./a"), "cannot both"),
            (("-o", "-", "--plot", "-"), "cannot both"),
        ):
            self.assert_fails(run(SIGMAKIN, *tops, *flags, cwd=here, env=no_compiler), reason)
            self.assert_only()
        self.assertEqual((card.read_bytes(), grid.read_bytes()), before)

    def test_bad_flags_are_refused(self):
        self.assert_fails(run(SIGMAKIN, *GENERATE, "-o", self.events), "--events")
        self.assert_fails(run(SIGMAKIN, *MANY), "-o ")
        for flag, values in (
            ("--events", ("0", "-1", "1.5", "", "1e30", "ten", "10k")),
            ("--seed", ("-1", 2**64, "1e19", "0x10", " 1")),
            ("--accuracy", ("0", "1", "nan", "1%", "")),
        ):
            for value in values:
                self.assert_fails(run(SIGMAKIN, *MANY, "-o", self.events, flag, value), flag)
        self.assert_only()

    def test_a_terminal_shows_a_bar(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        command = [SIGMAKIN, *GENERATE, "--events", "10", "-o", self.events]
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal)
        os.close(terminal)
        shown = b""
        with self.assertRaises(OSError):  # when the child has closed its end
            while True:
                shown += os.read(screen, 4096)
        self.assertEqual(child.wait(), 0)
        self.assertRegex(shown, rb"\rgenerating +\[[# ]+\] +\d+%.*\r +\r$")


if __name__ == "__main__":
    unittest.main()
