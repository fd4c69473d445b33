import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from motifarena.kernels.auc import Cutoffs, exact_aucs, single_aucs
from tests import reference

few_scores = st.lists(st.integers(0, 6), min_size=2, max_size=30)


def both_classes(positives, controls, fractions):
    scores = np.concatenate([positives, controls]).astype(float)[None]
    return scores, Cutoffs.at(fractions, len(positives), len(controls))


def again(scores):
    return lambda motifs, few: scores[motifs] if few is None else scores[motifs].take(few, axis=1)


@given(few_scores, few_scores)
def test_ties_count_one_half(positives, controls):
    whole, half = exact_aucs(*both_classes(positives, controls, [1, 0.5]))[0, :, 0]
    labels = [1] * len(positives) + [0] * len(controls)
    assert whole == pytest.approx(roc_auc_score(labels, positives + controls))
    assert half == pytest.approx(reference.auc(positives, controls, 0.5))


def smooth(rng, count, lift):
    return np.exp(rng.normal(lift, 1, count))


def clumped(rng, count, lift):
    """A few levels, within which only double precision sees that positives are higher."""
    return 2.0 ** rng.integers(12, size=count) * (1 + 1e-10 * smooth(rng, count, lift))


def blurred(rng, count, lift):
    return 2.0 ** rng.integers(12, size=count) * (1 + 1e-5 * smooth(rng, count, lift))


def underflowing(rng, count, lift):
    return smooth(rng, count, lift) * np.where(rng.random(count) < 0.97, 1e-60, 1)


def constant(rng, count, lift):
    return np.ones(count)


@pytest.mark.parametrize("draw", [smooth, clumped, blurred, underflowing, constant])
@pytest.mark.parametrize(("positives", "controls"), [(301, 500), (40_003, 21_000)])
@pytest.mark.parametrize("lift", [-1, 0.2, 2.5])
def test_single_precision_is_mended_to_within_the_tolerance(
    backend, draw, positives, controls, lift
):
    rng = np.random.default_rng(0)
    sides, fractions = (draw(rng, positives, lift), draw(rng, controls, 0)), [0.1, 0.5, 1]
    scores, cutoffs = both_classes(*sides, fractions)
    found = single_aucs(scores.astype(np.float32), cutoffs, 3, again(scores))
    expected = np.array([reference.auc(*sides, fraction) for fraction in fractions])
    assert (abs(found[0, :, 0] - expected) <= np.where(expected > 0.99, 2e-5, 2e-4)).all()
    errors = exact_aucs(scores, cutoffs)[0, :, 1]
    assert found[0, :, 1] == pytest.approx(errors, rel=0.01, abs=2e-6)


@pytest.mark.parametrize("count", [1000, 20_000])
@pytest.mark.parametrize("nudge", [-1, 1])
def test_a_few_that_rounding_pushes_out_of_near_ties_are_put_back(count, nudge):
    """The near-ties lie at every distance from the edges of bins and of sub-bins."""
    rng = np.random.default_rng(2)
    for steps in range(70):
        level = 1 + steps * 2.0**-23
        sides = [level * (1 + 1e-12 * rng.random(count)) for _ in range(2)]
        for side in sides:
            side[-count // 5 :] = level + 2.0**-14 * rng.normal(size=count // 5)
        scores, cutoffs = both_classes(*sides, [1])
        single = scores.astype(np.float32)
        single[0, : count // 100] += nudge * 2.0**-23
        found = single_aucs(single, cutoffs, 3, again(scores))
        assert found[0, 0, 0] == pytest.approx(reference.auc(*sides), abs=2e-4)


@pytest.mark.parametrize("count", [1000, 20_000])
@pytest.mark.parametrize("nudge", [-1, 1])
@pytest.mark.parametrize("fraction", [0.5, 1])
def test_near_ties_that_rounding_parts_by_class_are_put_together(count, nudge, fraction):
    for steps in range(70):
        scores, cutoffs = both_classes(*np.full((2, count), 1 + steps * 2.0**-23), [fraction])
        single = scores.astype(np.float32)
        single[0, :count] += nudge * 2.0**-23
        found = single_aucs(single, cutoffs, 3, again(scores))
        assert found[0, 0, 0] == pytest.approx(0.5)


@pytest.mark.parametrize("fraction", [1, 0.5, 0.1])
@pytest.mark.parametrize("lift", [0, 0.3])
def test_the_standard_error_is_the_spread_over_simulated_repeats(fraction, lift):
    rng = np.random.default_rng(1)
    scores = np.hstack([smooth(rng, (600, 1500), lift), smooth(rng, (600, 2500), 0)])
    values, errors, _ = exact_aucs(scores, Cutoffs.at([fraction], 1500, 2500))[:, 0].T
    assert errors.mean() == pytest.approx(values.std(), rel=0.1)


@pytest.mark.parametrize("lift", [0, 0.3])
def test_the_standard_error_holds_where_a_cut_off_falls_among_ties(lift):
    rng = np.random.default_rng(1)
    scores = np.hstack([smooth(rng, (600, 1500), lift), smooth(rng, (600, 2500), 0)])
    levels = np.digitize(scores, [2, 8]).astype(float)
    values, errors, _ = exact_aucs(levels, Cutoffs.at([0.1], 1500, 2500))[:, 0].T
    assert errors.mean() == pytest.approx(values.std(), rel=0.1)
