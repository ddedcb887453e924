"""Ranks share one job or, if told so, run apart. They are never merged across different jobs."""

import json
import shutil
import unittest

from generated import EventFile
from programs import CHECK, EEMUMU, SIGMAKIN, ProgramTest, run
from ranks import messages, mpirun, needs_mpi

JOB = ("--backend", "ref", "--process", EEMUMU, "--json")
XSEC = (SIGMAKIN, "xsec", *JOB)
GENERATE = (SIGMAKIN, "generate", *JOB, "--sqrts", 500, "--events", 20)
APART = {"SIGMAKIN_MPI": "off"}


def two(first, second, **options):
    return mpirun("-n", 1, *first, ":", "-n", 1, *second, **options)


@needs_mpi
class Ranks(ProgramTest):
    def assert_refused(self, done, pattern, program="sigmakin"):
        self.assertNotEqual(done.returncode, 0)
        self.assertEqual(done.stdout, "")
        (message,) = messages(done, program)
        self.assertRegex(message, pattern)

    def test_different_command_lines_are_refused(self):
        done = two((*XSEC, "--sqrts", 500), (*XSEC, "--sqrts", 1000))
        self.assert_refused(done, "has '1000' where rank 0 has '500'.*SIGMAKIN_MPI=off")
        done = two((*XSEC, "--sqrts", 500), (*XSEC, "--sqrts", 500, "--seed", 2))
        self.assert_refused(done, "has '--seed' where rank 0 has nothing")
        done = two((CHECK, "--backend", "ref", 1, "-p"), (CHECK, "--backend", "ref", 1))
        self.assert_refused(done, "has nothing where rank 0 has '-p'", "check.exe")

    def test_one_name_for_different_cards_is_refused(self):
        places = []
        for name in ("default.dat", "alt1.dat"):
            places.append(self.folder())
            shutil.copy(f"tests/reference/cards/{name}", places[-1] / "card.dat")
        for job in ((*XSEC, "--sqrts", 500), (*GENERATE, "-o", "events.lhe")):
            done = two(*(("-wdir", place, *job, "--card", "card.dat") for place in places))
            self.assert_refused(done, "rank 1 has '.* = .*' where rank 0 has")
        self.assertEqual([path.name for path in places[0].iterdir()], ["card.dat"])

    def test_a_farm_runs_its_ranks_apart(self):
        folder = self.folder()
        jobs = [(*GENERATE, "--seed", seed, "-o", folder / f"{seed}.lhe") for seed in (1, 2)]
        self.assert_refused(two(*jobs), "command lines differ")
        self.assertEqual(list(folder.iterdir()), [])
        self.assertEqual(two(*jobs, env=APART).returncode, 0)
        for seed in (1, 2):
            alone = folder / "alone.lhe"
            summary = json.loads(self.output(*GENERATE, "--seed", seed, "-o", alone))
            self.assertEqual(len(EventFile(alone).events), summary["events"])
            self.assertEqual((folder / f"{seed}.lhe").read_text(), alone.read_text())
        self.assert_fails(run(*XSEC, env={"SIGMAKIN_MPI": "no"}), "on or off")


if __name__ == "__main__":
    unittest.main()
