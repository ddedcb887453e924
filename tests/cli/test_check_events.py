"""check.exe computes the same events however they are batched, and counts them all."""

import math
import subprocess
import unittest

from programs import (
    CHECK,
    GGTT,
    GGTTG,
    GGTTGGG,
    PROCESSES,
    SIGMAKIN,
    ProgramTest,
    events,
    labelled,
    mean,
    number,
    peak_kib,
)

TOP_MASS = 173


class Events(ProgramTest):
    def test_batch_tails(self):
        for process in PROCESSES:
            with self.subTest(process):
                many = self.on_cpu("--process", process, "-v", "-p", 3, 7, 2)
                self.assertEqual(labelled(many)["TotalEventsComputed"], "42")
                self.assertEqual(labelled(many)["NumMatrixElems(notAbnormal)"], "42")
                self.assertEqual(len(events(many)), 42)
                self.assert_close(mean(many), sum(value for _, value in events(many)) / 42, 1e-5)
                one = self.on_cpu("--process", process, "-v", "-p", 1, 1, 1)
                self.assertEqual(labelled(one)["NumMatrixElems(notAbnormal)"], "1")
                self.assertEqual(events(one), events(many)[:1])
                self.assert_close(mean(one), events(one)[0][1], 1e-5)

    def test_batch_shape_changes_no_event(self):
        grids = ((64, 256, 1), (1, 16, 1024), (1, 32, 512), (1, 16384, 1))
        one_thread = {"OMP_NUM_THREADS": "1"}
        outputs = [self.on_cpu("--process", GGTT, "-v", "-p", *g, env=one_thread) for g in grids]
        expected = events(outputs[0])
        self.assertEqual(len({str(momenta) for momenta, _ in expected}), 16384)
        for output in outputs[1:]:
            self.assertTrue(events(output) == expected)
            self.assert_close(mean(output), mean(outputs[0]), 1e-6)

    def test_1024_threads_a_block(self):
        report = labelled(self.on_cpu("--process", GGTTGGG, "-p", 2, 1024, 1))
        self.assertEqual(report["NumMatrixElems(notAbnormal)"], "2048")

    def test_one_seed_gives_one_set_of_events(self):
        def sample(*flags, threads=1):
            arguments = ("--process", GGTTG, "--backend", "cpu", *flags, "-v", 5, 21, 2)
            return events(self.output(CHECK, *arguments, env={"OMP_NUM_THREADS": str(threads)}))

        expected = sample("--seed", 1)
        self.assertEqual(sample("--seed", 1, threads=3), expected)
        self.assertEqual(sample("--seed", 1, "--bridge"), expected)
        self.assertEqual(sample("--seed", 1, "--backend", "ref"), expected)
        self.assertEqual(sample(), sample("--seed", 20200805))
        for seed in (2, 2**32 + 1):
            self.assertEqual([event for event in sample("--seed", seed) if event in expected], [])

    def test_common_takes_the_next_seed_each_iteration(self):
        both = events(self.on_cpu("--common", "--seed", 7, "-v", 1, 16, 2))
        self.assertEqual(both[16:], events(self.on_cpu("--common", "--seed", 8, "-v", 1, 16, 1)))
        self.assertNotEqual(both[16:], both[:16])

    def test_eval_agrees_on_the_printed_momenta(self):
        printed = events(self.on_cpu("--process", GGTTG, "-v", 1, 16, 1))
        rows = "\n".join(" ".join(str(x) for p in momenta for x in p) for momenta, _ in printed)
        values = self.output(SIGMAKIN, "eval", "--process", GGTTG, "-", stdin=rows).split()
        self.assertEqual(len(values), 16)
        for value, (_, expected) in zip(values, printed):
            self.assert_close(float(value), expected, 1e-3)

    def test_tops_are_on_their_mass_shell(self):
        for sqrts in (400, 1500):
            output = self.on_cpu("--process", GGTT, "--sqrts", sqrts, "-v", "-p", 1, 8, 1)
            for momenta, _ in events(output):
                self.assertEqual(momenta[0], [sqrts / 2, 0, 0, sqrts / 2])
                for energy, *p in momenta[2:]:
                    self.assert_close(math.sqrt(energy**2 - math.hypot(*p) ** 2), TOP_MASS, 1e-4)
            volume = math.pi / 2 * math.sqrt(1 - (2 * TOP_MASS / sqrts) ** 2)
            self.assert_close(number(output, "MeanWeight"), math.log(volume), 1e-6)

    def test_iterations_are_counted_in_64_bits(self):
        command = [CHECK, "--backend", "cpu", "-v", "1", "1", str(2**32 + 1)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
            second = next((line for line in child.stdout if line.startswith("Iteration #2 ")), "")
            child.kill()
        self.assertEqual(second, "Iteration #2 of 4294967297\n")

    def test_memory_does_not_grow_with_iterations(self):
        self.on_cpu(1)  # a compiler's memory would count as the program's
        short, long = (peak_kib(CHECK, "--backend", "cpu", "-p", 256, 256, n) for n in (1, 100))
        self.assertLess(long, short + 4096)


if __name__ == "__main__":
    unittest.main()
