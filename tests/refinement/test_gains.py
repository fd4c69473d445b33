"""The held-out test, on simulated experiments."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from motifarena.models.pwm import occupancy
from motifarena.refinement.gains import gain_table, held_out_gains, wins


def gain_of(simulate, *experiments):
    start, model = simulate.motif("TGACGCA"), simulate.motif("TGACGCAAT")
    return held_out_gains(start, {"matrix": model}, {}, experiments, 1e-4).row(0, named=True)


def test_a_gain_is_the_mean_over_the_held_out_parts(simulate):
    experiments = [simulate.peaks(simulate.motif("TGACGCAAT"), count=n) for n in (100, 300)]

    def auc(word, part):
        scores = [occupancy([simulate.motif(word)], x)[0] for x in (part.positives, part.controls)]
        return roc_auc_score(np.repeat([1, 0], len(scores[0])), np.concatenate(scores))

    expected = [auc("TGACGCAAT", x.held_out) - auc("TGACGCA", x.held_out) for x in experiments]
    assert gain_of(simulate, *experiments)["gain"] == pytest.approx(np.mean(expected))


@pytest.mark.parametrize("assay", ["peaks", "array"])
def test_the_error_is_the_spread_over_repeats(simulate, assay):
    make, truth = getattr(simulate, assay), simulate.motif("TGACGCAAT")
    rows = [gain_of(simulate, make(truth, count=200), make(truth, count=200)) for _ in range(50)]
    spread = np.std([row["gain"] for row in rows])
    assert np.mean([row["se"] for row in rows]) == pytest.approx(spread, rel=0.3)


def test_peaks_that_experiments_share_count_once(simulate):
    peaks = simulate.peaks(simulate.motif("TGACGCAAT"))
    assert gain_of(simulate, *[peaks] * 4)["se"] == pytest.approx(gain_of(simulate, peaks)["se"])


@pytest.mark.parametrize(
    ("peaks", "array", "expected"),
    [
        ((0.8, 0.03), (0.4, 0.01), True),
        ((0.8, 0.015), (0.4, 0.0), False),
        ((0.8, 0.09), (0.4, -0.03), False),
        ((0.52, 0.03), (0.02, 0.03), False),
    ],
    ids=["better", "within the error", "worse in one assay", "no better than chance"],
)
def test_what_wins(peaks, array, expected):
    rows = [
        ("matrix", assay, metric, 1, after - gain, after, 0.01, gain, 0.01)
        for assay, metric, (after, gain) in [("chipseq", "auc", peaks), ("pbm", "partial_r", array)]
    ]
    assert wins(gain_table(rows), "matrix") == expected
