"""check.exe -j appends to a valid JSON file, and never damages one."""

import json
import resource
import signal
import unittest
from concurrent.futures import ThreadPoolExecutor

from programs import CHECK, GGTTGGG, ProgramTest, mean, number, run

SECONDS = r"^\d+\.\d{6} sec$"
RATE = r"^\d+\.\d{6} sec\^-1$"
VALUE = r"^\d+\.\d{6,} GeV\^0$"

# In order. A number is the expected integer, and a text is a pattern.
ENTRY = {
    "NumIterations": 4,
    "NumThreadsPerBlock": 256,
    "NumBlocksPerGrid": 64,
    "FP precision": r"^DOUBLE \(NaN/abnormal=0\)$",
    "Complex type": "^NONE$",
    "RanNumb memory layout": r"^AOSOA\[8\]$",
    "Momenta memory layout": r"^AOSOA\[\d+\]$",
    "Random generation": "^COMMON RANDOM HOST",
    "NumberOfEntries": 4,
    "TotalTime[Rnd+Rmb+ME] (123)": SECONDS,
    "TotalTime[Rambo+ME] (23)": SECONDS,
    "TotalTime[RndNumGen] (1)": SECONDS,
    "TotalTime[Rambo] (2)": SECONDS,
    "TotalTime[MatrixElems] (3)": SECONDS,
    "MeanTimeInMatrixElems": SECONDS,
    "MinTimeInMatrixElems": SECONDS,
    "MaxTimeInMatrixElems": SECONDS,
    "TotalEventsComputed": 65536,
    "EvtsPerSec[Rnd+Rmb+ME](123)": RATE,
    "EvtsPerSec[Rmb+ME] (23)": RATE,
    "EvtsPerSec[MatrixElems] (3)": RATE,
    "EvtsPerSec[MECalcOnly] (3)": RATE,
    "NumMatrixElems(notAbnormal)": 65536,
    "MeanMatrixElemValue": r"^0\.013701 GeV\^0$",
    "StdErrMatrixElemValue": VALUE,
    "StdDevMatrixElemValue": VALUE,
    "MinMatrixElemValue": VALUE,
    "MaxMatrixElemValue": VALUE,
    **dict.fromkeys(("0a ProcInit", "0b MemAlloc", "0f Compile ", "0g LoadKern"), SECONDS),
    **dict.fromkeys(("0h MemTouch", "1b GenRnGen", "2b RamboFin", "3a SigmaKin"), SECONDS),
    **dict.fromkeys(("4@ UpdtStat", "4a DumpLoop", "8a CompStat", "9a DumpScrn"), SECONDS),
    **dict.fromkeys(("9b DumpJson", "TOTAL      ", "TOTAL (123)", "TOTAL  (23)"), SECONDS),
    **dict.fromkeys(("TOTAL   (3)", "TOTAL  (3a)"), SECONDS),
}


class Json(ProgramTest):
    def setUp(self):
        self.cwd = self.folder()
        self.file = self.cwd / "perf/data/0-perf-test-run0.json"

    def entries(self):
        return json.loads(self.file.read_text())

    def write(self, text):
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_text(text)

    def test_keys_and_values(self):
        output = self.on_cpu("--common", "-j", "-p", 64, 256, 4, cwd=self.cwd)
        (entry,) = self.entries()
        self.assertEqual(list(entry), list(ENTRY))
        for key, expected in ENTRY.items():
            if isinstance(expected, int):
                self.assertEqual(entry[key], expected, key)
            else:
                self.assertRegex(entry[key], expected, key)
        rate = float(entry["EvtsPerSec[MECalcOnly] (3)"].split()[0])
        self.assert_close(rate, number(output, "EvtsPerSec[MECalcOnly] (3a)"), 1e-6)

    def test_small_values_keep_their_digits(self):
        output = self.on_cpu("--process", GGTTGGG, "-j", "-p", 1, 8, 1, cwd=self.cwd)
        value, unit = self.entries()[0]["MeanMatrixElemValue"].split()
        self.assert_close(float(value), mean(output), 1e-3)
        self.assertEqual(unit, "GeV^-6")

    def test_date_and_run_name_the_file(self):
        self.assertEqual(self.on_cpu("-j", 1, 8, 2, 202401311200, "010", cwd=self.cwd), "..\n")
        names = [path.name for path in self.file.parent.iterdir()]
        self.assertEqual(names, ["202401311200-perf-test-run8.json"])

    def test_appends_to_what_madgraph4gpu_wrote(self):
        self.write('[\n{\n"NumIterations": 7, \n"TOTAL  (3a)" : "0.000047 sec "\n}\n]')
        self.on_cpu("-j", 2, cwd=self.cwd)
        self.output(CHECK, "--backend", "ref", "--json", 3, cwd=self.cwd)
        first, second, third = self.entries()
        self.assertEqual(first, {"NumIterations": 7, "TOTAL  (3a)": "0.000047 sec "})
        self.assertEqual(second["NumIterations"], 2)
        self.assertEqual(third["Momenta memory layout"], "AOSOA[1] == AOS")

    def test_an_empty_file_starts_an_array(self):
        self.write("")
        self.on_cpu("-j", 1, cwd=self.cwd)
        self.assertEqual(len(self.entries()), 1)

    def test_runs_at_once_lose_no_entry(self):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda n: self.on_cpu("-j", n, cwd=self.cwd), range(1, 9)))
        self.assertEqual(sorted(e["NumIterations"] for e in self.entries()), list(range(1, 9)))

    def test_a_damaged_file_stops_the_run_before_it_starts(self):
        for text, pattern in (
            ('[\n{"a": 1},\n{"b', r"json:3: not valid"),
            ("{}", "not a JSON array"),
        ):
            self.write(text)
            done = run(CHECK, "--backend", "cpu", "-j", 1, cwd=self.cwd)
            self.assert_fails(done, pattern)
            self.assertEqual((done.stdout, self.file.read_text()), ("", text))

    def test_a_file_in_the_folders_place(self):
        (self.cwd / "perf").touch()
        done = run(CHECK, "--backend", "cpu", "-j", 1, cwd=self.cwd)
        self.assert_fails(done, "perf/data: Not a directory")
        self.assertEqual(done.stdout, "")

    def test_a_failed_write_leaves_the_file_as_it_was(self):
        self.on_cpu("-j", 1, cwd=self.cwd)
        before = self.file.read_text()

        def leave_no_room():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(before), len(before)))

        done = run(CHECK, "--backend", "cpu", "-j", 1, cwd=self.cwd, preexec_fn=leave_no_room)
        self.assert_fails(done, "cannot write perf/data/.*too large")
        self.assertEqual(self.file.read_text(), before)
        self.assertEqual(list(self.file.parent.iterdir()), [self.file])


if __name__ == "__main__":
    unittest.main()
