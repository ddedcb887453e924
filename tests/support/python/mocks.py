"""Shared libraries that stand in for a GPU's software, or for a cluster's file system."""

import os
import re
import subprocess
from pathlib import Path


def build_library(library, source, bound_in=(), prefix=""):
    """Whatever else those files of the back end bind does nothing, and succeeds."""
    bound = "".join(Path("src/backend", name).read_text() for name in bound_in)
    defined = set(re.findall(r"(\w+)\(", source))
    for name in set(re.findall(rf'{{"({prefix}\w+)"', bound)) - defined:
        source += f"int {name}(void) {{ return 0; }}\n"
    library.parent.mkdir(parents=True, exist_ok=True)
    command = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", library]
    command.append(f"-Wl,-soname,{library.name}")
    subprocess.run(command, input=source.encode(), check=True)
    return str(library)


def build_rocm(library, change=lambda source: source):
    """The runtime and the compiler of mock_gpus.inc, in one library."""
    source = change(Path("tests/support/mock_gpus.inc").read_text())
    return build_library(library, source, ("hip/device.c", "hip/hiprtc.c"), "hip")


def build_cuda(library, version=0, archs="0"):
    """The driver and the compiler of mock_cuda.inc, in one library."""
    source = f"#define VERSION {version}\n#define ARCHS {archs}\n"
    source += Path("tests/support/mock_cuda.inc").read_text()
    return build_library(library, source, ("cuda/device.c", "cuda/nvrtc.c"), "(?:cu|nvrtc)")


def cluster_files(folder):
    """The environment of a program that is to see the file system of cluster_files.inc."""
    source = Path("tests/support/cluster_files.inc").read_text()
    library = build_library(folder / "cluster_files.so", source)
    sanitizer = "verify_asan_link_order=0:" + os.environ.get("ASAN_OPTIONS", "")
    return {"LD_PRELOAD": library, "ASAN_OPTIONS": sanitizer}
