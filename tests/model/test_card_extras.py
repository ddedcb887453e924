"""A card that sets what the model lacks is refused wherever that could change a result."""

import json
import unittest
from pathlib import Path

from programs import CHECK, EEMUMU, GGTT, SIGMAKIN, ProgramTest, run
from reweighted import banner, event, lhe

SMEFT = Path("tests/faults/smeft_blocks.dat")
PLAIN = SMEFT.read_text().partition("Block smeft")[0]
CABIBBO = "Block CKMBLOCK\n 1 0.2277\n"
WOLFENSTEIN = "Block wolfenstein\n 1 0.2253\n 2 0.808\n 3 0.132\n 4 0.341\n"
XSEC = ("xsec", "--backend", "ref", "--process", GGTT, "--sqrts", 1000, "--json")


class Extras(ProgramTest):
    def card(self, more):
        path = self.folder() / "card.dat"
        path.write_text(PLAIN + more)
        return path

    def explain(self, process, more, *flags):
        flags = ("--backend", "ref", "--process", process, "--card", self.card(more), *flags)
        return run(SIGMAKIN, "explain", *flags)

    def test_every_job_refuses_new_couplings(self):
        events = self.folder() / "events.lhe"
        events.write_text(lhe([event((2, -2, 13, -13))], banner(old=PLAIN)))
        output = self.folder() / "new.lhe"
        for program, *flags in (
            (SIGMAKIN, *XSEC),
            (SIGMAKIN, "generate", *XSEC[1:], "--events", 1, "-o", output),
            (SIGMAKIN, "reweight", events, "--backend", "ref", "-o", output),
            (SIGMAKIN, "eval", "--backend", "ref", "--process", EEMUMU, "-"),
            (CHECK, "--backend", "ref", 1),
        ):
            done = run(program, *flags, "--card", SMEFT)
            self.assert_fails(done, "Block smeft,smeftcutoff: .* --ignore-block smeft,smeftcutoff$")
            self.assertFalse(output.exists())

    def test_ignored_blocks_leave_the_standard_model(self):
        expected = json.loads(self.output(SIGMAKIN, *XSEC, "--card", self.card("")))
        for flags in (
            ("--ignore-block", "SMEFT", "--ignore-block", "smeftcutoff"),
            ("--ignore-block", "smeftcutoff,smeft"),
        ):
            result = json.loads(self.output(SIGMAKIN, *XSEC, "--card", SMEFT, *flags))
            self.assertEqual(result["sigma_pb"], expected["sigma_pb"])
        done = run(SIGMAKIN, *XSEC, "--card", SMEFT, "--ignore-block", "smeftcutoff")
        self.assert_fails(done, "in Block smeft: ")
        self.assert_fails(run(SIGMAKIN, *XSEC, "--ignore-block", "mass"), "cannot be ignored")
        self.output(SIGMAKIN, *XSEC, "--card", self.card("Block smeft\n 7 0.0\n 15 0\n"))

    def test_mixing_is_refused_where_it_matters(self):
        for process, more, matters in (
            ("u d~ > e+ ve", CABIBBO, True),
            ("c c~ > w+ w-", WOLFENSTEIN + CABIBBO, True),
            ("u u~ > e+ e-", WOLFENSTEIN, False),
            ("e+ e- > w+ w-", WOLFENSTEIN, False),
            ("g g > t t~, t > b w+", WOLFENSTEIN, False),
            ("b b~ > w+ w-", WOLFENSTEIN, False),
            ("b b~ > w+ w-", "Block VCKMIN\n 2 0.04\n", True),
            ("g g > t t~, t > b w+", "Block VCKM\n 2 3 0.04\n", False),
            ("b b~ > w+ w-", CABIBBO, False),
            ("t > b w+", "Block VCKM\n 3 3 0.9\n", True),
        ):
            with self.subTest(process):
                done = self.explain(process, more)
                if matters:
                    name = more.rpartition("Block")[2].split()[0].upper()
                    self.assert_fails(done, f"mixes the quarks .* --ignore-block {name}$")
                    done = self.explain(process, more, "--ignore-block", name.lower())
                self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_a_large_yukawa_coupling_of_a_light_quark_is_refused(self):
        self.assert_fails(self.explain("s s~ > z h", "Block YUKAWA\n 3 4.7\n"), "YUKAWA 3")
        self.assertEqual(self.explain("s s~ > z h", "Block YUKAWA\n 3 0.1\n").returncode, 0)
        self.assertEqual(self.explain("e+ e- > z h", "Block YUKAWA\n 3 4.7\n").returncode, 0)


if __name__ == "__main__":
    unittest.main()
