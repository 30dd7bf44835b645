"""The expected values are worked examples from Newcombe's two papers of 1998.

Statistics in Medicine 17: 857-872 (one proportion) and 2635-2650 (paired data).
"""

import math

import pytest

from winnable.core.intervals import mean, paired, quantile, wilson


@pytest.mark.parametrize(
    ("wins", "deals", "expected"),
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611))],
)
def test_wilson(wins, deals, expected):
    assert wilson(wins, deals) == pytest.approx(expected, abs=5e-5)


def test_unknown_deals_count_both_ways():
    assert wilson(50, 100, 10) == (wilson(50, 100).low, wilson(60, 100).high)
    assert wilson(0, 5, 5) == wilson(0, 0) == (0, 1)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [((36, 12, 2, 0), (0.0569, 0.3404)), ((20, 12, 2, 16), (0.0562, 0.3292))],
)
def test_paired(cells, expected):
    assert paired(*cells) == pytest.approx(expected, abs=5e-5)


def test_paired_intervals_cover_the_truth():
    deals, chances, covered = 40, (0.6, 0.2, 0.05, 0.15), 0
    for both in range(deals + 1):
        for only_a in range(deals + 1 - both):
            for only_b in range(deals + 1 - both - only_a):
                cells = (both, only_a, only_b, deals - both - only_a - only_b)
                terms = (p**n / math.factorial(n) for p, n in zip(chances, cells, strict=True))
                low, high = paired(*cells)
                covered += math.factorial(deals) * math.prod(terms) * (low <= 0.15 <= high)
    assert 0.94 < covered < 0.97


def test_mean_and_quantiles():
    counts = {2: 1, 4: 3, 5: 2, 7: 1, 9: 1}
    average = mean(counts)
    assert average.value == 5
    assert average.interval.margin == pytest.approx(1.959964 * math.sqrt(32 / 7 / 8))
    assert [quantile(counts, share) for share in (0.25, 0.5, 0.75, 1)] == [4, 4, 5, 9]
    assert mean({}) is None
