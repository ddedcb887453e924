"""The regression gate, against stand-ins whose counts and times are known. Nothing is timed."""

import json
import random
import shutil
import sys
import unittest
from pathlib import Path

from programs import CHECK, EEMUMU, GGTT, NO_GPU, ProgramTest, run

sys.path.insert(0, "tools/bench")
import compare
import timing

# Each call is noted in the file $CALLS, and takes the next of the times, in a circle.
CHECK_STAND_IN = """#!/bin/sh
echo "{name} $*" >> "$CALLS"
set -- {times}
shift $(( $(grep -c '^{name} ' "$CALLS") % $# ))
echo 'DEBUG: running on the CPU: no card'
echo 'Back end                    = {backend}'
echo "[Min,Max]TimeInMECalcOnly   = [ $1 ,  9.0 ]  sec"
echo 'TotalTime[RndNumGen]    (1) = ( 1.0 )  sec'
echo 'TotalTime[Rambo]        (2) = ( {rambo} )  sec'
"""
SIGMAKIN_STAND_IN = """#!/bin/sh
case "$*" in
  *cuda*) {cuda} ;;
  *) echo '{{"operations": {operations}, "workspace_bytes": 64}}' ;;
esac
"""
NO_NVRTC = "echo 'sigmakin: cannot find libnvrtc.so, the CUDA compiler' >&2; exit 1"
ON_CPU = ("--backend", "cpu")
MAKEFILE = "build/bin/check.exe:\n\tmkdir -p build/bin && cp check.sh $@\n"


class Statistics(unittest.TestCase):
    def test_the_interval_is_the_sign_tests(self):
        # 2 P(X <= k) for X ~ B(n, 1/2) stays under 0.001 up to k = 0, 3 and 12.
        for pairs, outside in ((12, 0), (24, 3), (48, 12)):
            ratio = timing.estimate(range(pairs, 0, -1))
            self.assertEqual((ratio.low, ratio.high), (1 + outside, pairs - outside))

    def test_too_few_pairs_prove_nothing(self):
        self.assertEqual(timing.estimate([0.1] * 10).verdict, "unclear")

    def test_heavy_noise_at_the_limit_is_rarely_called_a_loss(self):
        draw = random.Random(1).paretovariate
        samples = ([timing.LIMIT * draw(2) / draw(2) for _ in range(24)] for _ in range(3000))
        self.assertLessEqual(sum(timing.estimate(s).verdict == "SLOWER" for s in samples), 3)

    def test_the_real_report_has_the_times_that_the_gate_reads(self):
        report = compare.run([CHECK, "--backend", "ref", "--process", GGTT], "1 32 1")
        self.assertEqual(len(timing.seconds(report, GGTT)), 3)


class GateTest(ProgramTest):
    def setUp(self):
        self.programs, self.repository = self.folder(), self.folder()
        self.baseline = self.repository / "baseline.json"

    def script(self, path, text):
        path.write_text(text)
        path.chmod(0o755)
        return path

    def gate(self, status, mode, *arguments):
        flags = ("--programs", self.programs, "--baseline", self.baseline)
        env = {"CALLS": str(self.programs / "calls"), "MAKEFLAGS": "", **NO_GPU}
        done = run(sys.executable, "tools/bench/gate.py", mode, *flags, *arguments, env=env)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        return done.stdout + done.stderr

    def unchecked(self, mode, *arguments):
        """The output of a gate that fails only because it could not check something."""
        self.gate(0, mode, *arguments, "--allow-unchecked")
        output = self.gate(1, mode, *arguments)
        self.assertIn("unless --allow-unchecked is given", output)
        return output


class Counts(GateTest):
    def sigmakin(self, operations=100, registers=128, compiler="NVRTC 13.0", cuda=None):
        facts = {"operations": operations, "workspace_bytes": 0, "compiler": compiler}
        facts.update(registers=registers, spill_bytes=0)
        cuda = cuda or f"echo '{json.dumps(facts)}'"
        text = SIGMAKIN_STAND_IN.format(operations=operations, cuda=cuda)
        self.script(self.programs / "sigmakin", text)

    def setUp(self):
        super().setUp()
        self.sigmakin()
        self.gate(0, "update")

    def test_equal_counts_pass(self):
        self.assertEqual(
            self.gate(0, "counts"), "Counts: 60 equal to the baseline, 0 lower, 0 higher.\n"
        )

    def test_one_more_fails_and_one_fewer_passes(self):
        self.sigmakin(operations=101)
        self.assertIn(
            f"avx2 double: {GGTT}: operations ROSE from 100 to 101", self.gate(1, "counts")
        )
        self.sigmakin(registers=129)
        self.assertIn("registers ROSE from 128 to 129", self.gate(1, "counts"))
        self.sigmakin(operations=99)
        self.assertRegex(self.gate(0, "counts"), "(?s)fell from 100 to 99.*run baseline")

    def test_another_compiler_leaves_out_only_its_counts(self):
        self.sigmakin(registers=200, compiler="NVRTC 12.8")
        self.assertRegex(self.unchecked("counts"), "Counts: 40 .*\nNOT CHECKED: reg.*13.0.*12.8")
        self.sigmakin(operations=101, compiler="NVRTC 12.8")
        output = self.gate(1, "counts", "--allow-unchecked")
        self.assertIn(f"sm_90 float: {GGTT}: operations ROSE", output)

    def test_a_count_that_is_no_longer_printed_fails(self):
        self.sigmakin(cuda="""echo '{"operations": 100, "compiler": "NVRTC 13.0"}'""")
        output = self.gate(1, "counts", "--allow-unchecked")
        self.assertRegex(output, "registers of sm_90 double: .* were not counted")

    def test_without_nvrtc(self):
        self.sigmakin(cuda=NO_NVRTC)
        self.assertRegex(
            self.unchecked("counts"), "Counts: 20 .*\nNOT CHECKED: sm_90 double: cannot"
        )
        before = self.baseline.read_text()
        self.assertIn("would lack sm_90", self.gate(1, "update"))
        self.assertEqual(self.baseline.read_text(), before)

    def test_a_kernel_that_does_not_compile_fails(self):
        self.sigmakin(cuda="echo 'NVRTC failed' >&2; exit 1")
        self.assertIn("NVRTC failed", self.gate(1, "counts"))

    def test_a_faulty_baseline(self):
        self.baseline.write_text('{"compiler": "NVRTC 13.0", "kernels": {}}')
        self.assertIn("lacks the operations", self.gate(1, "counts"))
        self.baseline.write_text("<<<<<<< HEAD")
        self.assertIn("not a baseline", self.gate(1, "counts"))

    def test_an_update_keeps_the_accepted_slowdowns(self):
        baseline = {**json.loads(self.baseline.read_text()), "accepted_slowdowns": ["a reason"]}
        self.baseline.write_text(json.dumps(baseline))
        self.gate(0, "update")
        self.assertEqual(json.loads(self.baseline.read_text()), baseline)


class Timing(GateTest):
    def check(self, path, name, times="1.0", rambo=1.0, backend="cpu"):
        text = CHECK_STAND_IN.format(name=name, times=times, rambo=rambo, backend=backend)
        return self.script(path, text)

    def ours(self, **times):
        self.check(self.programs / "check.exe", "ours", **times)

    def compare(self, status, process=EEMUMU, flags=ON_CPU, **times):
        self.ours(**times)
        base = self.check(self.programs / "base", "base")
        return self.gate(status, "timing", "--base-check", base, "--process", process, *flags)

    def test_equal_builds_pass_in_alternating_order(self):
        output = self.compare(0)
        self.assertIn("| 1.000 | 1.000 to 1.000 | 12 | passed |", output)
        order = [line[0] for line in (self.programs / "calls").read_text().splitlines()]
        self.assertEqual("".join(order[-24:]), "boob" * 6)

    def test_a_quarter_more_time_fails(self):
        self.assertIn("| 0.800 | 0.800 to 0.800 | 12 | SLOWER |", self.compare(1, times="1.25"))
        self.assertRegex(self.compare(1, GGTT, rambo=1.25), r"RAMBO \| 0.800 .*SLOWER")

    def test_a_small_loss_passes(self):
        self.assertIn("| 0.952 |", self.compare(0, times="1.05"))

    def test_outliers_cost_more_pairs_but_do_not_decide(self):
        self.assertIn("| 24 | passed |", self.compare(0, times="1.0 " * 11 + "9.0"))
        self.assertIn("| 24 | SLOWER |", self.compare(1, times="1.25 " * 11 + "0.5"))

    def test_an_unclear_result_passes_and_says_so(self):
        self.assertIn("| 96 | unclear |", self.compare(0, times="1.0 2.0"))

    def test_a_gpu_is_timed_too(self):
        output = self.compare(0, flags=(), backend="cuda (Card, sm_90)")
        self.assertRegex(output, r"\| cpu \|.*\n\| cuda \|")
        self.assertNotIn("NOT CHECKED", output)

    def test_a_missing_gpu_fails_unless_only_the_cpu_is_asked_for(self):
        self.assertIn("NOT CHECKED: timing on a GPU: no card", self.compare(1, flags=()))
        self.compare(0, flags=["--allow-unchecked"])
        self.assertIn("SLOWER", self.compare(1, flags=["--allow-unchecked"], times="1.25"))

    def test_neither_the_base_nor_our_program_may_fail(self):
        self.ours()
        output = self.unchecked("timing", "--base-check", "/bin/false", *ON_CPU)
        self.assertIn(f"NOT CHECKED: '{GGTT}' on cpu: the base fails", output)
        self.assertIn("not positive", self.compare(1, times="0.0"))
        self.script(self.programs / "check.exe", "#!/bin/sh\nexit 3\n")
        self.assertIn("exited with 3", self.gate(1, "timing", "--base-check", "/bin/true"))

    def git(self, *arguments):
        if not shutil.which("git"):
            self.skipTest("git is not installed")
        identity = ("-c", "user.name=t", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=0")
        done = run("git", "-C", self.repository, *identity, *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.strip()

    def commit(self, times, baseline=None, makefile=MAKEFILE):
        self.git("init")
        self.check(self.repository / "check.sh", "base", times)
        (self.repository / "Makefile").write_text(makefile)
        if baseline:
            self.baseline.write_text(baseline)
        self.git("add", ".")
        self.git("commit", "--allow-empty", "-m", "change")
        return self.git("rev-parse", "HEAD")

    def test_the_base_precedes_the_last_change_of_the_baseline(self):
        flags = ("--process", EEMUMU, *ON_CPU)
        self.ours(times="1.25")
        self.commit("2.0", baseline="first")
        fast = self.commit("1.0")
        self.commit("1.25", baseline="second")
        slow = self.commit("1.25")
        self.assertIn(f"The base is {fast[:10]}", self.gate(1, "timing", *flags))
        self.gate(0, "timing", *flags, "--base", "HEAD")
        self.commit("1.25", baseline="accepted")
        self.assertIn(f"The base is {slow[:10]}", self.gate(0, "timing", *flags))

    def test_a_missing_base_fails(self):
        self.ours()
        self.assertRegex(self.unchecked("timing"), "(?s)NOT CHECKED: timing: .*git")
        self.commit("1.0", baseline="first", makefile="$(error broken)")
        self.assertRegex(self.unchecked("timing"), "NOT CHECKED: timing: .*no commit.*--unshallow")
        self.commit("1.0", baseline="second")
        self.assertRegex(self.unchecked("timing"), "(?s)NOT CHECKED: .*does not build.*broken")
        named = ("--base", "HEAD^", "--allow-unchecked")
        self.assertIn("does not build", self.gate(1, "timing", *named))
        self.assertIn("no commit --help", self.gate(1, "timing", "--base=--help"))


class CommittedBaseline(unittest.TestCase):
    def test_it_holds_every_benchmark_process(self):
        kernels = json.loads(Path("tools/bench/baseline.json").read_text())["kernels"]
        for benchmark in compare.BENCHMARKS:
            self.assertIn(benchmark.process, timing.GRIDS)
            self.assertIn("spill_bytes", kernels[f"sm_90 double: {benchmark.process}"])


if __name__ == "__main__":
    unittest.main()
