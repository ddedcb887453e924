"""The programs on a file system whose locks do not hold, and that has no files without a name."""

import json
import os
import subprocess
import time
import unittest

from mocks import cluster_files
from programs import EEMUMU, SIGMAKIN, ProgramTest, side_by_side

CARD = "tests/reference/cards/default.dat"


class WithoutLocks(ProgramTest):
    def setUp(self):
        self.env = cluster_files(self.folder())

    def test_runs_share_a_cold_cache_and_one_json_file(self):
        processes = [EEMUMU, "z > e+ e-", "w+ > e+ ve"] * 2
        for locks in ({}, {"FLOCK_FAILS": "1"}):
            here = self.folder()
            options = {"cwd": here, "env": {**self.env, **locks, "XDG_CACHE_HOME": str(here)}}
            side_by_side(
                lambda process, options=options: self.on_cpu(
                    "--process", process, "-j", 1, **options
                ),
                processes,
            )
            [file] = here.glob("perf/data/*")
            self.assertEqual(len(json.loads(file.read_text())), len(processes))
            self.assertEqual(list(here.glob("sigmakin/work/*")), [])

    def test_two_runs_never_mix_their_outputs(self):
        events, output = self.folder() / "events.lhe", self.folder() / "new.lhe"
        flags = ("--process", EEMUMU, "--sqrts", 100, "--events", 10, "--backend", "ref")
        self.output(SIGMAKIN, "generate", *flags, "-o", events, env=self.env)
        flags = ("--card", CARD, "--backend", "ref", "-o", output)

        def start():
            """A run that has opened its output, and waits for the end of its input."""
            before = {path.stat().st_ino for path in output.parent.iterdir()}
            child = subprocess.Popen(
                [SIGMAKIN, "reweight", "-", *flags],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env={**os.environ, **self.env},
            )
            self.addCleanup(child.kill)
            child.stdin.write(events.read_bytes())
            child.stdin.flush()
            while not {entry.inode() for entry in os.scandir(output.parent)} - before:
                self.assertIsNone(child.poll())
                time.sleep(0.005)
            return child

        first, second = start(), start()
        self.assertIn(b"another run is writing", first.communicate()[1])
        self.assertFalse(output.exists())
        self.assertEqual((second.communicate()[1], second.returncode), (b"", 0))
        self.assertEqual(list(output.parent.iterdir()), [output])
        self.assertEqual(output.read_text().count("</event>"), 10)


if __name__ == "__main__":
    unittest.main()
