"""sigmakin's command line, explain and emit, and what both programs link."""

import json
import re
import subprocess
import unittest

from programs import CHECK, GGTT, NO_GPU, PROCESSES, SIGMAKIN, ProgramTest, run


class Commands(ProgramTest):
    def explain(self, process, *flags):
        return json.loads(self.output(SIGMAKIN, "explain", "--json", "--process", process, *flags))

    def test_help_and_version(self):
        overview = self.output(SIGMAKIN, "--help")
        for command in ("eval", "explain", "emit"):
            self.assertIn(f"\n  {command} ", overview)
            self.assertIn("--spacelike-widths", self.output(SIGMAKIN, command, "--help"))
        self.assertEqual(self.output(SIGMAKIN, "--version"), self.output(CHECK, "--version"))

    def test_help_shows_the_commands_own_choices_and_defaults(self):
        def entry(command, flag):
            usage = " ".join(self.output(SIGMAKIN, command, "--help").split())
            (text,) = re.findall(rf" {flag} [A-Z] (.*?\))", usage)
            return text

        for command, default in (("eval", "kept"), ("xsec", "auto"), ("generate", "auto")):
            self.assertIn(f"(default: {default})", entry(command, "--spacelike-widths"))
            self.assertEqual("double-double" in entry(command, "--precision"), command != "eval")
        self.assertIn("banner", entry("reweight", "--spacelike-widths"))
        self.assertIn("(default: 1e-3)", entry("xsec", "--accuracy"))
        self.assertNotIn("1e-3", entry("generate", "--accuracy"))

    def test_faulty_command_lines(self):
        cases = (
            ([], "no command"),
            (["evaluate"], "unknown command 'evaluate'"),
            (["explain"], "needs a process"),
            (["explain", "--process"], "--process needs a value"),
            (["explain", "--process", "g", "g"], "unexpected argument 'g'.* quotes"),
            (["eval", "--process", GGTT], "needs a file"),
            (["xsec", "--process", GGTT, "--cut", "ptj=1", "etaj=2"], "its own --cut"),
            (["xsec", "--cut", "ptj=1", "--process", "g", "g"], "quotes"),
            (["xsec", "--process", GGTT, "--process", GGTT, "--sqrts", "500"], "counted twice"),
            (["generate", "--process", GGTT, "-o", "a"], "needs a number of events"),
            (["generate", "--process", GGTT, "--events", "1e3"], "needs a file to write"),
            (["generate", "--process", GGTT, "--events", "1.5", "-o", "a"], "--events must be"),
            (
                ["xsec", "--process", GGTT, "--accuracy", "2"],
                "--accuracy must be .* between 0 and 1",
            ),
            (["reweight", "in", "--card", "a", "b"], "its own --card"),
            (["eval", "--process", GGTT, "a", "b"], "unexpected argument 'b'"),
            (["emit", "--process", GGTT, "--json"], "unknown flag '--json'"),
            (["emit", "--process", GGTT, "--backend", "ref"], "ref"),
            (["emit", "--process", GGTT, "--arch", "hopper"], "hopper"),
            (["explain", "--process", GGTT, "--arch", "gfx9999"], "'gfx9999' for the hip back end"),
            (["emit", "--process", GGTT, "--maxrregcount", "many"], "many"),
            (["explain", "--process", GGTT, "--backend", "cpu", "--arch", "sm_90"], "arch"),
            (["explain", "--process", "u u~ > e+ mu-"], "diagram|forbidden|conserve"),
        )
        for arguments, pattern in cases:
            with self.subTest(arguments):
                done = run(SIGMAKIN, *arguments)
                self.assert_fails(done, pattern)
                self.assertEqual(done.stdout, "")

    def test_explain_five_processes(self):
        plans = [self.explain(process) for process in PROCESSES]
        self.assertEqual(tuple(plan["process"] for plan in plans), PROCESSES)
        self.assertEqual([plan["helicities"] for plan in plans], [16, 16, 32, 64, 128])
        self.assertEqual({(p["backend"], p["precision"]) for p in plans}, {("cpu", "double")})
        operations = [plan["operations"] for plan in plans]
        self.assertEqual(operations, sorted(set(operations)))
        self.assertEqual((plans[0]["schedule"], plans[-1]["schedule"]), ("fused", "staged"))
        self.assertGreater(plans[-1]["workspace_bytes"], 0)
        self.assertNotIn("registers", plans[0])

    def test_explain_follows_the_flags_in_text_and_json(self):
        flags = ("--precision", "float", "--schedule", "staged", "--spacelike-widths", "zero")
        plan = self.explain(GGTT, *flags)
        chosen = (plan["precision"], plan["schedule"], plan["spacelike_widths"])
        self.assertEqual(chosen, ("float", "staged", "zero"))
        text = self.output(SIGMAKIN, "explain", "--process", GGTT, *flags)
        lines = dict(line.split(maxsplit=1) for line in text.splitlines())
        self.assertEqual(lines, {key: str(value) for key, value in plan.items()})

    def test_emit_prints_c_that_stands_alone(self):
        sources = {
            self.output(SIGMAKIN, "emit", "--process", GGTT, *flags)
            for flags in ([], ["--precision", "float"], ["--schedule", "staged"])
        }
        self.assertEqual(len(sources), 3)
        for source in sources:
            self.assertIn("sigmakin_kernel(", source)
            subprocess.run(["cc", "-fsyntax-only", "-xc", "-"], input=source.encode(), check=True)

    def test_emit_prints_cuda_without_a_gpu(self):
        for flags in (["--backend", "cuda"], ["--arch", "sm_80"]):
            source = self.output(SIGMAKIN, "emit", "--process", GGTT, *flags, env=NO_GPU)
            self.assertIn("__global__", source)

    def test_emit_prints_hip_without_a_gpu(self):
        for flags, warp in (
            (["--backend", "hip"], 64),
            (["--arch", "gfx1030"], 32),
            (["--wavefront", 32], 32),
        ):
            source = self.output(SIGMAKIN, "emit", "--process", GGTT, *flags, env=NO_GPU)
            self.assertIn("__AMDGCN__", source)
            self.assertIn(f"#define WARP {warp}\n", source)

    def test_full_disk(self):
        for command in ("explain", "emit"):
            with open("/dev/full", "wb") as full:
                done = run(SIGMAKIN, command, "--process", GGTT, stdout=full)
            self.assert_fails(done, "cannot write to standard output: No space")

    def test_no_program_links_a_cxx_runtime(self):
        for program in (CHECK, SIGMAKIN):
            dynamic_section = self.output("readelf", "--dynamic", program)
            self.assertIn("libc.so", dynamic_section)
            self.assertNotRegex(dynamic_section, r"libstdc\+\+|libc\+\+|libcuda|libnvrtc|hip")


if __name__ == "__main__":
    unittest.main()
