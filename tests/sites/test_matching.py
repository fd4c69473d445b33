import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from motifarena.genomics.intervals import Spans
from motifarena.sites.matching import count_matches


def spans(pairs):
    return Spans(*np.array(pairs, np.int64).reshape(-1, 2).T)


def count(predicted, known, clusters=None):
    numbers = np.arange(len(predicted)) if clusters is None else np.array(clusters)
    return count_matches(spans(predicted), numbers, spans(sorted(known)))


@pytest.mark.parametrize(
    ("prediction", "site", "true"),
    [
        ((3, 13), (0, 10), 1),  # 7 of 10
        ((4, 14), (0, 10), 0),  # 6 of 10
        ((10, 14), (0, 40), 1),  # all of the shorter, which is the prediction
        ((0, 40), (10, 14), 1),  # all of the shorter, which is the site
        ((0, 40), (38, 41), 0),  # 2 of 3
        ((10, 20), (0, 10), 0),  # touching
        ((5, 5), (0, 10), 0),  # no length
    ],
)
def test_seventy_percent_of_the_shorter(prediction, site, true):
    assert count([prediction], [site]) == (1, true, true)


def test_each_site_and_each_prediction_is_matched_once():
    assert count([(0, 10), (0, 10), (1, 11)], [(0, 10)]) == (3, 1, 1)
    assert count([(0, 30)], [(0, 10), (15, 25)]) == (1, 1, 1)
    assert count([], [(0, 10)]) == (0, 0, 0)


def test_a_prediction_with_a_choice_makes_way():
    assert count([(2, 12), (0, 8)], [(0, 10), (5, 15)]) == (2, 2, 2)


def test_a_cluster_is_true_only_if_all_its_sites_are():
    known = [(0, 10), (20, 30), (100, 110)]
    predicted = [(0, 10), (20, 30), (100, 110), (120, 130)]
    assert count(predicted, known, [0, 0, 1, 1]) == (2, 1, 2)


def test_a_false_cluster_gives_its_sites_back():
    predicted = [(0, 5), (5, 10), (0, 10)]
    assert count(predicted, [(0, 10)], [0, 0, 1]) == (2, 1, 1)


@pytest.mark.parametrize("seed", range(20))
def test_single_sites_get_a_maximum_matching(seed):
    rng = np.random.default_rng(seed)
    predicted, known = (
        [(start, start + rng.integers(1, 25)) for start in rng.integers(200, size=40)]
        for _ in range(2)
    )
    enough = [
        [10 * (min(b, d) - max(a, c)) >= 7 * min(b - a, d - c) for c, d in known]
        for a, b in predicted
    ]
    most = (maximum_bipartite_matching(csr_array(enough)) >= 0).sum()
    assert count(predicted, known) == (40, most, most)
