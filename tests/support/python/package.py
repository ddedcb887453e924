"""The Python package, over the library that Make built. Where it cannot be loaded, importing this
module ends the test as skipped."""

import importlib.util
import os
import sys

from library import LIBRARY, sanitized
from programs import skip_all

if not importlib.util.find_spec("numpy"):
    skip_all("NumPy is not installed")
if sanitized():
    skip_all("Python cannot load a library that is built with AddressSanitizer")
os.environ["SIGMAKIN_LIBRARY"] = str(LIBRARY)
sys.path.insert(0, "bindings/python")

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import sigmakin

__all__ = ["assert_allclose", "assert_array_equal", "np", "sigmakin"]
