"""Builds libsigmakin.so and both programs with Make, and puts them into the wheel."""

import os
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LibraryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="sigmakin-")
        library = Path(self.folder.name, "lib", "libsigmakin.so")
        jobs = len(os.sched_getaffinity(0))
        programs = [Path(self.folder.name, "bin", name) for name in ("sigmakin", "check.exe")]
        # Without MPI, the wheel also runs where the builder's MPI library is not installed.
        settings = f"BUILD={self.folder.name}", f"MPI={os.environ.get('MPI', '0')}"
        subprocess.run(
            ["make", f"-j{jobs}", *settings, library, *programs], cwd=self.root, check=True
        )
        build_data["shared_scripts"] = {str(program): program.name for program in programs}
        build_data["force_include"][str(library.resolve())] = "sigmakin/libsigmakin.so"
        build_data["pure_python"] = False
        # Through ctypes, one wheel serves every Python 3.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = f"py3-none-{platform}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
