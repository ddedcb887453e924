"""A surrogate changes no result, on any back end."""

import bisect
import json
import math

import toy_pdf
from generated import GenerateTest
from programs import SIGMAKIN, run

GUESSES = ("matrix-element", "weight")


class SurrogateChecks(GenerateTest):
    backend = "cpu"

    def setUp(self):
        self.flags = ("--backend", self.backend, "--beams", "4000,3000", "--cut", "ptj=30")
        self.flags += ("--pdf", toy_pdf.write(self.folder()))

    def xsec(self, process, *flags):
        done = run(SIGMAKIN, "xsec", "--process", process, *self.flags, *flags, "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        result = json.loads(done.stdout)
        return result["sigma_pb"], result["error_pb"]

    def test_the_cross_section_stays(self):
        """With a second stage, and with a chain that is moved to its poles."""
        for case in (("u g > e+ e- u",), ("u u~ > w+ w-, w+ > e+ ve", "--scale", "ht/2")):
            flags = (*case, "--cut", "mmll=50", "--accuracy", "2e-3", "--surrogate")
            exact, error = self.xsec(*flags, "off")
            for guess in GUESSES:
                sigma, own_error = self.xsec(*flags, guess)
                self.assertNotEqual(sigma, exact)
                self.assertLess(abs(sigma - exact), 4 * math.hypot(error, own_error))

    def test_the_events_keep_their_distribution_for_any_number_of_threads(self):
        def sample(guess, seed, threads):
            flags = (
                *self.flags,
                "--scale",
                "ht/2",
                "--events",
                6000,
                "--seed",
                seed,
                "--surrogate",
                guess,
            )
            summary, file = self.generate("g g > t t~ g", *flags, env={"OMP_NUM_THREADS": threads})
            self.assertLess(summary["overweight_share"], 0.006)
            return [
                (event.particles[-1].pt, abs(event.particles[-1].rapidity)) for event in file.events
            ]

        def counts(events):
            cells = [
                (bisect.bisect((40, 60, 100, 200), pt), bisect.bisect((0.7, 1.6), y))
                for pt, y in events
            ]
            return [cells.count((row, column)) for row in range(5) for column in range(3)]

        exact = counts(sample("off", 1, "2"))
        for guess in GUESSES:
            events = sample(guess, 2, "1")
            self.assertTrue(events == sample(guess, 2, "3"))
            chi_square = sum((a - b) ** 2 / (a + b) for a, b in zip(exact, counts(events)))
            self.assertLess(chi_square, 40)  # of 14 degrees of freedom
