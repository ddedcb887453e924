"""What the tests of the examples and the bindings share."""

import math
import subprocess
from pathlib import Path

from programs import SIGMAKIN

LIBRARY = Path(SIGMAKIN).parents[1] / "lib" / "libsigmakin.so"


def sanitized():
    """Whether the library needs AddressSanitizer, which a program must load first."""
    return b"libasan" in subprocess.run(["ldd", LIBRARY], capture_output=True, check=True).stdout


def gg_ttx(pz, alpha_s, energy=295, mass=173):
    """Combridge's formula, for a top without a width."""
    tau1, tau2, rho = (1 - pz / energy) / 2, (1 + pz / energy) / 2, (mass / energy) ** 2
    spin = tau1**2 + tau2**2 + rho - rho**2 / (4 * tau1 * tau2)
    return (4 * math.pi * alpha_s) ** 2 * (1 / (6 * tau1 * tau2) - 3 / 8) * spin


EXAMPLE_OUTPUT = f"{gg_ttx(186, 0.118):.6f}\n{gg_ttx(114, 0.1):.6f}\n"
