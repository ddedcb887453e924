"""Cross sections with beams of every kind, on a GPU."""

import unittest

from beam_checks import BeamChecks
from programs import ProgramTest, gpu_backend


class OnGpu(BeamChecks, ProgramTest):
    backend = gpu_backend()


if __name__ == "__main__":
    unittest.main()
