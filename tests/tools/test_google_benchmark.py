"""The program behind `make bench`: its list, its JSON file and its failures, but not its times."""

import json
import os
import unittest

from programs import NO_GPU, SIGMAKIN, ProgramTest, run

BENCH = os.path.abspath(os.environ.get("SIGMAKIN_BENCH", "build/bin/sigmakin-bench"))
STEPS = ("plan_cold", "plan_cached", "compile", "random", "rambo", "kernel", "evaluate")
NAMES = ("epem_mupmum", "gg_ttx", "gg_ttxg", "gg_ttxgg", "gg_ttxggg")


class Benchmarks(ProgramTest):
    def bench(self, pattern, **env):
        flags = (f"--benchmark_filter={pattern}", "--benchmark_min_time=0.001")
        return run(BENCH, *flags, "--benchmark_format=json", env={**NO_GPU, **env})

    def test_every_step_of_every_process_is_listed(self):
        listed = self.output(BENCH, "--benchmark_list_tests", env=NO_GPU).split()
        expected = [f"{step}/cpu/{name}/real_time" for step in STEPS for name in NAMES]
        self.assertEqual([name for name in listed if "/hip/" not in name], expected)

    def test_the_json_report(self):
        scratch = self.folder()
        done = self.bench("cpu/epem", TMPDIR=str(scratch))
        self.assertEqual(done.returncode, 0, done.stderr)
        report = json.loads(done.stdout)
        self.assertRegex(report["context"]["cuda"], "GPU")
        entries = {entry["name"].split("/")[0]: entry for entry in report["benchmarks"]}
        self.assertEqual(tuple(entries), STEPS)
        kernel = entries["kernel"]
        self.assert_close(kernel["items_per_second"] * kernel["real_time"] / 1e3, 65536, 1e-6)
        facts = json.loads(
            self.output(SIGMAKIN, "explain", "--json", "--process", "e+ e- > mu+ mu-")
        )
        self.assertEqual(kernel["operations"], facts["operations"])
        self.assertEqual(list(scratch.iterdir()), [])

    def test_cold_steps_leave_the_users_cache_alone(self):
        cache = self.folder()
        done = self.bench("(plan_cold|compile)/cpu/epem", XDG_CACHE_HOME=str(cache))
        self.assertEqual(done.returncode, 0, done.stderr)
        kinds = [path.name.rpartition("-")[2] for path in cache.glob("sigmakin/*-*")]
        self.assertEqual(kinds, ["strategy"])  # the plan that is compiled

    def test_failures_give_a_message_and_status_1(self):
        done = self.bench("(compile|kernel)/cpu/epem", SIGMAKIN_CC="absent-compiler")
        self.assertEqual(done.returncode, 1)
        messages = [entry["error_message"] for entry in json.loads(done.stdout)["benchmarks"]]
        self.assertEqual(["absent-compiler" in message for message in messages], [True, True])
        done = self.bench("cpu/epem", XDG_CACHE_HOME="/dev/null")
        self.assertEqual(done.returncode, 1)
        self.assertEqual(done.stdout.count("cannot use the kernel cache"), len(STEPS) - 1)
        self.assertEqual(self.bench("no such benchmark").returncode, 1)
        self.assertEqual(run(BENCH, "--what").returncode, 1)


if __name__ == "__main__":
    unittest.main()
