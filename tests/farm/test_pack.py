"""`sigmakin pack`, and its archive on a node that has nothing."""

import ctypes.util
import gzip
import json
import os
import re
import shutil
import tarfile
import unittest
from pathlib import Path

import portal_model
import toy_pdf
from programs import SIGMAKIN, ProgramTest, run, skip_all
from reweighted import weights

if not ctypes.util.find_library("archive"):
    skip_all("libarchive is not installed")


class Packing(ProgramTest):
    def setUp(self):
        self.place = self.folder()
        self.inputs, self.node = self.place / "in puts", self.place / "a node's $x:y"
        self.inputs.mkdir()

    def pack(self, *flags, env=None):
        """Unpacks the archive on the node, and removes all that it was made from."""
        archive = self.place / "pack.tar.gz"
        flags = ("pack", *flags, "--events", 1000, "-o", archive, "--json")
        report = json.loads(self.output(SIGMAKIN, *flags, env=env))
        shutil.rmtree(self.inputs)
        with tarfile.open(archive) as opened:
            self.assertTrue(all(entry.isfile() or entry.isdir() for entry in opened))
            opened.extractall(self.node)
        return report

    def attempt(self, *arguments, **variables):
        work = self.place / "work"
        work.mkdir(exist_ok=True)
        settings = [f"{name}={value}" for name, value in {"PATH": "/none", **variables}.items()]
        return run("env", "-i", *settings, self.node / "run.sh", *arguments, cwd=work)

    def events(self, *arguments, **variables):
        done = self.attempt(*arguments, **variables)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return gzip.decompress((self.place / "work/events.lhe.gz").read_bytes()).decode()

    def test_kernels_and_densities(self):
        toy_pdf.write(self.inputs)
        flags = ("--process", "u u~ > e+ e- / z", "--sqrts", 1000, "--cut", "mmll=50")
        flags += ("--pdf", toy_pdf.LHAPDF_ID, "--scale", 90)
        report = self.pack(*flags, env={"LHAPDF_DATA_PATH": str(self.inputs)})
        before = sorted(self.node.rglob("*"))
        first = self.events(40, 1)
        self.assertEqual(first.count("<event>"), 40)
        self.assertEqual(self.events(40, 1, 1, OMP_NUM_THREADS=2), first)
        for name in report["instruction_sets"].split():
            self.assertEqual(self.events(5, 1, SIGMAKIN_ARCH=name).count("<event>"), 5)
        self.assertEqual(sorted(self.node.rglob("*")), before)

        (self.place / "1.lhe").write_text(first)
        (self.place / "2.lhe").write_text(self.events(60, 2))
        paths = [self.place / f"{name}.lhe" for name in (1, 2, "all")]
        merged = json.loads(self.output(SIGMAKIN, "merge", *paths[:2], "-o", paths[2], "--json"))
        self.assertAlmostEqual(merged["sigma_pb"], report["sigma_pb"], delta=2 * report["error_pb"])
        self.assertGreater(merged["error_pb"], 0.9 * report["error_pb"])
        lines = re.findall(r"\n +11 +1 .*", paths[2].read_text())
        self.assertEqual(len(set(lines)), 100)

    def test_a_merged_job(self):
        """Its second stage comes from the grids, and its large jobs need no further kernel."""
        job = self.inputs / "job.mg5"
        job.write_text("generate u u~ > z\nadd process u u~ > z g\nlaunch\nset xqcut 20\n")
        flags = (job, "--pdf", toy_pdf.write(self.inputs), "--systematics", "off")
        direct = json.loads(
            self.output(SIGMAKIN, "run", *flags, "--json", "-o", self.inputs / "events.lhe")
        )
        self.pack(*flags)
        text = self.events(20000, 1)
        self.assertEqual(text.count("<scales "), 20000)
        self.assert_close(float(re.search(r"sigma_pb = (\S+)", text)[1]), direct["sigma_pb"], 0.02)

    def test_the_guide(self):
        (commands,) = re.findall(r"(?ms)^```sh\n(.*?)^```", Path("docs/guide/farms.md").read_text())
        path = os.path.dirname(SIGMAKIN) + os.pathsep + os.environ["PATH"]
        self.output("sh", "-ec", commands, cwd=self.place, env={"PATH": path})
        merged = gzip.decompress((self.place / "ww.lhe.gz").read_bytes())
        self.assertEqual(merged.count(b"<event>"), 1000)

    def test_model_and_cards(self):
        model = portal_model.write(self.inputs)
        for name, value in ("old.dat", 4e-6), ("new.dat", 8e-6):
            self.output(SIGMAKIN, "model", model, "--set", f"cLL={value}", "-o", self.inputs / name)
        commands = "launch --rwgt_name=a\nnew.dat\nchange model ./portal\n"
        (self.inputs / "cards").write_text(commands + "launch\nset cLL scan:[2e-6, 12e-6]\n")
        flags = ("--process", "e+ e- > mu+ mu-", "--sqrts", 1000, "--backend", "ref")
        flags += ("--model", model, "--card", self.inputs / "old.dat")
        self.pack(*flags, "--reweight-card", self.inputs / "cards")
        text = self.events(3, 1)
        own = float(re.search(r"unit_weight_pb = (\S+)", text)[1])
        for name, ratio in ("a", 4), ("rwgt_1", 0.25), ("rwgt_2", 9):
            self.assert_close(weights(text, name)[0], ratio * own, 1e-10)

        self.assertRegex(self.attempt(3).stderr, "Usage: run.sh EVENTS SEED")
        self.assertRegex(self.attempt("many", 1).stderr, "events.*many")
        card = self.node / "sigmakin/param_card_1.dat"
        card.write_text(card.read_text().replace("4e-06", "5e-06"))
        self.assertRegex(self.attempt(3, 1).stderr, "made with 'cLL = 4e-06', not 'cLL = 5e-06'")
        (grids,) = self.node.glob("sigmakin/grids-*")
        grids.write_bytes(grids.read_bytes()[:-9])
        self.assertRegex(self.attempt(3, 1).stderr, "damaged")
        (self.node / "sigmakin/VERSION").write_text("sigmakin pack 2\n")
        self.assertRegex(self.attempt(3, 1).stderr, "from another pack")

    def test_a_failure_leaves_no_archive(self):
        flags = ("--process", "e+ e- > mu+ mu-", "--sqrts", 100, "--backend", "ref")
        flags += ("--cut", "etal=1e-9", "--cut", "ptl=60", "-o", self.inputs / "pack.tar.gz")
        self.assertEqual(run(SIGMAKIN, "pack", *flags).returncode, 1)
        self.assertEqual(list(self.inputs.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
