"""Errors from influences, against the spread of simulated repeats."""

from functools import partial

import numpy as np
import pytest

from motifarena.metrics.influence import auc_influences, pearson_influences
from motifarena.metrics.roc import auc

LABELS = np.repeat([1.0, 0.0], [400, 600])


@pytest.mark.parametrize(
    "metric",
    [
        partial(auc_influences, positives=400),
        partial(auc_influences, positives=400, fraction=0.2),
        partial(pearson_influences, y=LABELS),
    ],
)
def test_the_paired_error_is_the_spread_of_the_difference(metric):
    rng, differences, errors = np.random.default_rng(0), [], []
    for _ in range(400):
        first = 0.5 * LABELS + rng.normal(size=1000)
        (ours, own), (theirs, other) = metric(first), metric(first + rng.normal(0, 0.5, 1000))
        differences.append(ours - theirs)
        errors.append(np.linalg.norm(own - other))
    assert np.mean(errors) == pytest.approx(np.std(differences), rel=0.12)


@pytest.mark.parametrize("fraction", [1, 0.1])
def test_the_auc_is_the_benchmarks(fraction):
    scores = np.random.default_rng(0).poisson(3 + LABELS).astype(float)
    expected = auc(scores[:400], scores[400:], fraction)
    assert auc_influences(scores, 400, fraction)[0] == pytest.approx(expected)
