"""Which of several NVRTCs or hiprtcs is taken, and what is said if none fits. The mocks come before
any that the machine has."""

import json
import os
import tempfile
import unittest
from pathlib import Path

from mocks import build_cuda, build_rocm
from programs import CHECK, EEMUMU, SIGMAKIN, ProgramTest, run

XSEC = (SIGMAKIN, "xsec", "--process", EEMUMU, "--sqrts", 100)


class Compilers(ProgramTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.root = root = Path(folder.name, "odd [name] {*}")
        build_cuda(root / "first/libcuda.so.1")
        build_cuda(root / "first/libnvrtc.so.13", 13020, "75, 90, 120")
        build_cuda(root / "first/libnvrtc.so.12", 12010, "50, 70, 90")
        build_cuda(root / "second/libnvrtc.so.12", 12060, "50, 70, 90")
        package = root / "venv/lib/python3.9/site-packages/nvidia/x/lib"
        build_cuda(package / "libnvrtc.so.12", 12080, "35, 98")
        build_cuda(package / "libnvrtc-builtins.so.12.8")
        cls.rocm = build_rocm(root / "first/libhiprtc.so.7")
        build_rocm(root / "rocm/lib/libhiprtc.so.6", lambda text: text.replace("gfx90a", "gfx94f"))

    def machine(self, sm=90, driver=13000, **more):
        folders = (f"{self.root}/first", f"{self.root}/second", os.environ.get("LD_LIBRARY_PATH"))
        return {
            "LD_LIBRARY_PATH": ":".join(filter(None, folders)),
            "VIRTUAL_ENV": f"{self.root}/venv",
            "ROCM_PATH": f"{self.root}/rocm",
            "XDG_CACHE_HOME": str(self.root),
            "SIGMAKIN_NVRTC": "",
            "SIGMAKIN_HIPRTC": "",
            "SIGMAKIN_HIP": "absent.so",
            "MOCK_SM": str(sm),
            "MOCK_DRIVER": str(driver),
            **more,
        }

    def compiler(self, env, *flags):
        flags = ("--process", EEMUMU, "--json", *(flags or ("--backend", "cuda")))
        return json.loads(self.output(SIGMAKIN, "explain", *flags, env=env))["compiler"]

    def test_the_first_nvrtc_that_fits_is_taken(self):
        for sm, driver, version in (
            (90, 13000, "13.2"),  # a newer minor version fits
            (70, 13000, "12.6"),  # the first has dropped the GPU, and the second is too old
            (90, 12040, "12.6"),  # the driver cannot load the first one's code
            (35, 12040, "12.8"),  # only a Python package has one
            (98, 13020, "12.8"),  # only that one gives machine code
            (99, 12060, "12.6"),  # PTX, which the driver must be new enough for
        ):
            with self.subTest((sm, driver)):
                env = self.machine(sm, driver)
                self.assertEqual(self.compiler(env), f"NVRTC {version}")
                self.assert_fails(run(CHECK, 1, env=env), "cannot load the kernels.*mock fault")

    def test_the_first_hiprtc_that_fits_is_taken(self):
        self.assertEqual(self.compiler(self.machine(), "--arch", "gfx90a"), "hiprtc 7")
        self.assertEqual(self.compiler(self.machine(), "--arch", "gfx94f"), "hiprtc 6")

    def test_a_gpu_that_is_passed_over_is_explained(self):
        named = f"{self.root}/first/libnvrtc.so.13"
        for env, reason in (
            (self.machine(sm=30), "13.2 cannot compile for sm_30.*12.1 is too old.*12.6 cannot"),
            (self.machine(driver=11080), "12.6 needs a driver for CUDA 12.0, .* is for CUDA 11.8"),
            (self.machine(sm=70, SIGMAKIN_NVRTC=named), "sm_70.*name another in SIGMAKIN_NVRTC"),
            (self.machine(MOCK_START="803"), "driver reports 'mock fault' .error 803"),
        ):
            with self.subTest(reason):
                done = run(CHECK, 1, env=env)
                self.assertEqual((done.returncode, done.stdout), (0, ".\n"))
                [warning] = done.stderr.splitlines()
                self.assertRegex(warning, f"warning: the cpu back end runs, because.*{reason}")
                self.assert_fails(run(CHECK, "--backend", "cuda", 1, env=env), reason)
                self.assert_fails(run(*XSEC, "--backend", "cuda", env=env), reason)
                self.on_cpu(1, env=env)

    def test_an_amd_gpu_that_is_passed_over_is_explained(self):
        other = f"{self.root}/rocm/lib/libhiprtc.so.6"
        env = self.machine(MOCK_START="100", SIGMAKIN_HIP=self.rocm, SIGMAKIN_HIPRTC=other)
        self.assertRegex(run(CHECK, 1, env=env).stderr, "be used: hiprtc 6 is too old for gfx90a")

    def test_a_driver_without_a_gpu_draws_no_warning(self):
        self.output(CHECK, 1, env=self.machine(MOCK_START="100"))

    def test_an_old_driver_does_not_stop_compiling_for_another_machine(self):
        self.assertEqual(self.compiler(self.machine(driver=11080), "--arch", "sm_90"), "NVRTC 13.2")


if __name__ == "__main__":
    unittest.main()
