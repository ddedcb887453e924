"""Large samples, whose events are written while later ones are made."""

import gzip
import json
import os
import re
import resource
import subprocess
import time
import unittest
from pathlib import Path

from programs import EEMUMU, SIGMAKIN, ProgramTest, run
from ranks import mpirun, needs_mpi

EVENTS = 520_000
# A scale weight is a further number that each rank must compute, and whose sum is reported.
LARGE = ("generate", "--process", EEMUMU, "--sqrts", 500, "--events", EVENTS, "--json")
LARGE += ("--systematics", "on", "--systematics-arguments", "--mur=2 --muf=1")
EVENT_BYTES = 236  # in the checkpoint


def largest_open_file(child, folder):
    """The bytes of the largest file in the folder that is not the checkpoint, named or not."""
    sizes = [0]
    for link in Path(f"/proc/{child.pid}/fd").iterdir():
        try:
            target = os.readlink(link)
            if target.startswith(str(folder)) and not target.endswith("checkpoint"):
                sizes.append(link.stat().st_size)
        except FileNotFoundError:
            continue
    return max(sizes)


class Streaming(ProgramTest):
    unbroken = b""
    summary = None

    def setUp(self):
        self.events = self.folder() / "events.lhe.gz"
        self.checkpoint = self.events.with_name("events.lhe.gz.checkpoint")
        if not self.unbroken:
            Streaming.summary = json.loads(self.output(SIGMAKIN, *LARGE, "-o", self.events))
            Streaming.unbroken = self.events.read_bytes()
            self.events.unlink()

    def assert_same(self, done):
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertTrue(self.events.read_bytes() == self.unbroken)
        summary = json.loads(done.stdout)
        resumed = summary.pop("resumed_events")
        for name, value in summary.items():
            if name != "output":
                self.assertEqual(value, self.summary[name], name)
        return resumed

    def test_the_header_has_the_final_results_and_a_pipe_gets_the_same_text(self):
        text = gzip.decompress(self.unbroken)
        weights = [float(one) for one in re.findall(rb"<event>\n \d+ \d+ (\S+)", text)]
        results = dict(re.findall(r"(?m)^(\w+) = (\S+)$", text[:20000].decode()))
        self.assertEqual(len(weights), EVENTS)
        self.assertAlmostEqual(sum(weights) / EVENTS / float(results["sigma_pb"]), 1, 9)
        self.assertAlmostEqual(min(weights) / float(results["unit_weight_pb"]), 1, 11)
        self.assertEqual(int(results["trials"]), self.summary["trials"])
        plain = self.events.with_name("events.lhe")
        with plain.open("wb") as pipe:
            command = [str(word) for word in (SIGMAKIN, *LARGE, "-o", "-")]
            subprocess.run(command, stdout=pipe, stderr=subprocess.DEVNULL, check=True)
        self.assertTrue(plain.read_bytes() == text)

    def test_the_file_grows_during_the_run_and_a_killed_run_resumes(self):
        command = [str(word) for word in ("nice", SIGMAKIN, *LARGE, "-o", self.events)]
        one_thread = {**os.environ, "OMP_NUM_THREADS": "1"}
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=one_thread) as child:
            while largest_open_file(child, self.events.parent) < 0.55 * len(self.unbroken):
                self.assertIsNone(child.poll())
                time.sleep(0.001)
            child.kill()
        self.assertEqual(list(self.events.parent.iterdir()), [self.checkpoint])
        resumed = self.assert_same(run(SIGMAKIN, *LARGE, "-o", self.events))
        self.assertTrue(EVENTS / 2 < resumed < EVENTS, resumed)

    @needs_mpi
    def test_ranks_make_the_blocks_of_one_file(self):
        self.assert_same(mpirun("-n", 3, SIGMAKIN, *LARGE, "-o", self.events))

    def test_a_full_disk_loses_nothing(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (450_000 * EVENT_BYTES,) * 2)

        done = run(SIGMAKIN, *LARGE, "-o", self.events, preexec_fn=limit)
        self.assert_fails(done, r"File too large; \d+ events are kept in")
        self.assertGreater(self.assert_same(run(SIGMAKIN, *LARGE, "-o", self.events)), EVENTS / 2)

    def test_an_accuracy_takes_the_cross_section_from_all_trials(self):
        done = self.output(SIGMAKIN, *LARGE, "--accuracy", 0.1, "-o", "/dev/null")
        exact, settled = json.loads(done), self.summary
        self.assertLess(exact["error_pb"], 0.85 * settled["error_pb"])
        self.assertAlmostEqual(
            exact["sigma_pb"], settled["sigma_pb"], delta=4 * settled["error_pb"]
        )


if __name__ == "__main__":
    unittest.main()
