import numpy as np
import pytest

from motifarena.de_novo.statistics import permutation_test
from motifarena.metrics.roc import auc


@pytest.mark.parametrize(
    ("positives", "negatives", "most"), [(8, 80, 0.03), (60, 60, 0.03), (100, 20, 0.2)]
)
def test_the_pvalue_is_near_that_of_real_permutations_or_above(positives, negatives, most, rng):
    """At a true 0.01. With few negatives the sum is skewed to the left, which is not credited."""
    scores = rng.exponential(size=positives + negatives) ** 2
    orders = rng.permuted(np.tile(scores, (20_000, 1)), axis=1)
    extreme = orders[np.argsort(-orders[:, :positives].sum(axis=1))[200]]
    assert 0.005 < permutation_test(extreme[:positives], extreme[positives:]) < most


def test_equal_scores_are_not_significant():
    assert permutation_test(np.zeros(5), np.zeros(9)) == 1


def test_auc_counts_ties_as_half_among_the_best():
    ours, theirs = np.array([0, 0, 2, 4.0]), np.array([1, 1, 2, 3.0])
    assert auc(ours, theirs) == 6.5 / 16
    assert auc(ours, theirs, 0.5) == 2.5 / 4
