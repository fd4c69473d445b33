import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifarena import InputError, Motif, Sequences
from motifarena.assays.contrast import contrast_curves, measure_contrast
from motifarena.genomics.prepared import Contrast
from motifarena.genomics.sequences import encode
from motifarena.kernels.backends import AVAILABLE
from motifarena.kernels.occupancy import Statistic
from motifarena.kernels.reads import ReadScorer
from motifarena.models.pwm import Pwms
from tests.kernels.test_occupancy import probabilities
from tests.reference import auc, random_motifs, random_rows, window_probabilities

DOUBLE = 1e-11  # windows give up their last 16 bits
PRECISIONS = [(np.float32, 3e-6), (np.float64, DOUBLE)]
FLANKS = "ACGCTCTTCCGATCTCGGGG", "GGTATCGTATGCCGTCTTCT"


def scorer_of(reads, flanks=FLANKS):
    return ReadScorer.of_sets([Sequences.from_rows(reads)], *flanks)


def touching_windows(motif, reads, flanks=FLANKS):
    """(strands, reads, windows): the probabilities of those that touch the insert."""
    five, three = (np.tile(encode(flank), (len(reads), 1)) for flank in flanks)
    touching = slice(max(0, five.shape[1] - len(motif) + 1), five.shape[1] + reads.shape[1])
    return window_probabilities(motif, np.hstack([five, reads, three]))[..., touching]


def assert_scores(reads, flanks, motifs, precision, tolerance):
    scorer = scorer_of(reads, flanks)
    windows = [touching_windows(motif, reads, flanks) for motif in motifs]
    best = {Statistic.BEST: np.max} if precision is np.float64 else {}
    for statistic, merge in {Statistic.SUM: np.sum, **best}.items():
        found = probabilities(scorer, motifs, precision, statistic)
        expected = [merge(each, axis=(0, 2), initial=0) for each in windows]
        np.testing.assert_allclose(np.sort(found), np.sort(expected), tolerance)


@pytest.mark.parametrize(("precision", "tolerance"), PRECISIONS)
@pytest.mark.parametrize("insert", [1, 14, 20, 51])
def test_every_length_of_motif(backend, precision, tolerance, insert):
    rng = np.random.default_rng(0)
    reads = random_rows(rng, 11, insert)
    for length in range(1, 41 + min(insert, 5)):
        assert_scores(reads, FLANKS, random_motifs(rng, [length] * 2, 3), precision, tolerance)


def test_the_longest_motif(backend):
    rng, flanks = np.random.default_rng(1), [4 * flank for flank in FLANKS]
    assert_scores(random_rows(rng, 9, 30), flanks, random_motifs(rng, [128], 3), np.float64, DOUBLE)


@given(st.text("ACGTN", max_size=9), st.integers(1, 13), st.text("ACGTN", max_size=9), st.data())
def test_short_flanks_and_unknown_letters_in_them(flank5, insert, flank3, data):
    length = data.draw(st.integers(1, len(flank5) + insert + len(flank3)))
    rng = np.random.default_rng(length)
    reads, motifs = random_rows(rng, 5, insert), random_motifs(rng, [length], 3)
    assert_scores(reads, (flank5, flank3), motifs, np.float64, DOUBLE)


@pytest.mark.parametrize(("precision", "tolerance"), PRECISIONS)
@pytest.mark.parametrize("insert", [5, 17, 18])
def test_enough_reads_to_share_two_words(backend, precision, tolerance, insert):
    rng = np.random.default_rng(2)
    reads = random_rows(rng, 33_001, insert)
    reads[:100, :-1] = 0  # more than one run holds
    assert_scores(reads, ("GNA", "TC"), random_motifs(rng, [7], 3), precision, tolerance)


def test_sets_keep_their_order_and_subsets_their_scores():
    rng = np.random.default_rng(3)
    sets, motifs = [random_rows(rng, count, 17) for count in (4100, 5000)], random_motifs(rng, [12])
    scorer = ReadScorer.of_sets([Sequences.from_rows(rows) for rows in sets], *FLANKS)
    (scores,) = probabilities(scorer, motifs, np.float64)
    first = touching_windows(motifs[0], sets[0]).sum(axis=(0, 2))
    np.testing.assert_allclose(np.sort(scores[:4100]), np.sort(first), DOUBLE)
    few = np.sort(rng.choice(9100, 500, replace=False))
    assert (probabilities(scorer.subset(few), motifs, np.float64) == scores[few]).all()


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_back_ends_agree_to_the_bit(monkeypatch, precision):
    rng = np.random.default_rng(4)
    scorer, motifs = scorer_of(random_rows(rng, 999, 20)), random_motifs(rng, [14] * 3)
    results = []
    for backend in AVAILABLE:
        monkeypatch.setenv("MOTIFARENA_SIMD", backend.name)
        results.append(probabilities(scorer, motifs, precision))
    assert all(np.array_equal(each, results[0]) for each in results)


@pytest.mark.parametrize("length", [20, 27, 34, 45])
def test_long_sharp_motifs_whose_flanks_underflow_single_precision(length):
    rng = np.random.default_rng(length)
    sides, motifs = (
        random_rows(rng, 12_000, 20).reshape(2, -1, 20),
        random_motifs(rng, [length], 0.02),
    )
    contrast = Contrast(*map(Sequences.from_rows, sides), *FLANKS)
    scores = [touching_windows(motifs[0], side).sum(axis=(0, 2)) for side in sides]
    found = measure_contrast(Pwms(motifs), contrast, top_fractions=[0.5])["auc_top50"].value
    assert found == pytest.approx([auc(*scores, 0.5)], abs=2e-5)


@pytest.mark.parametrize("count", [500, 4000, 16_000])
def test_one_site_scores_the_same_wherever_it_lies(count):
    rng = np.random.default_rng(5)
    site, sides = random_rows(rng, 1, 24)[0], random_rows(rng, 2 * count, 40).reshape(2, count, 40)
    sides[0, :, 8:32] = sides[1, :, 9:33] = site
    matrices = np.tile(np.eye(4)[site], (30, 1, 1))
    matrices[:, 2::5] = rng.dirichlet(np.ones(4), (30, 5))
    motifs = [Motif(f"m{number}", matrix) for number, matrix in enumerate(matrices)]
    contrast = Contrast(*map(Sequences.from_rows, sides), *FLANKS)
    found = measure_contrast(Pwms(motifs), contrast, top_fractions=[1])["auc_top100"].value
    np.testing.assert_allclose(found, 0.5, atol=0.005)


def test_a_curve_of_too_long_a_motif_is_refused():
    reads = Sequences.from_rows(random_rows(np.random.default_rng(6), 9, 150))
    with pytest.raises(InputError, match="has 140 positions"):
        contrast_curves(Pwms([Motif("long", np.ones((140, 4)))]), Contrast(reads, reads, *FLANKS))[
            0
        ]


@pytest.mark.parametrize("texts", [["ACGT", "ACG"], ["ACGT", "ACNT"]])
def test_ragged_reads_and_unknown_letters_are_refused(texts):
    with pytest.raises(ValueError, match="of one length, and of ACGT only"):
        ReadScorer.of_sets([Sequences.from_strings(texts)], *FLANKS)
