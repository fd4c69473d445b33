import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.stats import rankdata

from motifarena.results.logranks import geometric_mean, log_ranks

tied_values = st.sampled_from([np.nan, -0.5, -0.0, 0.0, 0.5, 0.5 + 1e-15, 1.0])


@given(arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=12), elements=tied_values))
def test_ties_share_their_mean_rank_and_nulls_are_last(values):
    expected = rankdata(-np.nan_to_num(values, nan=-9), axis=1)
    assert np.array_equal(geometric_mean(log_ranks(values), 1), expected)


def test_sums_are_ordered_and_tied_exactly_as_the_products_of_ranks():
    ranks = np.arange(1, 301)
    logs = log_ranks(-ranks[None].astype(float))[0]
    products, sums = np.outer(ranks, ranks).ravel(), np.add.outer(logs, logs).ravel()
    assert np.array_equal(rankdata(sums), rankdata(products))
    floats = np.add.outer(np.log(ranks), np.log(ranks)).ravel()
    assert not np.array_equal(rankdata(floats), rankdata(products)), "floating point would do"
