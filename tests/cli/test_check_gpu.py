"""check.exe on a GPU."""

import re
import unittest

from programs import (
    CHECK,
    GGTT,
    GGTTG,
    SCRIPT_WORDS,
    ProgramTest,
    events,
    gpu_backend,
    labelled,
    mean,
    number,
    run,
    side_by_side,
    skip_all_without_gpu,
    statistics,
    timers,
)


def copies(output):
    return [key for key in timers(output) if " Cp" in key]


class Gpu(ProgramTest):
    def test_default_is_the_gpus_report_and_a_comparison(self):
        output = self.output(CHECK, "--common", "-p", 64, 256, 4)
        report = labelled(output)
        self.assertRegex(report["Process"], r"^SIGMA_SM_EPEM_MUPMUM_(CUDA|HIP) \[")
        self.assertEqual(report["MeanMatrixElemValue"].split()[1], "1.370140e-02")
        self.assertNotIn("OMP threads", output)
        self.assertNotIn("fptype_sv", output)
        self.assertIn(" 00 GpuInit", timers(output))
        table = output[output.index("GPU against CPU") :]
        self.assertEqual([word for word in (*SCRIPT_WORDS, *report) if word in table], [])
        self.assertIn("first 16384 events", table)
        gpu, speed_up = map(float, re.search(r"\n  GPU +(\S+) +(\S+)", table).groups())
        cpu = float(re.search(r"\n  CPU +(\S+)", table)[1])
        self.assertAlmostEqual(speed_up, gpu / cpu, delta=0.06 + 2e-3 * speed_up)

    def test_comparison_finds_agreement(self):
        cases = [("--process", GGTT), ("--process", GGTTG), ("--bridge",), ("--rmbhst",)]
        cases += [("--process", GGTT, "--spacelike-widths", "zero"), ("--maxrregcount", 128)]
        self.assert_gpu_agrees_with_cpu(cases)

    def test_no_comparison_for_a_named_back_end_or_without_a_report(self):
        self.assertNotIn("speed-up", self.on_gpu("-p", 1))
        self.assertEqual(self.output(CHECK, 3), "...\n")

    def test_every_workflow_gives_the_same_mean_and_times_its_copies(self):
        cases = (
            ("", "PHXDEV+RMBDEV+MESDEV", []),
            ("--hirdev --rmbdev", "PHXDEV+RMBDEV+MESDEV", []),
            ("--curhst", "PHXHST+RMBDEV+MESDEV", ["1c CpHTDrnd"]),
            ("--rmbhst", "PHXHST+RMBHST+MESDEV", ["2d CpHTDmom"]),
            ("--curdev --rmbhst", "PHXDEV+RMBHST+MESDEV", ["1c CpDTHrnd", "2d CpHTDmom"]),
            ("--bridge", "PHXHST+RMBHST+BRDDEV", []),
            ("--bridge --rmbdev", "PHXDEV+RMBDEV+BRDDEV", ["2d CpDTHmom"]),
            ("-v", "PHXDEV+RMBDEV+MESDEV", ["2d CpDTHmom", "3b CpDTHmes"]),
        )
        arguments = ("--process", GGTTG, "-p", 7, 99, 3)
        expected = self.on_cpu(*arguments)
        platform = gpu_backend().upper()
        runs = side_by_side(lambda case: self.on_gpu(*case[0].split(), *arguments), cases)
        for (flags, workflow, copied), output in runs:
            with self.subTest(flags):
                report = labelled(output)
                self.assertIn(f"_GG_TTXG_{platform} [", report["Process"])
                self.assertIn(f"({platform} code)", report["Random number generation"])
                self.assertEqual(
                    report["Workflow summary"], f"{platform[:3]}:DBL+NON:{workflow}/none+NAVBRK"
                )
                self.assertEqual(report["NumMatrixElems(notAbnormal)"], "2079")
                self.assertEqual(copies(output), copied)
                self.assert_close(mean(output), mean(expected), 1e-6)
                self.assert_close(
                    number(output, "MeanWeight"), number(expected, "MeanWeight"), 1e-6
                )

    def test_events_are_the_cpus(self):
        shapes = ((3, 7, 2), (1, 1, 1), ("--bridge", 3, 7, 2), ("--rmbhst", 3, 7, 2))
        cases = [("--process", GGTT, "-v", *flags) for flags in shapes]
        for arguments, output in side_by_side(lambda case: self.on_gpu(*case), cases):
            self.assertEqual(events(output), events(self.on_cpu(*arguments)))

    def test_xorwow_gives_the_cpus_events_on_any_number_of_workers(self):
        arguments = ("-p", 7, 99, 5)
        cases = [("--rng", "xorwow"), ("--rng", "xorwow-full"), ("--rng", "xorwow", "--curhst")]
        cases += [("--rng", "xorwow", "--device", devices) for devices in ("all", "0,0,0")]
        runs = side_by_side(lambda flags: self.on_gpu(*flags, *arguments), cases)
        self.assert_close(mean(runs[0][1]), mean(self.on_cpu(*cases[0], *arguments)), 1e-6)
        for flags, output in runs:
            self.assertEqual(statistics(output), statistics(runs[0][1]), flags)

    def test_a_gpu_that_is_not_there(self):
        self.assert_fails(run(CHECK, "--device", 999, 1), "there is no GPU 999")

    def test_1024_threads_a_block(self):
        arguments = ("--process", GGTTG, "-p", 2, 1024, 1)
        self.assert_close(mean(self.on_gpu(*arguments)), mean(self.on_cpu(*arguments)), 1e-6)

    def test_batch_too_large_for_memory(self):
        done = run(CHECK, "--backend", gpu_backend(), "-p", 2**26, 1024, 1)
        self.assert_fails(done, "memory")
        self.assertEqual(done.stdout, "")

    def test_abnormal_values_fail_the_run(self):
        self.assert_fails(run(CHECK, "--sqrts", "1e200", "-p", 1, 8, 2), "16 of 16")


if __name__ == "__main__":
    skip_all_without_gpu()
    unittest.main()
