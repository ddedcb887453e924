"""sigmakin.xsec and sigmakin.generate."""

import json
import os
import signal
import unittest

from package import sigmakin
from programs import EEMUMU, SIGMAKIN, ProgramTest
from test_python import CARD

FLAGS = ("--process", EEMUMU, "--beams", "300,200", "--cut", "ptl=20", "--json")
SETTINGS = {"beams": (300, 200), "cuts": {"ptl": 20}}


class Jobs(ProgramTest):
    def assert_same(self, result, output):
        printed = json.loads(output)
        self.assertEqual(result._asdict(), {name: printed[name] for name in result._fields})

    def test_xsec_is_the_programs(self):
        result = sigmakin.xsec(EEMUMU, **SETTINGS)
        self.assert_same(result, self.output(SIGMAKIN, "xsec", *FLAGS))

    def test_a_list_of_processes_is_summed(self):
        result = sigmakin.xsec([EEMUMU, "define v = z", "e+ e- > v v @5"], **SETTINGS)
        printed = json.loads(self.output(SIGMAKIN, "xsec", *FLAGS, "--process", "e+ e- > z z @5"))
        self.assertEqual(
            [(part.number, part.sigma_pb) for part in result.processes],
            [(part["number"], part["sigma_pb"]) for part in printed["processes"]],
        )
        self.assertEqual(len(result), 4)

    def test_generate_writes_the_programs_file(self):
        ours, theirs, seed = self.folder() / "a.lhe", self.folder() / "b.lhe", 2**64 - 1
        result = sigmakin.generate(EEMUMU, **SETTINGS, events=1e3, seed=seed, output=ours)
        flags = ("--events", 1000, "--seed", seed, "-o", theirs)
        self.assert_same(result, self.output(SIGMAKIN, "generate", *FLAGS, *flags))
        self.assertTrue(ours.read_bytes() == theirs.read_bytes())

    def test_ctrl_c_and_exceptions_stop_a_job_that_then_resumes(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        output = self.folder() / "events.lhe"

        def generate(progress):
            return sigmakin.generate(
                EEMUMU, **SETTINGS, events=5000, output=output, progress=progress
            )

        def interrupt(stage, done):
            if stage == "generating" and done > 0:
                os.kill(os.getpid(), signal.SIGINT)

        generate(None)
        unbroken = output.read_bytes()
        output.unlink()
        self.assertRaises(KeyboardInterrupt, generate, interrupt)
        self.assertIs(signal.getsignal(signal.SIGINT), signal.default_int_handler)
        self.assertRaises(ZeroDivisionError, generate, lambda stage, _: 1 / (stage != "writing"))
        self.assertFalse(output.exists())
        self.assertEqual(generate(None).resumed_events, 5000)
        self.assertTrue(output.read_bytes() == unbroken)

    def test_faults_are_raised(self):
        output = self.folder() / "events.lhe"
        with self.assertRaisesRegex(sigmakin.Error, "ptj"):
            sigmakin.xsec("g g > t t~ g", sqrts=1500)
        with self.assertRaisesRegex(sigmakin.Error, "at least one event"):
            sigmakin.generate(EEMUMU, **SETTINGS, events=0, output=output)
        with self.assertRaisesRegex(ValueError, "seed"):
            sigmakin.xsec(EEMUMU, **SETTINGS, seed=2**64)
        with self.assertRaises(TypeError):
            sigmakin.generate(EEMUMU, **SETTINGS, events=1.5, output=output)
        card = self.folder() / "card.dat"
        card.write_text(CARD.read_text() + "Block MASS\n 1 0.5\n")
        with self.assertWarnsRegex(sigmakin.CollisionWarning, "ignored") as caught:
            sigmakin.xsec(EEMUMU, **SETTINGS, card=card)
        self.assertEqual(caught.filename, __file__)


if __name__ == "__main__":
    unittest.main()
