import numpy as np
import pytest

from motifarena.io.motifs.logodds import from_log_odds


@pytest.mark.parametrize("background", [0.25, 1, [0.3, 0.2, 0.2, 0.3], [0.1, 0.4, 0.3, 0.2]])
@pytest.mark.parametrize(
    ("base", "decimals", "error"),
    [(np.e, 15, 1e-9), (2, 15, 1e-9), (10, 15, 1e-9), (2, 2, 0.01), (2**0.01, 0, 0.01)],
)
def test_base_and_background_are_recovered(base, decimals, error, background):
    rng = np.random.default_rng(0)
    for length in range(8, 28):
        probabilities = rng.dirichlet([0.5] * 4, length)
        scores = (np.log(probabilities / background) / np.log(base)).round(decimals)
        np.testing.assert_allclose(from_log_odds(scores), probabilities, atol=error)


def test_minus_infinity_is_zero():
    scores = np.array([[2, -np.inf, -np.inf, -np.inf], [1, 1, -np.inf, -np.inf]])
    assert from_log_odds(scores).round(9).tolist() == [[1, 0, 0, 0], [0.5, 0.5, 0, 0]]


def test_other_scores_are_not_taken_for_log_odds():
    rng = np.random.default_rng(0)
    for spread in (2, 10):
        assert from_log_odds(rng.normal(0, spread, (12, 4))) is None
