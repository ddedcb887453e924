"""CUDA exports, compiled by nvcc and run on the GPU."""

import ctypes
import unittest

from exported import NVCC, Checks, link_cuda, table
from programs import ProgramTest, gpu_backend, skip_all


class Kernels(Checks, ProgramTest):
    backend = "cuda"
    many_events = 2**18 + 100  # more than a chunk

    @classmethod
    def link(cls, folder, names):
        link_cuda(folder, names)

    def test_arrays_in_gpu_memory(self):
        driver = ctypes.CDLL("libcuda.so.1")
        rows, expected = table("gg_ttxg")
        self.staged.evaluate(rows)  # makes the runtime's context current
        momenta = (ctypes.c_double * (20 * len(rows)))(*(x for row in rows for x in row))
        values = (ctypes.c_double * len(rows))()
        momenta_bytes, values_bytes = (ctypes.c_size_t(ctypes.sizeof(a)) for a in (momenta, values))
        inputs, outputs = ctypes.c_void_p(), ctypes.c_void_p()
        self.assertEqual(driver.cuMemAlloc_v2(ctypes.byref(inputs), momenta_bytes), 0)
        self.assertEqual(driver.cuMemAlloc_v2(ctypes.byref(outputs), values_bytes), 0)
        self.assertEqual(driver.cuMemcpyHtoD_v2(inputs, momenta, momenta_bytes), 0)
        self.assertIsNone(self.staged.raw_evaluate(None, len(rows), inputs, None, outputs))
        self.assertEqual(driver.cuMemcpyDtoH_v2(values, outputs, values_bytes), 0)
        self.assert_all_close(list(values), expected)


if __name__ == "__main__":
    if not NVCC:
        skip_all("nvcc is not installed")
    if gpu_backend() != "cuda":
        skip_all("exports are for NVIDIA's GPUs")
    unittest.main()
