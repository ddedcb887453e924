"""Surrogates on the CPU."""

import unittest

import surrogate_checks


class OnTheCpu(surrogate_checks.SurrogateChecks):
    pass


if __name__ == "__main__":
    unittest.main()
