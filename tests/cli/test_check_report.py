"""check.exe prints what scripts written for madgraph4gpu expect."""

import math
import re
import statistics
import unittest

from programs import (
    CHECK,
    GGTT,
    GGTTG,
    NO_GPU,
    PROCESSES,
    SCRIPT_WORDS,
    ProgramTest,
    events,
    labelled,
    mean,
    number,
    run,
    timers,
)

# <E> is a number as %.6e, <T> is one as %12.6f, and <ANY> is any text.
REPORT = f"""\
{"*" * 79}
Process                     = SIGMA_SM_GG_TTXG_CPP [<ANY>] [inlineHel=0] [hardcodePARAM=0]
NumBlocksPerGrid            = 2
NumThreadsPerBlock          = 64
NumIterations               = 3
{"-" * 79}
Workflow summary            = CPP:DBL+NON:COMMON+RMBHST+MESHST/<ANY>+NAVBRK
FP precision                = DOUBLE (NaN/abnormal=0, zero=0)
Complex type                = NONE
RanNumb memory layout       = AOSOA[8] [HARDCODED FOR REPRODUCIBILITY]
Momenta memory layout       = AOSOA[<ANY>]
Internal loops fptype_sv    = VECTOR[<ANY>] ('<ANY>': <ANY>, <ANY>bit) [cxtype_ref=NO]
Random number generation    = COMMON RANDOM HOST (C code)
OMP threads / `nproc --all` = 3 / <ANY>
{"-" * 79}
HelicityComb Good/Tot       = 32/32
{"-" * 79}
NumberOfEntries             = 3
TotalTime[Rnd+Rmb+ME] (123) = ( <E>                 )  sec
TotalTime[Rambo+ME]    (23) = ( <E>                 )  sec
TotalTime[RndNumGen]    (1) = ( <E>                 )  sec
TotalTime[Rambo]        (2) = ( <E>                 )  sec
TotalTime[MatrixElems]  (3) = ( <E>                 )  sec
MeanTimeInMatrixElems       = ( <E>                 )  sec
[Min,Max]TimeInMatrixElems  = [ <E> ,  <E> ]  sec
TotalTime[MECalcOnly]  (3a) = ( <E>                 )  sec
MeanTimeInMECalcOnly        = ( <E>                 )  sec
[Min,Max]TimeInMECalcOnly   = [ <E> ,  <E> ]  sec
{"-" * 79}
TotalEventsComputed         = 384
EvtsPerSec[Rnd+Rmb+ME](123) = ( <E>                 )  sec^-1
EvtsPerSec[Rmb+ME]     (23) = ( <E>                 )  sec^-1
EvtsPerSec[MatrixElems] (3) = ( <E>                 )  sec^-1
EvtsPerSec[MECalcOnly] (3a) = ( <E>                 )  sec^-1
{"*" * 79}
NumMatrixElems(notAbnormal) = 384
MeanMatrixElemValue         = ( <E> +- <E> )  GeV^-2
[Min,Max]MatrixElemValue    = [ <E> ,  <E> ]  GeV^-2
StdDevMatrixElemValue       = ( <E>                 )  GeV^-2
MeanWeight                  = ( <E> +- <E>
[Min,Max]Weight             = [ <E> ,  <E> ]
StdDevWeight                = ( <E>                 )
{"*" * 79}
0a ProcInit : <T> sec
0b MemAlloc : <T> sec
0f Compile  : <T> sec
0g LoadKern : <T> sec
0h MemTouch : <T> sec
1b GenRnGen : <T> sec
2b RamboFin : <T> sec
3a SigmaKin : <T> sec
4@ UpdtStat : <T> sec
4a DumpLoop : <T> sec
8a CompStat : <T> sec
9a DumpScrn : <T> sec
TOTAL       : <T> sec
TOTAL (123) : <T> sec
TOTAL  (23) : <T> sec
TOTAL   (1) : <T> sec
TOTAL   (2) : <T> sec
TOTAL   (3) : <T> sec
TOTAL  (3a) : <T> sec
{"*" * 79}
Reaction                    = g g > t t~ g
Collision energy            = 1500 GeV
Spacelike widths            = kept
Seed                        = 20200805
Back end                    = cpu
Schedule                    = <ANY> (<ANY> operations an event)
{"*" * 79}
"""

FIRST_EVENT = f"""\
{"*" * 79}
Iteration #1 of 2
Wave function time: <ANY>
Momenta:
   1  7.500000e+02  0.000000e+00  0.000000e+00  7.500000e+02
   2  7.500000e+02  0.000000e+00  0.000000e+00 -7.500000e+02
   3  7.500000e+02 -1.992403e+02  1.293992e+02  7.113784e+02
   4  7.500000e+02  1.992403e+02 -1.293992e+02 -7.113784e+02
{"-" * 79}
 Matrix element = <ANY> GeV^0
{"-" * 79}
Momenta:
"""

PLACEHOLDERS = {"<E>": r"-?\d\.\d{6}e[+-]\d\d", "<T>": r"[ \d]{5}\.\d{6}", "<ANY>": r".+"}


def awk(output, word, field):
    """`grep word | awk '{print $field}'`, which must find one line."""
    (line,) = (line for line in output.splitlines() if word in line)
    return line.split()[field - 1]


class Report(ProgramTest):
    def assert_starts_like(self, text, template):
        lines, patterns = text.splitlines(), template.splitlines()
        self.assertGreaterEqual(len(lines), len(patterns))
        for line, pattern in zip(lines, patterns):
            parts = re.split("(<E>|<T>|<ANY>)", pattern)
            self.assertRegex(line, f"^{''.join(PLACEHOLDERS.get(p, re.escape(p)) for p in parts)}$")

    def test_layout(self):
        flags = ("--process", GGTTG, "--common", "-p", 2, 64, 3)
        output = self.on_cpu(*flags, env={"OMP_NUM_THREADS": "3"})
        self.assert_starts_like(output, REPORT)
        self.assertEqual(output.count("\n"), REPORT.count("\n"))

    def test_mean_is_madgraph4gpus(self):
        for backend in ("cpu", "ref"):
            output = self.output(CHECK, "--backend", backend, "--common", "-p", 64, 256, 4)
            self.assertEqual(awk(output, "MeanMatrix", 4), "1.370140e-02")

    def test_error_of_the_mean_is_madgraph4gpus(self):
        report = labelled(self.on_cpu("--common", "-p", 2, 8, 1))
        self.assertEqual(report["MeanMatrixElemValue"], "( 1.189365e-02 +- 1.789356e-03 )  GeV^0")

    def test_process_is_one_word(self):
        for process, name, power in (
            ("g g > t t~, t > b w+, t~ > b~ w-", "GG_TTX_T_BWP_TX_BXWM", -4),
            ("e+ e- > z h, (h > z e+ e-, z > u u~)", "EPEM_ZH_H_ZEPEM_Z_UUX", -6),
            ("u u~ > t t~ QED=2", "UUX_TTX_QED2", 0),
            ("u u~ > t t~ QED==2", "UUX_TTX_QEDEQ2", 0),
            ("u u~ > t t~ QED>0", "UUX_TTX_QEDGT0", 0),
            ("e+ e- > mu+ mu- / z", "EPEM_MUPMUM_NO_Z", 0),
        ):
            with self.subTest(process):
                output = self.output(CHECK, "--backend", "ref", "--process", process, "-p", 1)
                self.assertEqual(awk(output, "Process", 3), f"SIGMA_SM_{name}_CPP")
                self.assertTrue(labelled(output)["MeanMatrixElemValue"].endswith(f"GeV^{power}"))

    def test_decay_is_at_rest(self):
        flags = ("--backend", "ref", "-p", 1, "--process")
        report = labelled(self.output(CHECK, *flags, "t > b e+ ve"))
        self.assertEqual(report["Collision energy"], "173 GeV")
        self.assert_fails(run(CHECK, *flags, "t > b w+", "--sqrts", 1500), "mass of t, 173 GeV")
        self.assert_fails(run(CHECK, *flags, "g > u u~"), "mass of g is 0")

    def test_five_processes(self):
        names = ("EPEM_MUPMUM", "GG_TTX", "GG_TTXG", "GG_TTXGG", "GG_TTXGGG")
        helicities = ("4/16", "16/16", "32/32", "64/64", "128/128")
        for process, name, good, power in zip(PROCESSES, names, helicities, (0, 0, -2, -4, -6)):
            with self.subTest(process):
                output = self.on_cpu("--process", process, "-p", 1, 32, 2)
                self.assertEqual(awk(output, "Process", 3), f"SIGMA_SM_{name}_CPP")
                self.assertEqual(awk(output, "HelicityComb", 4), good)
                self.assertEqual(awk(output, "MeanMatrix", 8), f"GeV^{power}")
                self.assertEqual(awk(output, "notAbnormal", 3), "64")
                self.assertGreater(mean(output), 0)

    def test_times_and_rates_add_up(self):
        output = self.on_cpu("-p", 64, 256, 4)
        random = number(output, "TotalTime[RndNumGen]    (1)")
        rambo = number(output, "TotalTime[Rambo]        (2)")
        kernel = number(output, "TotalTime[MECalcOnly]  (3a)")
        chain = number(output, "TotalTime[Rnd+Rmb+ME] (123)")
        self.assert_close(chain, random + rambo + kernel, 1e-5)
        self.assert_close(float(awk(output, "EvtsPerSec[MECalcOnly]", 5)), 65536 / kernel, 1e-5)
        self.assert_close(
            number(output, "EvtsPerSec[Rmb+ME]     (23)"), 65536 / (rambo + kernel), 1e-5
        )
        self.assert_close(number(output, "MeanTimeInMECalcOnly"), kernel / 4, 1e-5)
        _, shortest, _, longest, *_ = labelled(output)["[Min,Max]TimeInMECalcOnly"].split()
        self.assertTrue(0 < float(shortest) <= kernel / 4 <= float(longest) < kernel)
        seconds = timers(output)
        self.assertAlmostEqual(seconds["TOTAL (123)"], chain, delta=1e-5)
        parts = sum(value for key, value in seconds.items() if "TOTAL" not in key)
        self.assertAlmostEqual(seconds["TOTAL      "], parts, delta=1e-4)

    def test_compiling_is_timed_apart(self):
        seconds = timers(self.on_cpu("-p", 1, env={"XDG_CACHE_HOME": str(self.folder())}))
        self.assertGreater(seconds["0f Compile "], seconds["TOTAL  (3a)"])
        self.assertGreater(seconds["TOTAL      "], seconds["0f Compile "])

    def test_statistics_are_those_of_the_events(self):
        output = self.on_cpu("--process", GGTT, "-v", "-p", 3, 7, 5)
        values = [value for _, value in events(output)]
        _, average, _, error, *_ = labelled(output)["MeanMatrixElemValue"].split()
        _, least, _, greatest, *_ = labelled(output)["[Min,Max]MatrixElemValue"].split()
        self.assert_close(float(average), statistics.fmean(values), 1e-5)
        self.assert_close(float(error), statistics.pstdev(values) / math.sqrt(105), 1e-5)
        self.assert_close(float(least), min(values), 1e-5)
        self.assert_close(float(greatest), max(values), 1e-5)

    def test_settings_are_shown_out_of_the_scripts_way(self):
        flags = ("--spacelike-widths", "zero", "--seed", 2**64 - 1, "--sqrts", 500.5)
        output = self.on_cpu(*flags, "--schedule", "staged", "--process", GGTT, "-p", 1)
        report = labelled(output)
        self.assertEqual(report["Spacelike widths"], "zero")
        self.assertEqual(report["Seed"], str(2**64 - 1))
        self.assertEqual(report["Collision energy"], "500.5 GeV")
        self.assertRegex(report["Schedule"], "^staged ")
        settings = output[output.index("Reaction") :]
        self.assertEqual([word for word in SCRIPT_WORDS if word in settings], [])

    def test_report_names_what_ran(self):
        cases = (
            (["--curhst"], "DBL+NON:PHXHST+RMBHST+MESHST", "PHILOX HOST (C code)"),
            (["--common", "--hirhst"], "PHXHST", "PHILOX HOST (C code)"),
            (["--curdev", "--common", "--rmbhst"], "COMMON", "COMMON RANDOM HOST (C code)"),
            (
                ["--bridge", "--precision=float"],
                "FLT+NON:PHXHST+RMBHST+BRDHST",
                "PHILOX HOST (C code)",
            ),
        )
        for flags, workflow, generator in cases:
            with self.subTest(flags):
                report = labelled(self.on_cpu(*flags, "-p", 1))
                self.assertIn(workflow, report["Workflow summary"])
                self.assertEqual(report["Random number generation"], generator)

    def test_report_names_the_precision(self):
        bits = set()
        for precision, name, tag in (("mixed", "MIXED", "MIX"), ("float-currents", "FLOAT", "FLT")):
            report = labelled(self.on_cpu("--precision", precision, "-p", 1))
            self.assertEqual(report["FP precision"], f"{name} (NaN/abnormal=0, zero=0)")
            self.assertIn(f":{tag}+", report["Workflow summary"])
            bits.add(report["Internal loops fptype_sv"].split(", ")[-1])
        self.assertEqual(len(bits), 1)

    def test_interpreter_is_scalar(self):
        report = labelled(self.output(CHECK, "--backend", "ref", "-p", 1))
        self.assertEqual(report["Momenta memory layout"], "AOSOA[1] == AOS")
        self.assertRegex(report["Internal loops fptype_sv"], "^SCALAR ")

    def test_verbose(self):
        output = self.on_cpu("--common", "-v", "-p", 1, 8, 2)
        self.assertRegex(output, r"^# iterations: 2\n(.*\n)* +MT = 1\.730000e\+02\n")
        self.assert_starts_like(output[output.index("*" * 79) :], FIRST_EVENT)
        self.assertIn("Iteration #2 of 2\n", output)
        self.assertEqual(len(events(output)), 16)
        self.assertNotIn("Wave function time", self.on_cpu("-v", 1, 1, 1))

    def test_dots(self):
        self.assertEqual(self.on_cpu(5), ".....\n")

    def test_default_without_gpu_is_the_cpu_and_debug_says_why(self):
        output = self.output(CHECK, "-d", "-p", 1, env=NO_GPU)
        self.assertRegex(output, r"^DEBUG: running on the CPU: \w+")
        self.assertEqual(labelled(output)["Back end"], "cpu")
        self.assertNotIn("speed-up", output)


if __name__ == "__main__":
    unittest.main()
