"""check.exe's command line, and its one message for each kind of bad input."""

import unittest

from programs import CHECK, GGTT, NO_GPU, ProgramTest, labelled, run


def grid(output):
    labels = ("NumBlocksPerGrid", "NumThreadsPerBlock", "NumIterations", "TotalEventsComputed")
    return tuple(int(labelled(output)[label]) for label in labels)


class Options(ProgramTest):
    def test_a_lone_number_means_iterations(self):
        self.assertEqual(grid(self.on_cpu("-p", 1024)), (1, 32, 1024, 32768))
        self.assertIn("A lone number means iterations", self.output(CHECK, "--help"))

    def test_a_leading_zero_means_octal(self):
        self.assertEqual(grid(self.on_cpu("-p", "010", "020", "01")), (8, 16, 1, 128))

    def test_flags_go_anywhere(self):
        output = self.on_cpu(2, "--common", 3, "--performance", 4, env={"POSIXLY_CORRECT": "1"})
        self.assertEqual(grid(output), (2, 3, 4, 24))
        self.assertEqual(grid(self.on_cpu("-p", 2, "--", 3, 4)), (2, 3, 4, 24))

    def test_version(self):
        self.assertRegex(self.output(CHECK, "--version"), r"^sigmakin \d+\.\d+\.\d+\n$")

    def test_a_faulty_command_line_prints_the_usage(self):
        cases = (
            ("", "found 0"),
            ("1 2", "found 2"),
            ("1 2 3 4", "found 4"),
            ("1 2 3 4 5 6", "found 6"),
            ("0", "at least 1"),
            ("0 32 1", "at least 1"),
            ("1 0 1", "at least 1"),
            ("-h", "unknown flag '-h'"),
            ("--fast 1", "unknown flag '--fast'"),
            ("-5", "unknown flag '-5'"),
            ("1 --process", "--process needs a value"),
            ("--split=on 1", "--split takes no value"),
            ("1e3", "'1e3'"),
            ("0x10", "'0x10'"),
            ("09", "octal"),
            (str(2**64), "64 bits"),
        )
        for line, pattern in cases:
            with self.subTest(line):
                done = run(CHECK, *line.split())
                self.assert_fails(done, pattern)
                self.assertRegex(done.stdout, "^Usage: ")

    def test_bad_values(self):
        cases = (
            ("--sqrts", "1.5TeV"),
            ("--sqrts", "-3"),
            ("--sqrts", "nan"),
            ("--seed", "-1"),
            ("--seed", str(2**64)),
            ("--backend", "opencl"),
            ("--precision", "half"),
            ("--spacelike-widths", "some"),
            ("--schedule", "eager"),
        )
        for flag, value in cases:
            with self.subTest(flag=flag, value=value):
                self.assert_fails(run(CHECK, flag, value, 1), value)

    def test_common_refuses_a_seed_that_it_cannot_use_in_full(self):
        self.assert_fails(run(CHECK, "--common", "--seed", 2**32 + 1, 1), "1 to 2147483646")


class Failures(ProgramTest):
    def assert_no_report(self, arguments, pattern, **options):
        done = run(CHECK, "-p", *arguments, **options)
        self.assert_fails(done, pattern)
        self.assertEqual(done.stdout, "")

    def test_a_misspelt_particle_is_pointed_at(self):
        done = run(CHECK, "--process", "g g > t tbar", 1)
        self.assert_fails(done, "tbar", lines=3)
        _, process, pointer = done.stderr.splitlines()
        self.assertEqual(pointer.index("^"), process.index("tbar"))

    def test_forbidden_process(self):
        self.assert_no_report(["--process", "u u~ > e+ mu-", 1], "diagram|forbidden|conserve")

    def test_below_threshold(self):
        self.assert_no_report(["--process", GGTT, "--sqrts", 300, 1], "300.*346|346.*300")

    def test_no_gpu(self):
        self.assert_no_report(["--backend", "cuda", 1], "GPU|CUDA", env=NO_GPU)
        for flag in ("--curdev", "--hirdev", "--rmbdev", "--maxrregcount=128", "--arch=sm_90"):
            self.assert_no_report([flag, 1], flag.partition("=")[0] + " needs a GPU", env=NO_GPU)

    def test_a_faulty_switch_is_named_without_a_gpu(self):
        self.assert_no_report(["--layout", "aosoa:3", 1], "unknown layout 'aosoa:3'", env=NO_GPU)
        flags = ["--backend", "cuda", "--split", "--schedule", "fused", 1]
        self.assert_no_report(flags, "split needs the staged schedule", env=NO_GPU)

    def test_no_amd_gpu(self):
        self.assert_no_report(["--backend", "hip", 1], "no AMD GPU: .*HIP runtime", env=NO_GPU)
        for flag, value in (("--arch", "gfx90a"), ("--wavefront", 64)):
            self.assert_no_report([flag, value, 1], flag + " needs a GPU: no AMD GPU", env=NO_GPU)

    def test_gpu_flags_with_a_host_back_end(self):
        for flag in ("--curdev", "--hirdev", "--rmbdev"):
            self.assert_no_report(["--backend", "cpu", flag, 1], flag + " needs a GPU.* cpu ")
        self.assert_no_report(["--backend", "cpu", "--maxrregcount", 128, 1], "maxrregcount")

    def test_no_compiler(self):
        empty = str(self.folder())
        bare = {"PATH": empty, "XDG_CACHE_HOME": empty, "SIGMAKIN_CC": "cc"}
        self.assert_no_report(["--backend", "cpu", 1], "compiler", env=bare)
        self.assertEqual(self.output(CHECK, "--backend", "ref", 1, env=bare), ".\n")

    def test_batch_too_large_for_memory(self):
        # Each size is 0 or 1 in 32 bits, and the last one's bytes are 0 in 64 bits.
        for blocks, threads in ((2**30, 1024), (2**40 + 1, 1), (2**31, 2**31)):
            self.assert_no_report(["--backend", "cpu", blocks, threads, 1], "memory")

    def test_more_events_than_can_be_counted(self):
        self.assert_no_report([2**32, 2**32, 1], "events")
        self.assert_no_report([1, 32, 2**60], "events")

    def test_abnormal_values_are_counted_and_fail_the_run(self):
        done = run(CHECK, "--backend", "cpu", "--sqrts", "1e200", "-p", 1, 8, 2)
        self.assert_fails(done, "16 of 16 matrix elements are NaN or infinite")
        self.assertIn("NaN/abnormal=16", labelled(done.stdout)["FP precision"])
        self.assertEqual(labelled(done.stdout)["NumMatrixElems(notAbnormal)"], "0")

    def test_full_disk(self):
        for flag in ("-p", "-v", "--help"):
            with open("/dev/full", "wb") as full:
                done = run(CHECK, "--backend", "cpu", flag, 1, stdout=full)
            self.assert_fails(done, "cannot write to standard output: No space")


if __name__ == "__main__":
    unittest.main()
