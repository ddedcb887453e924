"""sigmakin run and sigmakin.run, and the commands of docs/guide/madgraph.md."""

import gzip
import json
import math
import os
import re
import statistics
import sys
import unittest
from pathlib import Path

import toy_pdf
from library import LIBRARY, sanitized
from programs import SIGMAKIN, ProgramTest, run
from reweighted import weights

GUIDE = Path("docs/guide/madgraph.md").read_text()
MUONS = "generate e+ e- > mu+ mu- / z\nlaunch\nset no_parton_cut\nset nevents 50\n"
NO_SETS = {"LHAPDF_DATA_PATH": "", "LHAPATH": ""}


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)


class Run(ProgramTest):
    def job(self, text):
        path = self.folder() / "job.mg5"
        path.write_text(text)
        return path

    def test_a_scan_writes_each_point(self):
        job = self.job(MUONS + "set ebeam1 50\nset ebeam2 scan:[50, 200]\n")
        points = json.loads(self.output(SIGMAKIN, "run", job, "--json", cwd=job.parent))
        self.assertEqual([point["scan"] for point in points], [{"ebeam2": 50}, {"ebeam2": 200}])
        for point, s in zip(points, (1e4, 4e4), strict=True):
            sigma = 4 * math.pi / 132.507**2 / (3 * s) * 3.893794e8
            self.assertAlmostEqual(point["sigma_pb"], sigma, delta=4 * point["error_pb"])
            text = gzip.decompress((job.parent / point["output"]).read_bytes()).decode()
            self.assertEqual(text.count("<event>"), 50)

    def test_generate_gives_the_same_file_and_keys(self):
        job = self.job(MUONS + "set mmll 20\n")
        ours, theirs = job.with_name("run.lhe"), job.with_name("generate.lhe")
        common = ("--events", 20, "--seed", 5, "--json", "-o")
        facts = json.loads(self.output(SIGMAKIN, "run", job, *common, ours))
        flags = [f"--{option}".removesuffix("=on") for option in facts["options"]]
        flags += ["--process", "e+ e- > mu+ mu- / z"]
        generated = json.loads(self.output(SIGMAKIN, "generate", *flags, *common, theirs))
        self.assertEqual(set(facts), {*generated, "options", "scan"})
        self.assertEqual(ours.read_text(), theirs.read_text())
        self.assertRegex(ours.read_text(), r"(?m)^\s*20(\.0)?\s*= mmll$")

    def test_a_check_plans_without_densities(self):
        job = self.job("generate p p > t t~ j\noutput tops\n")
        done = run(SIGMAKIN, "run", job, "--check", "--json", env=NO_SETS, cwd=job.parent)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(json.loads(done.stdout)["output"], "tops.lhe.gz")
        self.assertEqual(list(job.parent.iterdir()), [job])
        self.assert_fails(run(SIGMAKIN, "run", job, env=NO_SETS), "lhapdf install")
        divergent = run(SIGMAKIN, "run", job, "--check", "--cut", "ptj=0", env=NO_SETS)
        self.assertEqual(divergent.returncode, 1)
        self.assertIn("diverge", divergent.stderr)

    def test_lepton_jobs_agree_with_madevent(self):
        tool = (sys.executable, "tools/events/reference_jobs.py", "--events", 1000)
        programs = ("--programs", os.path.dirname(SIGMAKIN))
        printed = self.output(*tool, *programs, "eeww_pol_lr", "eeww_pol_rl", "isr_zh")
        self.assertEqual(len(printed.splitlines()), 4)

    def test_a_process_that_the_cuts_exclude_is_left_out(self):
        job = self.job(
            "generate e+ e- > z h, z > u u~ @1\nadd process e+ e- > u u~ h @2\nlaunch\n"
            "set ickkw 0\nset xqcut 0\nset cut_decays T\nset mmjj 200\nset nevents 20\n"
        )
        facts = json.loads(run(SIGMAKIN, "run", job, "--json", cwd=job.parent).stdout)
        self.assertEqual([process["events"] for process in facts["processes"]], [0, 20])
        self.assertIn("is left out", "".join(facts["warnings"]))

    def test_a_scan_goes_on_past_a_threshold(self):
        job = self.job("generate e+ e- > z h\nlaunch\nset ebeam 120\nset mh scan:[125,160,130]\n")
        done = run(SIGMAKIN, "run", job, "--events", 10, "--json", cwd=job.parent)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "run 2: .*below threshold")
        self.assertEqual([point.get("events") for point in json.loads(done.stdout)], [10, None, 10])

    def test_a_reweight_card_is_checked_and_keeps_the_polarisation(self):
        polarised = "set ebeam 60\nset polbeam1 100\nset polbeam2 -100\nset nevents 2000\n"
        job = self.job(f"generate e+ e- > mu+ mu-\nlaunch\n{polarised}points.dat\n")
        card = job.with_name("points.dat")
        card.write_text("launch\nset nosuch 3\n")
        self.assert_fails(run(SIGMAKIN, "run", job, "--check"), "nosuch")
        card.write_text("change helicity False\nlaunch\nset mz 88\n")
        events = job.with_name("events.lhe")
        self.output(SIGMAKIN, "run", job, "-o", events)
        direct = self.output(SIGMAKIN, "run", job, "--set", "MZ=88", "--json", cwd=job.parent)
        mean = statistics.mean(weights(events.read_text(), "rwgt_1"))
        self.assert_close(mean, json.loads(direct)["sigma_pb"], 0.01)

    def test_a_subprocess_that_cancels_is_left_out(self):
        """The u and c exchanges of u d > w+ s s cancel, so only d d and d s contribute."""
        sigmas = []
        for final in "q q", "d q":
            job = self.job(
                f"import model sm-ckm\ndefine q = d s\ngenerate u d > w+ {final} / h t QCD=0\n"
                "launch\nset lpp 0\nset ebeam 250\nset use_syst F\nset nevents 200\n"
            )
            done = self.output(SIGMAKIN, "run", job, "--json", "--backend", "ref", cwd=job.parent)
            sigmas.append(json.loads(done)["sigma_pb"])
        self.assert_close(*sigmas, 0.1)

    def test_the_guide(self):
        folder = self.folder()
        path = os.path.dirname(SIGMAKIN) + os.pathsep + os.environ["PATH"]
        env = {**NO_SETS, "PATH": path, "SET": str(toy_pdf.write(folder))}
        commands = [block for block in blocks("sh") if "curl" not in block]
        done = run("sh", "-ec", "".join(commands), cwd=folder, env=env)
        self.assertEqual(done.returncode, 0, done.stderr)
        for name in re.findall(r"`(\w+\.lhe\.gz)`", GUIDE):
            self.assertTrue((folder / name).exists(), name)
        (refused,) = blocks("console")
        command, _, shown = refused.removeprefix("$ ").partition("\n")
        self.assertEqual(run("sh", "-c", command, cwd=folder, env=env).stderr, shown)
        if sanitized():
            self.skipTest("Python cannot load a library that is built with AddressSanitizer")
        env = {"PYTHONPATH": os.path.abspath("bindings/python"), "SIGMAKIN_LIBRARY": str(LIBRARY)}
        printed = self.output(sys.executable, "-c", *blocks("python"), cwd=folder, env=env)
        points = [[float(word) for word in line.split()] for line in printed.splitlines()]
        self.assertEqual([mass for mass, _ in points], [120, 125, 130])
        self.assert_close(points[1][1], 0.240, 0.05)


if __name__ == "__main__":
    unittest.main()
