"""Chi-square tests that need nothing but Python."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence

FEWEST_IN_BIN = 30


def survival(chi_square: float, degrees: int) -> float:
    """The chance of a larger chi-square."""
    half = chi_square / 2
    if half <= 0:
        return 1.0
    powers = (k + degrees % 2 / 2 for k in range(degrees // 2))
    terms = (math.exp(a * math.log(half) - half - math.lgamma(a + 1)) for a in powers)
    return sum(terms) + (math.erfc(math.sqrt(half)) if degrees % 2 else 0)


def compare(samples: Sequence[Sequence[tuple[Hashable, float]]]) -> tuple[float, int]:
    """Chi-square and its degrees of freedom, for two samples of (bin, weight) to have one shape.
    Rare bins are joined."""
    counts: dict[Hashable, int] = defaultdict(int)
    for sample in samples:
        for key, _ in sample:
            counts[key] += 1
    shares: dict[Hashable, list[float]] = defaultdict(lambda: [0.0, 0.0])
    squares: dict[Hashable, float] = defaultdict(float)
    for side, sample in enumerate(samples):
        total = sum(weight for _, weight in sample)
        for key, weight in sample:
            joined = key if counts[key] >= FEWEST_IN_BIN else None
            shares[joined][side] += weight / total
            squares[joined] += (weight * len(sample) / total) ** 2
    # With equal weights, this is Pearson's test.
    pairs = len(samples[0]) * len(samples[1])
    chi_square = sum((a - b) ** 2 * pairs / squares[key] for key, (a, b) in shares.items())
    return chi_square, len(shares) - 1
