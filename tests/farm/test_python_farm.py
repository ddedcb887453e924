"""Reweight cards, packs and merging from Python."""

import ctypes.util
import gzip
import tarfile
import unittest

from package import sigmakin
from programs import EEMUMU, SIGMAKIN, ProgramTest


class Farm(ProgramTest):
    @unittest.skipUnless(ctypes.util.find_library("archive"), "libarchive is not installed")
    def test_from_a_pack_to_a_reweighted_sample(self):
        place = self.folder()
        settings = {"sqrts": 90, "backend": "ref", "parameters": {"WZ": 2.5}, "events": 100}
        packed = sigmakin.pack(EEMUMU, output=place / "p.tar", program=SIGMAKIN, **settings)
        with tarfile.open(place / "p.tar") as opened:
            opened.extractall(place)
        for seed in 1, 2:
            self.output(place / "run.sh", 10, seed, cwd=place)
            (place / "events.lhe.gz").rename(place / f"{seed}.gz")
        merged = sigmakin.merge([place / "1.gz", place / "2.gz"], output=place / "all.gz")
        self.assertEqual((merged.events, merged.event_norm), (20, "average"))
        self.assert_close(merged.sigma_pb, packed.sigma_pb, 0.01)
        self.assertIn(b" 2.5 # WZ", gzip.decompress((place / "all.gz").read_bytes()))

        (place / "card").write_text("launch --rwgt_name=same\nlaunch\nset wz 3\n")
        files = {"reweight_card": place / "card", "output": place / "new.lhe"}
        same, wide = sigmakin.reweight(place / "all.gz", backend="ref", **files).weights
        self.assertEqual((same.id, same.ratio, wide.id), ("same", 1, "rwgt_1"))
        self.assertEqual(wide.card, "set param_card decay 23 3 # orig: 2.5\n")
        self.assertLess(wide.ratio, 0.9)


if __name__ == "__main__":
    unittest.main()
