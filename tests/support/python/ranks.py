"""Starting the programs with mpirun, on this machine only."""

import functools
import shutil
import tempfile
import unittest
from pathlib import Path

from programs import CHECK, run

ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_pml": "ob1",  # shared memory, and no search for a network
    "OMPI_MCA_btl": "self,vader",
    "LSAN_OPTIONS": "detect_leaks=0",  # MPI itself leaks
}


@functools.cache
def built_with_mpi():
    return b"MPI_Init" in Path(CHECK).read_bytes()


def needs_mpi(test):
    test = unittest.skipUnless(shutil.which("mpirun"), "mpirun is not installed")(test)
    return unittest.skipUnless(built_with_mpi(), "the programs were built without MPI")(test)


def mpirun(*arguments, env=None, **options):
    """As programs.run. A job that hangs fails its test."""
    # Launchers that run side by side would create and remove one shared folder.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        env = {**ENVIRONMENT, "OMPI_MCA_orte_tmpdir_base": folder, **(env or {})}
        return run("mpirun", *arguments, env=env, timeout=120, **options)


def messages(done, program="check.exe"):
    """The program's own lines on standard error, without the launcher's."""
    return [line for line in done.stderr.splitlines() if line.startswith(program + ": ")]
