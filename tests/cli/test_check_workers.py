"""The programs on several ranks and on several mock GPUs."""

import json
import os
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from mocks import build_rocm
from programs import CHECK, EEMUMU, SIGMAKIN, ProgramTest, labelled, run, statistics
from ranks import built_with_mpi, messages, mpirun, needs_mpi

ON_HOST = ("--backend", "ref", "-p", 3, 11)


class Ranks(ProgramTest):
    def together(self, ranks, *arguments, **options):
        done = mpirun("-n", ranks, CHECK, *arguments, **options)
        self.assertEqual((done.returncode, messages(done)), (0, []), done.stderr)
        return done.stdout

    @needs_mpi
    def test_statistics_are_those_of_one_process(self):
        for ranks, flags in ((2, ["--common"]), (3, ["--rng", "xorwow"]), (4, [])):
            with self.subTest(flags):
                folder = self.folder()
                output = self.together(ranks, *flags, "-j", *ON_HOST, 7, cwd=folder)
                alone = self.output(CHECK, *flags, *ON_HOST, 7)
                self.assertEqual(statistics(output), statistics(alone))
                self.assertEqual(output.count("MeanMatrixElemValue"), 1)
                added = labelled(output).keys() - labelled(alone).keys()
                self.assertEqual(added, {"MPI ranks", "Rate by the wall clock"})
                self.assertEqual(labelled(output)["MPI ranks"], str(ranks))
                [entry] = json.loads(next(folder.glob("perf/data/*")).read_text())
                self.assertEqual((entry["MPI ranks"], entry["TotalEventsComputed"]), (ranks, 231))

    @needs_mpi
    def test_ranks_share_a_single_iteration(self):
        alone = self.output(CHECK, *ON_HOST, 1)
        self.assertEqual(statistics(self.together(4, *ON_HOST, 1)), statistics(alone))

    @needs_mpi
    def test_idle_ranks_draw_a_warning(self):
        done = mpirun("-n", 3, CHECK, "--backend", "ref", "--rng", "xorwow", 2)
        self.assertEqual((done.returncode, done.stdout), (0, "..\n"))
        [warning] = messages(done)
        self.assertIn("only 2 of 3", warning)

    @needs_mpi
    def test_a_failure_in_any_ranks_is_one_message(self):
        endless = (CHECK, "--backend", "ref", 10**15)
        # The ranks' arguments must be equal, but a card is found in one folder only.
        with_card = (*endless, "--card", "default.dat")
        sound = ("-wdir", os.path.abspath("tests/reference/cards"), *with_card)
        faulty = ("-wdir", self.folder(), *with_card)
        cases = (
            (("-n", 3, *endless, "--card", "absent.dat"), "absent.dat"),
            (("-n", 1, *sound, ":", "-n", 2, *faulty), "rank [12]: .*default.dat"),
            (("-n", 1, *faulty, ":", "-n", 1, *sound), "default.dat"),
            (("-n", 2, *endless, "-v"), "-v prints the events of one process"),
        )
        for arguments, pattern in cases:
            with self.subTest(pattern):
                done = mpirun(*arguments, stdout=subprocess.DEVNULL)
                self.assertNotEqual(done.returncode, 0)
                [message] = messages(done)
                self.assertRegex(message, pattern)

    @needs_mpi
    def test_a_command_for_one_process_does_not_run_as_copies(self):
        done = mpirun("-n", 2, SIGMAKIN, "explain", "--process", EEMUMU)
        self.assertEqual((done.stdout, len(messages(done, "sigmakin"))), ("", 1), done.stderr)
        self.assertIn("sigmakin: explain runs as one process", done.stderr)

    def test_ranks_that_cannot_meet_do_not_run_as_copies(self):
        """With MPI, this is how the launcher of another MPI looks."""
        reason = "cannot reach each other" if built_with_mpi() else "built without MPI"
        launched = {"PMI_RANK": "0", "PMI_SIZE": "2", "LSAN_OPTIONS": "detect_leaks=0"}
        done = run(CHECK, *ON_HOST, 2, env=launched)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        [message] = messages(done)
        self.assertRegex(message, f"started as 2 ranks, but .*{reason}")


class Devices(ProgramTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        mock = build_rocm(Path(folder.name, "mock.so"))
        cls.mock = {"SIGMAKIN_HIP": mock, "SIGMAKIN_HIPRTC": mock, "XDG_CACHE_HOME": folder.name}

    def on_mock(self, *flags, ranks=None, faulty="", iterations=7):
        """The finished run, and the launches on each GPU."""
        log = self.folder() / "launches"
        log.touch()
        env = {**self.mock, "MOCK_LOG": str(log), "MOCK_FAULTY": faulty}
        command = (CHECK, "--backend", "hip", "--bridge", *flags, "-p", 3, 50, iterations)
        done = mpirun("-n", ranks, *command, env=env) if ranks else run(*command, env=env)
        return done, Counter(map(int, log.read_text()))

    def assert_shared(self, flags, launches, devices, ranks=None, rng="xorwow", iterations=7):
        alone, _ = self.on_mock("--rng", rng, iterations=iterations)
        done, found = self.on_mock("--rng", rng, *flags, ranks=ranks, iterations=iterations)
        self.assertEqual((done.returncode, found), (0, launches), done.stderr)
        self.assertEqual(statistics(done.stdout), statistics(alone.stdout))
        self.assertEqual(labelled(done.stdout).get("Devices"), devices)
        shared = bool(devices) and int(devices.split()[0]) > len(launches)
        self.assertEqual("Shared GPU" in labelled(done.stdout), shared)

    def test_devices_share_the_iterations(self):
        self.assert_shared([], {0: 7}, None)
        self.assert_shared(["--device", 2], {2: 7}, None)
        self.assert_shared(["--device", "all"], {0: 3, 1: 2, 2: 2}, "3 (GPUs 0,1,2)")
        self.assert_shared(["--device", "2,0,2"], {2: 5, 0: 2}, "3 (GPUs 2,0,2)")

    def test_devices_share_the_events_of_too_few_iterations(self):
        flags, devices = ["--device", "0,1,2,1"], "4 (GPUs 0,1,2,1)"
        for iterations in (1, 3):
            launches = {0: 1, 1: 2, 2: 1}
            self.assert_shared(flags, launches, devices, rng="philox", iterations=iterations)

    @needs_mpi
    def test_ranks_spread_over_the_gpus(self):
        self.assert_shared([], {0: 4, 1: 3}, "2 (GPUs 0,1)", ranks=2)
        self.assert_shared(["--device", "all"], {0: 3, 2: 2, 1: 2}, "3 (GPUs 0,2,1)", ranks=2)
        self.assert_shared(["--device", "2,1"], {2: 5, 1: 2}, "3 (GPUs 2,1,2)", ranks=3)

    @needs_mpi
    def test_the_ranks_of_xsec_spread_too(self):
        command = (SIGMAKIN, "xsec", "--process", EEMUMU, "--sqrts", 100, "--backend", "hip")
        done = mpirun("-n", 3, *command, env={**self.mock, "MOCK_FULL": "2"})
        [message] = messages(done, "sigmakin")
        self.assertRegex(message, "cannot load .*mock fault")

    def test_a_failing_gpu_ends_the_run(self):
        done, _ = self.on_mock("--device", "all", faulty="1", iterations=10**12)
        self.assert_fails(done, "mock fault")

    def test_refusals(self):
        self.assert_fails(run(CHECK, "--device", "all", *ON_HOST, 1), "device applies to the cuda")
        self.assert_fails(self.on_mock("--device", "0,3")[0], "there is no GPU 3: .* sees 3")
        for text in ("", "0,", "-1", "0 1", "first", "99999999999"):
            self.assert_fails(self.on_mock("--device", text)[0], "--device takes a GPU's number")


if __name__ == "__main__":
    unittest.main()
