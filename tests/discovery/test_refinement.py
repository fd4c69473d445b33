import numpy as np
import pytest
from scipy.optimize import approx_fprime

from motifarena.models.fitting.lbfgs import maximise
from motifarena.models.fitting.objectives import pearson, smooth_auc
from motifarena.models.fitting.pool import Pool
from motifarena.models.fitting.refinement import evaluate


@pytest.mark.parametrize("kind", ["auc", "top", "pearson"])
def test_the_gradient_is_the_objective_s_slope(kind, simulate, rng):
    pool = Pool(simulate(60, 30))
    objective = {
        "auc": smooth_auc([20, 25, 15], 1, rng),
        "top": smooth_auc([30, 30], 0.3, rng),
        "pearson": pearson(rng.normal(size=60)),
    }[kind]
    log_odds = rng.normal(size=(7, 4))
    slope = approx_fprime(log_odds.ravel(), lambda x: evaluate(x.reshape(7, 4), pool, objective)[0])
    assert evaluate(log_odds, pool, objective)[1].ravel() == pytest.approx(slope, abs=1e-5)


def test_the_objectives_follow_the_benchmark_s_metrics(rng):
    scores, intensities = rng.normal(size=(2, 400))
    assert pearson(intensities)(scores)[0] == pytest.approx(np.corrcoef(scores, intensities)[0, 1])
    scores[:200] += 1
    exact = np.mean(scores[:200, None] > scores[200:])
    assert smooth_auc([200, 200], 1, rng)(scores)[0] == pytest.approx(exact, abs=0.02)


def test_the_top_of_a_skewed_bowl_is_found():
    curvature, top = np.array([1, 5, 30.0]), np.array([3, -2, 0.5])

    def bowl(point):
        return -(curvature * (point - top) ** 2).sum() / 2, curvature * (top - point)

    assert maximise(bowl, np.zeros(3), 20) == pytest.approx(top, abs=0.02)
