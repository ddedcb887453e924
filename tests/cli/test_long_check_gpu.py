"""check.exe on a GPU: the large processes, 2^32 events, and 2^31 numbers in a buffer."""

import unittest

from programs import (
    CHECK,
    GGTTGG,
    GGTTGGG,
    ProgramTest,
    gpu_backend,
    labelled,
    mean,
    run,
    skip_all_without_gpu,
)


class LargeProcesses(ProgramTest):
    def test_comparison_finds_agreement(self):
        fitting = (GGTTGG, GGTTGGG) if gpu_backend() == "cuda" else (GGTTGG,)
        self.assert_gpu_agrees_with_cpu([("--process", process) for process in fitting])


class ManyEvents(ProgramTest):
    def assert_counts(self, output, count):
        self.assertEqual(labelled(output)["TotalEventsComputed"], str(count))
        self.assertEqual(labelled(output)["NumMatrixElems(notAbnormal)"], str(count))
        few = self.on_gpu("-p", 16384, 256, 4)
        self.assert_close(mean(output), mean(few), 1e-3)

    def test_more_than_2_to_the_32_events(self):
        output = self.on_gpu("-p", 16384, 256, 1025)
        self.assert_counts(output, 4299161600)

    def test_a_buffer_of_more_than_2_to_the_31_numbers(self):
        done = run(CHECK, "--backend", gpu_backend(), "-p", 2**19 + 2**15, 256, 1)
        if done.returncode == 1 and "memory" in done.stderr and "illegal" not in done.stderr:
            self.skipTest(done.stderr)
        self.assertEqual(done.stderr, "")
        self.assert_counts(done.stdout, 2**27 + 2**23)


if __name__ == "__main__":
    skip_all_without_gpu()
    unittest.main()
