import numpy as np
import pytest

from motifarena.metrics import correlation, paired, roc


def plain_delong(first, second, positives):
    wins = [np.sign(each[:positives, None] - each[positives:]) / 2 for each in (first, second)]
    gain = wins[0] - wins[1]
    return gain.mean(), np.sqrt(
        sum(gain.mean(axis).var() / gain.shape[1 - axis] for axis in (0, 1))
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_paired_test_is_delong_s(seed):
    scores = (np.random.default_rng(seed).normal(size=(2, 130)) + (np.arange(130) < 50)).round(1)
    found, expected = roc.auc_influences(scores, 50), plain_delong(*scores, 50)
    assert found.minus(0, 1) == pytest.approx(expected)
    assert found.errors_against(found)[0, 1] == pytest.approx(expected[1])


def similar_models(rng, models, signal):
    return signal + rng.normal(size=len(signal)) + 0.5 * rng.normal(size=(models, len(signal)))


def influences(metric, rng, models, size):
    if metric == "pearson":
        y = rng.exponential(size=size)
        return correlation.pearson_influences(similar_models(rng, models, y), y)
    scores = similar_models(rng, models, 0.4 * (np.arange(size) < size // 2))
    if metric == "tied":
        return roc.auc_influences(scores.round(), size // 2, 0.2)
    return roc.auc_influences(scores, size // 2, metric)


@pytest.mark.parametrize("metric", [1.0, 0.1, "tied", "pearson"])
def test_the_paired_error_is_the_spread_over_simulated_repeats(metric):
    rng = np.random.default_rng(0)
    values, errors = np.array([influences(metric, rng, 2, 3000).minus(0, 1) for _ in range(400)]).T
    assert errors.mean() == pytest.approx(values.std(), rel=0.12)


@pytest.mark.parametrize("metric", [1.0, 0.5, "pearson"])
@pytest.mark.parametrize("models", [2, 20])
def test_an_equal_model_is_seldom_called_worse_than_the_luckiest(metric, models):
    rng, rejected = np.random.default_rng(1), []
    for _ in range(200):
        found = influences(metric, rng, models, 600)
        best = found.value.argmax()
        z = paired.z_scores(found.value[best] - found.value, found.errors_against(found)[best])
        rejected.append(np.mean(z >= paired.critical_shortfall(np.delete(z, best))))
    assert 0.005 < np.mean(rejected) <= paired.LEVEL


def test_models_far_behind_do_not_shelter_a_near_one():
    assert paired.critical_shortfall(np.array([2.2, *[30] * 5000])) == pytest.approx(1.96, abs=1e-3)
