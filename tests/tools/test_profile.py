"""tools/profile, on recorded profiler output and with stand-ins for the GPU's programs."""

import csv
import importlib.util
import json
import sys
import unittest
from pathlib import Path

from programs import EEMUMU, GGTT, GGTTGG, SIGMAKIN, ProgramTest, run

sys.path.insert(0, "tools/profile")
import ncu
import rocprof
from profiles import ProfileError

RECORDED = Path("tests/recorded").absolute()
FACTS = {
    GGTT: {"operations": 1269, "block_events": 32, "registers": 254, "spill_bytes": 80},
    GGTTGG: {"operations": 151038, "block_events": 2, "registers": 168, "spill_bytes": 0},
}
DOUBLE = {"precision": "double", "warp_threads": 64}
needs_matplotlib = unittest.skipUnless(importlib.util.find_spec("matplotlib"), "no matplotlib")

# Every stand-in notes its arguments in the file `calls` beside it.
PREAMBLE = f"""#!{sys.executable}
import json, os, pathlib, sys
here, args = pathlib.Path(sys.argv[0]).parent, sys.argv[1:]
recorded = pathlib.Path({str(RECORDED)!r})
with open(here / "calls", "a") as calls:
    print(json.dumps([pathlib.Path(sys.argv[0]).name, *args]), file=calls)
after = lambda flag: args[args.index(flag) + 1]
"""
STAND_INS = {
    "check.exe": """
print("Back end = cuda (Card, sm_90)")
rate = 1e6 * int(after("--maxrregcount")) if "--maxrregcount" in args else 1e9
print(f"EvtsPerSec[MECalcOnly] (3a) = ( {rate:e} ) sec^-1")
events = int(args[-3]) * int(args[-2])
print(f"[Min,Max]TimeInMECalcOnly = [ {events / rate:e} ,  1 ] sec")
""",
    "sigmakin": f"""
if "--help" in args:
    os.execv({SIGMAKIN!r}, ["sigmakin", *args])
if "--split" in args:
    sys.exit("sigmakin: split needs the staged schedule, not schedule=fused")
facts = {{"process": after("--process"), **{DOUBLE!r}, **{FACTS!r}[after("--process")]}}
print(json.dumps(facts) if args[0] == "explain" else "the source")
""",
    "ncu": """
if "--import" in args:
    name = pathlib.Path(after("--import")).read_text()
    print((recorded / name).read_text())
else:
    name = "ncu_gg_ttx.csv" if after("--process") == "g g > t t~" else "ncu_gg_ttxgg.csv"
    pathlib.Path(after("--export")).write_text(name)
""",
    "rocprofv3": """
heading, *rows = (recorded / "rocprof_invented.csv").read_text().splitlines()
for index, line in enumerate(pathlib.Path(after("--input")).read_text().splitlines(), 1):
    wanted = [row for row in rows if any(f'"{name}"' in row for name in line.split()[1:])]
    folder = pathlib.Path(after("--output-directory"), f"pmc_{index}", "host")
    folder.mkdir(parents=True)
    (folder / "1_counter_collection.csv").write_text("\\n".join([heading, *wanted]))
""",
}


def recorded(name):
    return (RECORDED / name).read_text()


def summaries(name, process, events):
    facts = {**DOUBLE, **FACTS[process]}
    return {x.kernel: ncu.summarise(x, events, facts) for x in ncu.parse(recorded(name))}


def row(output, label):
    """The cells of the last row with that label."""
    lines = [line for line in output.splitlines() if line.startswith(label)]
    return lines[-1].removeprefix(label).split()


class Parsers(ProgramTest):
    def assert_figures(self, kernel, **expected):
        for key, value in expected.items():
            with self.subTest(key):
                self.assert_close(kernel.figures[key], value, 0.005)

    def test_a_fused_kernel_and_its_neighbours(self):
        kernels = summaries("ncu_gg_ttx.csv", GGTT, 2**22)
        steps = ("random", "rambo", "kernel", "tally")
        self.assertEqual(list(kernels), [f"sigmakin_{step}" for step in steps])
        kernel = kernels["sigmakin_kernel"]
        self.assert_figures(kernel, registers=254, spill_bytes=80, occupancy_limit=12.5)
        self.assert_figures(kernel, fp64_instructions=1241, instructions_per_operation=1241 / 1269)
        # An event reads 16 doubles and writes one, and 32 doubles fill 8 sectors.
        self.assert_figures(kernel, sectors_per_request=8, branch_uniformity=100)
        rate = kernel.figures["events_per_second"]
        self.assert_figures(kernel, gbytes_per_second=17 * 8 * rate / 1e9)
        # The H100's data sheet: 3.35 TB/s, and 132 x 64 multiply-adds a cycle at up to 1.98 GHz.
        self.assert_figures(kernel, peak_gbytes_per_second=3350)
        self.assert_close(kernel.figures["peak_gflops"], 2 * 132 * 64 * 1.98, 0.02)
        self.assertEqual(kernel.top_stalls(), ["wait", "long_scoreboard", "math_pipe_throttle"])
        self.assertNotIn("bank_conflicts", kernel.figures)
        self.assertNotIn("operations", kernels["sigmakin_rambo"].figures)
        self.assertNotIn("sectors_per_request", kernels["sigmakin_random"].figures)

    def test_a_staged_kernel(self):
        kernel = summaries("ncu_gg_ttxgg.csv", GGTTGG, 2**18)["sigmakin_kernel"]
        self.assert_figures(kernel, shared_bytes=104928, bank_conflicts=34.0, fp64_pipe=41.7)
        self.assert_figures(kernel, fp64_instructions=153684, gflops=12034, intensity=1311)
        self.assertEqual(kernel.top_stalls()[0], "barrier")
        self.assertNotIn("selected", kernel.stalls)

    def test_a_batch_of_several_launches(self):
        kernel = summaries("ncu_gg_ttx.csv", GGTT, 2**27)["sigmakin_kernel"]
        # A launch has at most 2^26 of these events, and the recording is of 2^22.
        self.assert_figures(kernel, fp64_instructions=1241 / 16)

    def test_separators_and_messages_do_not_matter(self):
        text = recorded("ncu_gg_ttx.csv")
        dressed = "==WARNING== note\n" + text.replace('"131072"', '"131,072"')
        self.assertIn("131,072", dressed)
        self.assertEqual(ncu.parse(dressed), ncu.parse(text))

    def test_faulty_ncu_output(self):
        text = recorded("ncu_gg_ttx.csv")
        for faulty, pattern in (
            ("", "no kernel"),
            (text.replace('"254"', '"n/a"'), "launch__registers_per_thread for sigmakin_kernel"),
            (text.replace("gpu__time_duration", "other"), "gpu__time_duration"),
            ("\n".join(text.splitlines()[:3])[:-200], "no value"),
        ):
            self.assertRaisesRegex(ProfileError, pattern, ncu.parse, faulty)

    def test_rocprof(self):
        counters = rocprof.parse([recorded("rocprof_invented.csv")])
        self.assertEqual(list(counters), ["sigmakin_kernel", "sigmakin_tally"])
        facts = {**DOUBLE, **FACTS[GGTT], "block_events": 64}
        kernel, tally = (rocprof.summarise(*item, 65536, facts) for item in counters.items())
        self.assert_figures(kernel, microseconds=20, registers=264, fp64_instructions=1000)
        self.assert_figures(kernel, intensity=1600 / 136, gflops=1600 * 65536 / 20e3)
        self.assert_figures(tally, microseconds=5, vector_pipe=10)
        self.assertNotIn("gflops", tally.figures)

    def test_a_block_may_take_many_groups_of_events(self):
        counters = rocprof.parse([recorded("rocprof_invented.csv")])["sigmakin_kernel"]
        facts = {**DOUBLE, **FACTS[GGTT], "block_events": 2}
        kernel = rocprof.summarise("sigmakin_kernel", counters, 65536, facts)
        self.assert_figures(kernel, fp64_instructions=1000)

    def test_faulty_rocprof_output(self):
        text = recorded("rocprof_invented.csv")
        for faulty, pattern in (
            (text.replace("sigmakin_kernel", "other"), "recorded no sigmakin_kernel"),
            (text.replace("End_Timestamp", "other"), "no column 'End_Timestamp'"),
            (text.replace("60.000000", "many"), "not numeric"),
        ):
            self.assertRaisesRegex(ProfileError, pattern, rocprof.parse, [faulty])


class Commands(ProgramTest):
    def setUp(self):
        self.programs, self.results = self.folder(), self.folder() / "a b; $(c)"
        for name, body in STAND_INS.items():
            self.stand_in(name, body)

    def stand_in(self, name, body):
        (self.programs / name).write_text(PREAMBLE + body)
        (self.programs / name).chmod(0o755)

    def calls(self, name):
        calls = map(json.loads, (self.programs / "calls").read_text().splitlines())
        return [call[1:] for call in calls if call[0] == name and "--help" not in call]

    def tool(self, name, *arguments):
        if name in ("nsight", "sweep", "rocprof", "experiments"):
            arguments = ("--programs", self.programs, "-o", self.results, *arguments)
        nowhere = str(self.programs / "absent")
        env = {"PATH": str(self.programs), "CUDA_HOME": nowhere, "ROCM_PATH": nowhere}
        return run(sys.executable, f"tools/profile/{name}.py", *arguments, env=env)

    def succeed(self, name, *arguments):
        done = self.tool(name, *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def refuse(self, pattern, name, *arguments):
        done = self.tool(name, *arguments)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stderr, f"(?s)^{name}.py: .*{pattern}")

    def profile_both(self, *flags):
        return self.succeed("nsight", "--process", GGTT, "--process", GGTTGG, *flags)

    def test_nsight(self):
        output = self.profile_both("--no-plot")
        self.assertIn("g g > t t~: 4,194,304 events on NVIDIA H100", output)
        self.assertEqual(row(output, "explain's operations an event"), ["1,269", "151,038"])
        self.assertEqual(row(output, "FP64 instructions an event"), ["1,241", "153,684"])
        self.assertEqual(row(output, "Bank conflicts (%)"), ["-", "34.0"])
        self.assertEqual((self.results / "gg_ttxgg.cu").read_text(), "the source\n")
        command = self.calls("ncu")[0]
        self.assertEqual(command[command.index("--clock-control") + 1], "none")
        self.assertIn(f"{self.results},", command[command.index("--source-folders") + 1])

    def test_flags_reach_the_programs_that_take_them(self):
        flags = ["--seed", "7", "--maxrregcount=128", "--rmbhst", "--schedule", "fused"]
        self.succeed("nsight", "--no-plot", "--process", GGTT, "--grid", "8x64", *flags)
        self.assertEqual(self.calls("ncu")[0][-10:], [*flags, "-p", "8", "64", "1"])
        explain = self.calls("sigmakin")[0]
        self.assertEqual(explain[5:], ["--maxrregcount=128", "--schedule", "fused", "--json"])

    def test_what_is_missing_is_named(self):
        self.refuse("cannot find 'other'", "nsight", "--ncu", "other")
        (self.programs / "sigmakin").unlink()
        self.refuse("no .*sigmakin: run make", "nsight", "--no-plot")
        (self.programs / "ncu").unlink()
        (self.programs / "rocprofv3").unlink()
        self.refuse("install Nsight Compute.*--ncu", "nsight")
        self.refuse("install Nsight Compute", "sweep", "--counters", "--vary", "seed", "1")
        self.refuse("install ROCm's rocprofiler-sdk.*--rocprof", "rocprof")

    def test_ncu_failures_say_what_to_do(self):
        for message, advice in (
            ("ERR_NVGPUCTRPERM - The user does not have", "root.*RestrictProfilingToAdminUsers=0"),
            ("Failed to lock GPU clock frequencies!", "give --clock-control none"),
            ("Profiling failed because a driver resource was unavailable.", "dcgmi"),
            ("Something new", "ncu failed:\n==ERROR== Something new"),
        ):
            self.stand_in("ncu", f"print('==ERROR== {message}')\nsys.exit(1)")
            self.refuse(advice, "nsight", "--no-plot", "--process", GGTT)

    def test_check_explains_a_missing_gpu(self):
        self.stand_in("check.exe", "sys.exit('check.exe: no GPU')")
        self.refuse("no GPU", "nsight", "--no-plot", "--process", GGTT)
        self.assertEqual(self.calls("ncu"), [])

    def test_rocprof(self):
        output = self.succeed("rocprof", "--no-plot", "--process", GGTT, "--peaks", 24000, 1600)
        self.assertEqual(row(output, "Peak GFLOP/s"), ["24,000", "-"])
        self.assertEqual(row(output, "FLOP a DRAM byte"), ["11.76", "-"])
        self.assertEqual(row(output, "Stall 1 (%)"), ["memory_unit", "4", "-"])
        self.assertEqual(self.calls("check.exe")[0][:2], ["--backend", "hip"])
        self.stand_in("rocprofv3", "sys.exit('no agent')")
        self.refuse("no agent.*/dev/kfd", "rocprof", "--no-plot", "--process", GGTT)

    def test_diff(self):
        self.profile_both("--no-plot")
        files = [self.results / name for name in ("gg_ttx.json", "gg_ttxgg.json")]
        output = self.succeed("diff", *files).split("\n\nsigmakin_kernel")[1].split("\n\n")[0]
        self.assertEqual(row(output, "Registers a thread"), ["254", "168", "-33.9%"])
        self.assertEqual(row(output, "Occupancy limit (%)")[2:], ["+6.2", "points"])
        self.assertEqual(row(output, "Shared bytes a block"), ["0", "104,928", "from", "0"])
        self.assertEqual(row(output, "Bank conflicts (%)"), ["-", "34.0"])
        self.assertEqual(row(output, "Stall barrier (%)")[0], "0.0")
        self.refuse("gg_ttx.cu is not a profile", "diff", files[0], self.results / "gg_ttx.cu")
        self.refuse("No such file", "diff", files[0], self.results / "absent")

    def swept(self, name):
        with (self.results / f"{name}.csv").open() as file:
            return list(csv.DictReader(file))

    def test_sweep_with_counters(self):
        self.succeed("sweep", "--no-plot", "--counters", "--vary", "maxrregcount", 64, 128)
        rows = self.swept("maxrregcount")
        found = [
            (r["maxrregcount"], float(r["events_per_second"]), round(float(r["fp64_pipe"])))
            for r in rows
        ]
        self.assertEqual(found, [("64", 64e6, 62), ("128", 128e6, 62)])
        order = [call[call.index("--maxrregcount") + 1] for call in self.calls("check.exe")]
        self.assertEqual(order[:6], ["64", "128"] * 3)

    def test_a_sweep_of_a_flag_without_a_value(self):
        self.succeed("sweep", "--no-plot", "--repeats", 1, "--vary", "graph", "default", "on")
        for program in ("check.exe", "sigmakin"):
            given = ["--graph" in call for call in self.calls(program)]
            self.assertEqual(given[-2:], [False, True])

    def test_experiments(self):
        self.succeed("experiments", "--switch", "maxrregcount", "split", "--process", GGTT)
        caps, split = (self.results / f"{name}.md" for name in ("maxrregcount", "split"))
        self.assertIn(f"| `{GGTT}` | 1.00e9 | 0.064 | 0.096 | 0.13 | 0.17 |", caps.read_text())
        self.assertIn("spill bytes | 254, 80 |", caps.read_text())
        self.assertIn(f"| `{GGTT}` | 1.00e9 | 1.00 | refused |", split.read_text())
        self.assertEqual(len(self.calls("check.exe")), 6)  # the default runs once

    def test_sweeps_of_the_real_programs(self):
        self.programs = Path(SIGMAKIN).parent
        flags = ("--backend", "ref", "--process", EEMUMU, "--repeats", 1, "--iterations", 1)
        self.succeed("sweep", "--no-plot", *flags, "--vary", "grid", "1x8", "3x16")
        self.assertEqual([r["events"] for r in self.swept("grid")], ["8", "48"])
        flags = ("--no-plot", *flags, "--grid", "1x8")
        self.succeed("sweep", *flags, "--vary", "process", EEMUMU, GGTT)
        first, second = (int(r["operations"]) for r in self.swept("process"))
        self.assertLess(first, second)
        self.refuse("'8' is not a grid", "sweep", *flags, "--vary", "grid", "8")
        self.refuse("check.exe: .*colour", "sweep", *flags, "--vary", "colour", "red")

    def assert_picture(self, path, *texts):
        """An SVG file of matplotlib's has each text in a comment."""
        for text in texts:
            self.assertIn(text, path.read_text().replace("&gt;", ">"))

    @needs_matplotlib
    def test_rooflines(self):
        self.profile_both()
        for name in ("gg_ttx", "gg_ttxgg", "roofline"):
            self.assertEqual((self.results / f"{name}.png").read_bytes()[:4], b"\x89PNG")
        files = [self.results / name for name in ("gg_ttx.json", "gg_ttxgg.json")]
        picture = self.results / "picture.svg"
        self.succeed("plots", files[0], "-o", picture)
        self.assert_picture(
            picture, "sigmakin_rambo: ", "sigmakin_kernel: 17.7 TFLOP/s", "3.35 TB/s"
        )
        self.succeed("diff", *files, "--plot", picture)
        self.assert_picture(picture, "before: 17.7 TFLOP/s", "after: 12.0 TFLOP/s")
        self.refuse("cannot write", "plots", files[0], "-o", self.results / "picture.what")
        self.succeed("rocprof", "--process", GGTT)
        self.succeed("plots", files[0], "-o", picture)
        self.assertNotIn("peak:", picture.read_text())

    @needs_matplotlib
    def test_the_plot_of_a_sweep(self):
        self.succeed("sweep", "--repeats", 1, "--vary", "schedule", "fused", "staged", "--seed", 3)
        picture = self.results / "picture.svg"
        self.succeed("plots", self.results / "schedule.csv", "-o", picture)
        self.assert_picture(picture, f"{GGTT} on Card", "--seed 3".replace("--", "- -"), "staged")
        self.assert_picture(picture, "Spill bytes a thread")
        self.refuse("not a CSV file that", "plots", RECORDED / "ncu_gg_ttx.csv", "-o", picture)


if __name__ == "__main__":
    unittest.main()
