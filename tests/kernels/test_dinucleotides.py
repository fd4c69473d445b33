"""Both occupancy loops with dinucleotide weights, against the plain reference."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifarena import DinucleotidePwm, Sequences
from motifarena.kernels.occupancy import Scorer, Statistic
from motifarena.kernels.reads import ReadScorer
from tests.kernels.test_occupancy import PRECISIONS, probabilities, ragged
from tests.kernels.test_reads import DOUBLE, FLANKS, assert_scores
from tests.reference import (
    random_dinucleotide_pwms,
    random_motifs,
    random_rows,
    window_probabilities,
)


@pytest.mark.parametrize(("precision", "tolerance"), PRECISIONS)
def test_sums_and_best_windows_at_every_length(backend, precision, tolerance):
    rng = np.random.default_rng(0)
    sequences = ragged(rng, 10)
    scorer = Scorer(sequences)
    for length in range(2, 42):
        motifs = random_dinucleotide_pwms(rng, [length] * (1 + length % 3))
        windows = [[window_probabilities(m, sequences[at]) for at in range(10)] for m in motifs]
        for statistic, merge in {Statistic.SUM: np.sum, Statistic.BEST: np.max}.items():
            expected = [[merge(each, initial=0) for each in row] for row in windows]
            found = probabilities(scorer, motifs, precision, statistic)
            np.testing.assert_allclose(found, expected, tolerance)


@pytest.mark.parametrize(("precision", "tolerance"), [(np.float32, 3e-6), (np.float64, DOUBLE)])
@pytest.mark.parametrize("insert", [1, 14, 40])
def test_reads_at_every_length(backend, precision, tolerance, insert):
    rng = np.random.default_rng(1)
    reads = random_rows(rng, 11, insert)
    for length in range(2, 40):
        assert_scores(reads, FLANKS, random_dinucleotide_pwms(rng, [length]), precision, tolerance)


def test_the_longest_motif_on_reads(backend):
    rng, flanks = np.random.default_rng(2), [4 * flank for flank in FLANKS]
    motifs = random_dinucleotide_pwms(rng, [128])
    assert_scores(random_rows(rng, 9, 30), flanks, motifs, np.float64, DOUBLE)


@given(st.text("ACGTN", max_size=9), st.integers(2, 13), st.text("ACGTN", max_size=9), st.data())
def test_short_flanks_and_unknown_letters_in_them(flank5, insert, flank3, data):
    length = data.draw(st.integers(2, len(flank5) + insert + len(flank3)))
    rng = np.random.default_rng(length)
    reads, motifs = random_rows(rng, 5, insert), random_dinucleotide_pwms(rng, [length])
    assert_scores(reads, (flank5, flank3), motifs, np.float64, DOUBLE)


@pytest.mark.parametrize(("insert", "count"), [(17, 9000), (18, 33_000), (16, 530_000), (20, 99)])
def test_a_rewritten_pwm_gives_each_read_the_same_score(insert, count):
    rng = np.random.default_rng(3)
    scorer = ReadScorer.of_sets([Sequences.from_rows(random_rows(rng, count, insert))], *FLANKS)
    (motif,) = random_motifs(rng, [11])
    expected = probabilities(scorer, [motif], np.float64) * 4**11
    found = probabilities(scorer, [DinucleotidePwm.from_motif(motif)], np.float64)
    np.testing.assert_allclose(found, expected, 3 * DOUBLE)
