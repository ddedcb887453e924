"""CUDA exports compile without a warning and link together, which needs no GPU."""

import ctypes
import os
import unittest

from exported import NVCC, Exported, Refused, export, link_cuda, table
from programs import GGTT, NO_GPU, ProgramTest, skip_all


class Compile(ProgramTest):
    def test_without_a_gpu_they_say_so(self):
        folder = self.folder()
        cases = {
            "fused": ("--schedule", "fused"),
            "staged": ("--schedule", "staged"),
            "capped": ("--precision", "float", "--maxrregcount", 64),
        }
        for name, flags in cases.items():
            export(folder, name, GGTT, "--backend", "cuda", *flags)
        link_cuda(folder, list(cases))
        os.environ.update(NO_GPU)
        library = ctypes.CDLL(str(folder / "exports.so"))
        for name in cases:
            exported = Exported(library, folder, name)
            self.assertEqual(exported.masses(MT=172.5), [0, 0, 172.5, 172.5])
            self.assertIn("not in GPU or managed memory", (folder / f"{name}.h").read_text())
            self.assertRaisesRegex(Refused, "CUDA", exported.evaluate, table("gg_ttx")[0])


if __name__ == "__main__":
    if not NVCC:
        skip_all("nvcc is not installed")
    unittest.main()
