"""tools/bench/compare.py, against stand-ins whose rates are known."""

import sys
import unittest

from programs import CHECK, NO_GPU, ProgramTest, run

COMPARE = (sys.executable, "tools/bench/compare.py")

STAND_IN = """#!/bin/sh
[ "$OMP_NUM_THREADS" = 1 ] && grep -Eq '^Cpus_allowed_list:\\s+[0-9]+$' /proc/self/status || exit 3
echo 'Process                     = SIGMA_SM_{name}_CPP [gcc 12.2.0]'
echo 'FP precision                = {precision} (NaN/abnormal=0, zero=0)'
echo 'EvtsPerSec[Rnd+Rmb+ME](123) = ( {chain:.6e}                 )  sec^-1'
echo 'EvtsPerSec[MECalcOnly] (3a) = ( {rate:.6e}                 )  sec^-1'
"""


class Compare(ProgramTest):
    def peer(self, name, rate, precision="DOUBLE", chain=1e2):
        path = self.folder() / "check cpp.exe"
        path.write_text(STAND_IN.format(name=name, rate=rate, chain=chain, precision=precision))
        path.chmod(0o755)
        return path

    def test_the_best_peer_of_each_process_counts(self):
        peers = [self.peer("GG_TTX", rate) for rate in (1e3, 3e3)]
        peers.append(self.peer("GG_TTX", 2e3, chain=4e2))
        peers.append(self.peer("EPEM_MUPMUM", 5e3))
        output = self.output(*COMPARE, "cpu", "--check", CHECK, "--repeats", 2, *peers)
        rows = [line.strip("| ").split(" | ") for line in output.splitlines() if line[:3] == "| `"]
        self.assertEqual(
            [(row[0], row[1], row[3], row[6]) for row in rows],
            [
                ("`e+ e- > mu+ mu-`", "`64 256 8`", "5.00e+03", "1.00e+02"),
                ("`g g > t t~`", "`64 256 4`", "3.00e+03", "4.00e+02"),
            ],
        )
        for ours, best, ratio in (row[first : first + 3] for row in rows for first in (2, 5)):
            self.assert_close(float(ratio), float(ours) / float(best), 0.01)
        self.assertIn(f"`g g > t t~`, matrix element (3a): {peers[1]}", output)
        self.assertIn(f"`g g > t t~`, whole chain (123): {peers[2]}", output)

    def test_unfit_peers_are_refused(self):
        cases = (
            (self.peer("GG_TTX", 1e3, "MIXED"), "mixed precision"),
            (self.peer("GU_TTXU", 1e3), "not one of the five"),
            (self.folder() / "absent", "cannot run"),
            ("/bin/false", "exited with 1"),
            ("/bin/true", "printed no line"),
        )
        for peer, pattern in cases:
            done = run(*COMPARE, "cpu", "--check", CHECK, peer)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertRegex(done.stderr, f"^compare.py: .*{pattern}.*\n$")

    def test_gpu_mode_without_a_gpu(self):
        done = run(*COMPARE, "gpu", "--check", CHECK, env=NO_GPU)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertRegex(done.stderr, "GPU|CUDA")


if __name__ == "__main__":
    unittest.main()
