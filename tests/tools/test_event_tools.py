"""The statistics behind tools/events tell agreement from disagreement."""

import random
import sys
import unittest

sys.path.insert(0, "tools/events")

from chi_square import compare, survival


def draw(count, chances, weight=lambda key: 1):
    return [(key, weight(key)) for key in random.choices(range(len(chances)), chances, k=count)]


class ChiSquare(unittest.TestCase):
    def setUp(self):
        random.seed(1)

    def test_critical_values(self):
        for chi_square, degrees in ((3.841, 1), (5.991, 2), (11.070, 5), (124.342, 100)):
            self.assertAlmostEqual(survival(chi_square, degrees), 0.05, delta=1e-4)

    def test_pearsons_table(self):
        samples = [[("a", 2)] * 60 + [("b", 2)] * 40, [("a", 5)] * 80 + [("b", 5)] * 120]
        chi_square, degrees = compare(samples)
        self.assertAlmostEqual(
            chi_square, 300 * (60 * 120 - 40 * 80) ** 2 / (100 * 200 * 140 * 160)
        )
        self.assertEqual(degrees, 1)

    def test_weights_count(self):
        plain = draw(5000, [2, 1, 1])
        weighted = draw(5000, [1, 1, 1], lambda key: 1 if key else 2)
        self.assertGreater(survival(*compare([plain, weighted])), 0.01)
        self.assertLess(survival(*compare([plain, draw(5000, [1, 1, 1])])), 1e-9)

    def test_rare_bins_are_joined(self):
        rare = [(key, 1) for key in range(1, 50)]
        self.assertEqual(compare([draw(100, [1]) + rare, draw(100, [1])])[1], 1)


if __name__ == "__main__":
    unittest.main()
