"""What the tests of check.exe and sigmakin share."""

import functools
import os
import re
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CHECK = os.path.abspath(os.environ.get("SIGMAKIN_CHECK", "check.exe"))
SIGMAKIN = os.path.abspath(os.environ.get("SIGMAKIN_PROGRAM", "build/bin/sigmakin"))

EEMUMU = "e+ e- > mu+ mu-"
GGTT = "g g > t t~"
GGTTG = "g g > t t~ g"
GGTTGG = "g g > t t~ g g"
GGTTGGG = "g g > t t~ g g g"
PROCESSES = (EEMUMU, GGTT, GGTTG, GGTTGG, GGTTGGG)

# On a busy machine, spinning OpenMP threads make each small batch take a time slice.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
os.environ["SIGMAKIN_TUNINGS"] = "off"
os.environ["SIGMAKIN_PROGRESS"] = "off"  # so that a slow machine adds no line to standard error

NO_GPU = {"CUDA_VISIBLE_DEVICES": "", "HIP_VISIBLE_DEVICES": "-1"}
SKIP_STATUS = 77

# What madgraph4gpu's throughputX.sh looks for in the output.
SCRIPT_WORDS = (
    *("Process", "Workflow", "FP precision", "fptype_sv", "OMP threads", "EvtsPerSec"),
    *("MeanMatrix", "TOTAL", "ERROR", "WARNING", "Floating Point", "3a", "3b", "memory layout"),
)


def run(program, *arguments, env=None, stdin=b"", stdout=subprocess.PIPE, **options):
    """A finished program, with its output as text. `env` adds to the environment."""
    done = subprocess.run(
        [program, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        stdout=stdout,
        stderr=subprocess.PIPE,
        env={**os.environ, **(env or {})},
        check=False,
        **options,
    )
    done.stdout = (done.stdout or b"").decode()
    done.stderr = done.stderr.decode(errors="replace")
    return done


def peak_kib(program, *arguments, stdin=None):
    """The most memory that a successful run held."""
    child = subprocess.Popen(
        [program, *map(str, arguments)], stdin=stdin, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode == 0
    return usage.ru_maxrss


def labelled(output):
    """The report's lines, by label."""
    return {line[:27].rstrip(): line[30:] for line in output.splitlines() if line[27:30] == " = "}


def timers(output):
    """The seconds of each timer and total, by key."""
    lines = (line for line in output.splitlines() if line[11:14] == " : ")
    return {line[:11]: float(line[14:].split()[0]) for line in lines}


def number(output, label):
    """The first number in a line such as `MeanWeight = ( 4.5e-01 +- ...`."""
    return float(labelled(output)[label].split()[1])


def mean(output):
    return number(output, "MeanMatrixElemValue")


def statistics(output):
    """The report's counts, and its lines about values and weights."""
    lines = labelled(output).items()
    found = {
        label: text for label, text in lines if re.search("Value|Weight|Events|Num[MI]", label)
    }
    assert len(found) == 9, output
    return found


def events(output):
    """The momenta and value of each event that -v printed."""
    found = []
    for text in output.split("Momenta:\n")[1:]:
        rows, _, rest = text.partition("-" * 79 + "\n Matrix element = ")
        momenta = [[float(word) for word in row.split()[1:]] for row in rows.splitlines()]
        found.append((momenta, float(rest.split()[0])))
    return found


def skip_all(reason):
    print("skipped:", reason)
    sys.exit(SKIP_STATUS)


@functools.cache
def gpu_backend():
    """The back end that SIGMAKIN_TEST_BACKEND names, or else the default one. A GPU that fails
    counts as cuda, so that its tests fail too."""
    named = os.environ.get("SIGMAKIN_TEST_BACKEND")
    if named:
        return named
    first_line = run(CHECK, "-d", 1).stdout.partition("\n")[0]
    if "running on the CPU" in first_line:
        skip_all(first_line)
    return "hip" if "back end hip" in first_line else "cuda"


def skip_all_without_gpu():
    gpu_backend()


def side_by_side(function, cases):
    """Each case with its result. Starting a GPU takes most of a short run, and overlaps well."""
    with ThreadPoolExecutor(8) as pool:
        return list(zip(cases, pool.map(function, cases), strict=True))


class ProgramTest(unittest.TestCase):
    def output(self, program, *arguments, **options):
        """The standard output of a run that must succeed without a message."""
        done = run(program, *arguments, **options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def on_cpu(self, *arguments, **options):
        return self.output(CHECK, "--backend", "cpu", *arguments, **options)

    def on_gpu(self, *arguments):
        return self.output(CHECK, "--backend", gpu_backend(), *arguments)

    def assert_gpu_agrees_with_cpu(self, cases):
        """By the table that follows the report of a run with each of these flags."""
        runs = side_by_side(lambda flags: self.output(CHECK, *flags, "-p", 3, 343, 2), cases)
        for flags, output in runs:
            with self.subTest(flags):
                self.assertIn("first 1029 events", output)
                difference = output.partition("largest relative difference:")[2].split()[0]
                self.assertLess(float(difference), 1e-9)

    def assert_fails(self, done, pattern, lines=1):
        """Exit status 1 and one message, which names the program and matches `pattern`."""
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertEqual(len(done.stderr.splitlines()), lines, done.stderr)
        self.assertTrue(done.stderr.startswith(Path(done.args[0]).name + ": "), done.stderr)
        self.assertRegex(done.stderr, pattern)

    def assert_close(self, value, expected, tolerance):
        self.assertAlmostEqual(value, expected, delta=tolerance * abs(expected))

    def folder(self):
        """An empty folder that lasts as long as the test."""
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)
