import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from motifarena.metrics import roc

LABELS = np.arange(130) < 50


def draw(seed):
    """Of either sign, with ties and both zeros."""
    return (np.random.default_rng(seed).normal(size=len(LABELS)) + LABELS).round(1)


@pytest.mark.parametrize("seed", range(5))
def test_areas_and_curves_are_scikit_learn_s(seed):
    scores = draw(seed)
    classes, expected = np.split(scores, [50]), roc_auc_score(LABELS, scores)
    assert roc.auc(*classes) == pytest.approx(expected)
    assert roc.DeLongPlacements.of(*classes).auc == pytest.approx(expected)
    assert roc.average_precision(*classes) == pytest.approx(average_precision_score(LABELS, scores))
    curve = roc.curves(*classes)
    np.testing.assert_allclose(
        [curve["fpr"], curve["tpr"]], roc_curve(LABELS, scores, drop_intermediate=False)[:2]
    )


def test_a_model_with_a_missing_score_has_no_auc_and_spoils_no_other():
    scores = np.abs([draw(0), draw(1)])
    expected = roc.aucs(scores, 50)
    scores[0, 3], expected[..., 0] = np.nan, np.nan
    np.testing.assert_array_equal(roc.aucs(scores, 50), expected)


def test_a_paired_difference_is_delong_s():
    first = draw(0)
    second = first + draw(1)
    wins = [np.sign(scores[:50, None] - scores[50:]) / 2 for scores in (first, second)]
    gain = wins[0] - wins[1]
    se = np.sqrt(gain.mean(axis=1).var() / 50 + gain.mean(axis=0).var() / 80)
    ours, theirs = (roc.DeLongPlacements.of_labelled(each, LABELS) for each in (first, second))
    assert ours.minus(theirs) == pytest.approx((gain.mean(), se))
