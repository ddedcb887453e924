"""A signal ends the programs in every stage, and leaves only the checkpoint. The stages here never
end by themselves, so a run that ends at all has not waited for them."""

import json
import os
import re
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from mocks import build_rocm, cluster_files
from programs import CHECK, EEMUMU, SIGMAKIN, ProgramTest, run
from ranks import ENVIRONMENT, needs_mpi

COLLISION = ("--process", EEMUMU, "--sqrts", 500)
GENERATE = (SIGMAKIN, "generate", *COLLISION, "--events", 2000, "-o", "events.lhe")
CARD = Path("tests/reference/cards/default.dat").resolve()
PATIENCE = 30  # seconds, for a busy machine

# Like gcc, it leaves the work to a child and passes no signal on. With $STALLED, that child adds
# its number to this file and never ends.
COMPILER = """#!/bin/sh
if [ -z "$STALLED" ] || [ "$1" = --version ]; then exec cc "$@"; fi
sh -c 'touch "$TMPDIR/litter"; echo $$ >> "$STALLED"; exec sleep 600' &
wait
"""

# Like a GPU's compiler, this takes the signals for itself.
STALL = """
#include <signal.h>
#include <unistd.h>
static void ignore(int number) {}
int %s(void) {
  signal(SIGTERM, ignore);
  FILE *file = fopen(getenv("STALLED"), "a");
  fprintf(file, "%%d\\n", getpid());
  fclose(file);
  for (;;)
    pause();
}
"""


def is_running(number):
    try:
        return Path(f"/proc/{number}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except OSError:
        return False


class Stopping(ProgramTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.tools = Path(folder.name)
        cls.cluster = cluster_files(cls.tools)
        (cls.tools / "compiler").write_text(COMPILER)
        (cls.tools / "compiler").chmod(0o700)
        for number in (signal.SIGINT, signal.SIGHUP):  # an ignored one is inherited
            signal.signal(number, signal.default_int_handler)

    def setUp(self):
        self.here, self.cache = self.folder(), self.folder()
        self.stalled, self.log = self.folder() / "stalled", self.folder() / "log"
        self.checkpoint = self.here / "events.lhe.checkpoint"
        self.stalling = {
            "XDG_CACHE_HOME": str(self.cache),
            "SIGMAKIN_CC": str(self.tools / "compiler"),
            "STALLED": str(self.stalled),
        }

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, self.log.read_text())
            time.sleep(0.002)

    def start(self, *command, env, ready=None):
        """A run that has stalled, or that has reached the state `ready`."""
        self.stalled.write_text("")
        with self.log.open("w") as log:
            child = subprocess.Popen(
                list(map(str, command)),
                cwd=self.here,
                env={**os.environ, **self.cluster, **env},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )
        self.addCleanup(child.wait)
        self.addCleanup(lambda: child.poll() is None and os.killpg(child.pid, signal.SIGKILL))
        self.wait_until(ready or self.stalled.read_text)
        return child

    def assert_clean(self, *kept):
        self.wait_until(lambda: not any(map(is_running, self.stalled.read_text().split())))
        self.assertEqual(list(self.cache.glob("sigmakin/work/*")), [])
        self.assertEqual(list(self.here.iterdir()), list(kept))

    def stop(self, child, *kept, number=signal.SIGTERM, send=os.kill):
        """The program's last line. `timeout` sends its signal twice, as is done here."""
        send(child.pid, number)
        send(child.pid, number)
        self.assertEqual(child.wait(PATIENCE), -number)
        self.assert_clean(*kept)
        return self.log.read_text().splitlines()[-1]

    def some_events(self):
        return self.checkpoint.exists() and self.checkpoint.stat().st_size > 100_000

    def test_in_the_c_compiler(self):
        events = self.folder() / "events.lhe"
        self.output(SIGMAKIN, "generate", *COLLISION, "--events", 5, "-o", events)
        for command in (
            GENERATE,
            (SIGMAKIN, "xsec", *COLLISION),
            (SIGMAKIN, "reweight", events, "--card", CARD, "-o", "new.lhe"),
            (SIGMAKIN, "tune", "--process", EEMUMU, "--tunings", self.cache),
            (CHECK, "--backend", "cpu", 1),
        ):
            with self.subTest(command[1]):
                line = self.stop(self.start(*command, env=self.stalling))
                self.assertEqual(line, f"{Path(command[0]).name}: interrupted")

    def test_each_signal_and_a_terminals_whole_group(self):
        for number in (signal.SIGINT, signal.SIGHUP, signal.SIGTERM):
            child = self.start(*GENERATE, env=self.stalling)
            send = os.killpg if number == signal.SIGTERM else os.kill
            self.assertEqual(self.stop(child, number=number, send=send), "sigmakin: interrupted")

    def test_in_a_gpus_compiler_and_in_its_launches(self):
        for function in ("hiprtcCompileProgram", "hipModuleLaunchKernel"):
            mock = build_rocm(
                self.tools / f"{function}.so",
                lambda source, name=function: source.replace(name, "unused") + STALL % name,
            )
            env = {**self.stalling, "SIGMAKIN_HIP": mock, "SIGMAKIN_HIPRTC": mock}
            for command in (GENERATE, (CHECK, 1)):
                with self.subTest((function, command[1])):
                    line = self.stop(self.start(*command, "--backend", "hip", env=env))
                    self.assertRegex(line, ": interrupted$")

    def test_in_planning(self):
        command = (SIGMAKIN, "xsec", "--process", "g g > t t~ g g g g", "--sqrts", 2000)
        child = self.start(
            *command,
            *("--cut", "ptj=20", "--cut", "drjj=0.4"),
            env=self.stalling,
            ready=lambda: list(self.cache.glob("sigmakin/work/*-strategy.*.*")),
        )
        self.assertEqual(self.stop(child), "sigmakin: interrupted")

    def test_in_generating_it_counts_the_events_that_the_next_run_finds(self):
        command = (*GENERATE, "--events", 10**6)
        line = self.stop(self.start(*command, env={}, ready=self.some_events), self.checkpoint)
        self.assertRegex(line, r"^sigmakin: interrupted; \d+ events are kept in events.lhe.check")
        self.assertEqual(self.stop(self.start(*command, env=self.stalling), self.checkpoint), line)

    def test_in_writing_it_leaves_a_checkpoint_that_gives_the_same_file(self):
        unbroken = self.folder()
        self.output(*GENERATE, cwd=unbroken)
        child = self.start(*GENERATE, "--plot", "plot.svg", env={"DISK_STALLED": str(self.stalled)})
        self.assertIn("interrupted; 2000 events are kept", self.stop(child, self.checkpoint))
        summary = json.loads(self.output(*GENERATE, "--json", cwd=self.here))
        self.assertEqual(summary["resumed_events"], 2000)
        files = [(folder / "events.lhe").read_bytes() for folder in (self.here, unbroken)]
        self.assertTrue(files[0] == files[1])

    def test_in_writing_to_a_pipe_that_nobody_reads(self):
        pipe = self.folder() / "pipe"
        os.mkfifo(pipe)
        reader = os.open(pipe, os.O_RDWR)
        self.addCleanup(os.close, reader)
        child = self.start(*GENERATE, "-o", pipe, env={}, ready=lambda: os.read(reader, 1))
        self.assertEqual(self.stop(child), "sigmakin: interrupted")

    @needs_mpi
    def test_under_mpirun(self):
        child = self.start(
            *("mpirun", "-n", 2, *GENERATE),
            env={**self.stalling, **ENVIRONMENT},
            ready=lambda: len(self.stalled.read_text().split()) == 2,
        )
        child.terminate()
        self.assertNotEqual(child.wait(PATIENCE), 0)
        self.assert_clean()
        self.assertEqual(self.log.read_text().count("sigmakin: interrupted"), 1)

    def test_a_log_gets_lines_while_nothing_reports(self):
        env = {**self.stalling, "SIGMAKIN_PROGRESS": "0.02"}
        for command, pattern in (
            (GENERATE, "compiling"),
            ((CHECK, "--backend", "cpu", 1), "compiling"),
            ((SIGMAKIN, "tune", "--process", EEMUMU, "--tunings", self.cache), "tuning"),
            ((CHECK, "--backend", "ref", 10**15), r"running, \d+% done"),
        ):
            lines = re.compile(rf"(\S+: after 0:00:\d\d, {pattern}\n){{2}}")
            self.stop(
                self.start(
                    *command, env=env, ready=lambda at=lines: at.search(self.log.read_text())
                )
            )

    def test_a_caller_may_ignore_sigchld(self):
        env = {"XDG_CACHE_HOME": str(self.cache)}
        self.on_cpu(1, env=env, preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))

    def test_a_short_job_prints_no_line(self):
        self.output(SIGMAKIN, "xsec", *COLLISION, env={"SIGMAKIN_PROGRESS": ""})
        self.assert_fails(run(CHECK, 1, env={"SIGMAKIN_PROGRESS": "1m"}), "SIGMAKIN_PROGRESS.*'1m'")


if __name__ == "__main__":
    unittest.main()
