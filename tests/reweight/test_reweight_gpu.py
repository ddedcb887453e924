"""`sigmakin reweight` on a GPU gives MadGraph's ratios."""

import unittest

from programs import gpu_backend, side_by_side
from reweighted import ReweightTest


class OnGpu(ReweightTest):
    def test_madgraph(self):
        names = ("gg_ttxg", "epem_ttxh", "chain_zz_alike")
        side_by_side(lambda name: self.assert_madgraphs(name, gpu_backend()), names)


if __name__ == "__main__":
    gpu_backend()
    unittest.main()
