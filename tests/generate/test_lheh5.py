"""LHEH5 files hold the events of the Les Houches file."""

import importlib.util
import os
import resource
import signal
import unittest
from xml.etree import ElementTree

import toy_pdf
from programs import EEMUMU, SIGMAKIN, ProgramTest, run, skip_all

SIMPLE = ("generate", "--process", EEMUMU, "--sqrts", 100, "--events", 3000)


class Lheh5(ProgramTest):
    def test_the_tables_have_the_events_of_the_text(self):
        import h5py
        from numpy.testing import assert_allclose

        folder = self.folder()
        flags = (
            "--process",
            "u u~ > e+ e- @7; u u~ > a a @3; u u~ > e+ e- g @7",
            "--beams",
            "4000,3000",
        )
        flags += (
            "--pdf",
            toy_pdf.write(folder),
            "--scale",
            "ht/2",
            "--systematics",
            "on",
            "--events",
            900,
        )
        flags += ("--cut", "ptj=20", "--cut", "pta=10", "--cut", "mmll=40")
        for name, threads in ("a.lhe", "2"), ("a.h5", "1"), ("b.HDF5", "3"):
            done = run(
                SIGMAKIN, "generate", *flags, "-o", folder / name, env={"OMP_NUM_THREADS": threads}
            )
            self.assertEqual(done.returncode, 0, done.stderr)
        self.assertTrue((folder / "a.h5").read_bytes() == (folder / "b.HDF5").read_bytes())
        self.assertEqual(sorted(os.listdir(folder)), ["a.h5", "a.lhe", "b.HDF5", "toy"])
        root, file = ElementTree.parse(folder / "a.lhe").getroot(), h5py.File(folder / "a.h5")
        self.addCleanup(file.close)

        def rows(element):
            return [[*map(float, line.split())] for line in element.text.strip().splitlines()]

        beams, *processes = rows(root.find("init"))
        assert_allclose(file["init"], beams)
        expected = [[k + 1, 6, -1, *line[:3]] for k, line in enumerate(processes)]
        assert_allclose(file["procInfo"], expected, 1e-9)
        self.assertEqual(list(file["version"]), [2, 0, 1])
        self.assertIn("<MGRunCard>", file["xml/header"].asstr()[()])
        events, particles = file["events"][:], file["particles"][:].reshape(900, 6, 13)
        self.assertEqual({*events[:, 0]}, {1, 2})
        for k, event in enumerate(root.iter("event")):
            (count, number, weight, scale, *couplings), *lines = rows(event)
            further = {one.get("id"): float(one.text) for one in event.iter("wgt")}
            fixed = [{7: 1, 3: 2}[number], count, 6 * k, 1, scale, scale, scale, *couplings, weight]
            assert_allclose(events[k], [*fixed, *further.values()], 1e-7)
            assert_allclose(particles[k], lines + [[0] * 13] * (6 - len(lines)), 1e-11, 1e-12)
        self.assertEqual(list(file["events"].attrs["properties"][9:]), ["NOMINAL", *further])

    def test_what_the_format_cannot_hold_is_refused(self):
        folder = self.folder()
        os.mkfifo(folder / "pipe.h5")
        self.assert_fails(run(SIGMAKIN, *SIMPLE, "-o", folder / "pipe.h5"), "needs a file")
        output = ("-o", folder / "a.h5")
        self.assert_fails(run(SIGMAKIN, *SIMPLE, "--event-norm", "sum", *output), "must be .lhe")
        self.assert_fails(run(SIGMAKIN, "model", "sm", *output), "only new events")
        self.assertEqual(os.listdir(folder), ["pipe.h5"])

    def test_a_full_disk_keeps_the_old_file_and_the_events(self):
        def limit():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1100000, 1100000))

        output = self.folder() / "a.h5"
        self.output(SIGMAKIN, *SIMPLE, "-o", output)
        whole = output.read_bytes()
        done = run(SIGMAKIN, *SIMPLE, "-o", output, preexec_fn=limit)
        self.assert_fails(done, "cannot write .*a.h5: File too large; 3000 events are kept")
        self.assertEqual(sorted(os.listdir(output.parent)), ["a.h5", "a.h5.checkpoint"])
        self.assertTrue(output.read_bytes() == whole)
        self.assertIn("3000", self.output(SIGMAKIN, *SIMPLE, "-o", output))
        self.assertTrue(output.read_bytes() == whole)


if __name__ == "__main__":
    if not importlib.util.find_spec("h5py"):
        skip_all("h5py is not installed")
    if "needs libhdf5" in run(SIGMAKIN, *SIMPLE, "-o", "/absent/a.h5").stderr:
        skip_all("sigmakin was built without libhdf5")
    unittest.main()
