"""check.exe past 2^32 events, and past 2^31 numbers in a buffer, which only a GPU reaches soon."""

import unittest

from programs import CHECK, ProgramTest, labelled, mean, run, skip_all_without_gpu


class ManyEvents(ProgramTest):
    def assert_counts(self, output, count):
        self.assertEqual(labelled(output)["TotalEventsComputed"], str(count))
        self.assertEqual(labelled(output)["NumMatrixElems(notAbnormal)"], str(count))
        few = self.output(CHECK, "--backend", "cuda", "-p", 16384, 256, 4)
        self.assert_close(mean(output), mean(few), 1e-3)

    def test_more_than_2_to_the_32_events(self):
        output = self.output(CHECK, "--backend", "cuda", "-p", 16384, 256, 1025)
        self.assert_counts(output, 4299161600)

    def test_a_buffer_of_more_than_2_to_the_31_numbers(self):
        done = run(CHECK, "--backend", "cuda", "-p", 2**19 + 2**15, 256, 1)
        if done.returncode == 1 and "memory" in done.stderr and "illegal" not in done.stderr:
            self.skipTest(done.stderr)
        self.assertEqual(done.stderr, "")
        self.assert_counts(done.stdout, 2**27 + 2**23)


if __name__ == "__main__":
    skip_all_without_gpu()
    unittest.main()
