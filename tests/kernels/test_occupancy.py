import numpy as np
import pytest

from motifarena import InputError, Sequences
from motifarena.kernels.backends import AVAILABLE, active_backend
from motifarena.kernels.occupancy import SCALE, Scorer, Statistic
from motifarena.models.pwm import Pwms
from tests.reference import random_motifs, random_rows, window_probabilities

PRECISIONS = [(np.float32, 3e-6), (np.float64, 1e-13)]


def probabilities(scorer, motifs, precision, statistic=Statistic.SUM):
    weights = Pwms(motifs).weights(range(len(motifs)))
    best_window = Pwms(motifs).best_windows(range(len(motifs)))[:, None]
    return scorer.score(weights, precision, statistic) / np.float64(SCALE[precision]) * best_window


def ragged(rng, count=23):
    lengths = [0, 1, 3, 4, 150, *rng.integers(90, size=count - 5)]
    letters = rng.choice(list("ACGTacgtN"), p=[0.24] * 4 + [0.005] * 4 + [0.02], size=sum(lengths))
    return Sequences.from_strings(map("".join, np.split(letters, np.cumsum(lengths)[:-1])))


@pytest.mark.parametrize(("precision", "tolerance"), PRECISIONS)
def test_sums_match_the_reference_at_every_length(backend, precision, tolerance):
    rng = np.random.default_rng(0)
    sequences = ragged(rng)
    scorer = Scorer(sequences)
    for length in range(1, 42):
        motifs = random_motifs(rng, [length] * (1 + length % 10), spread=3)
        expected = [
            [window_probabilities(motif, sequences[at]).sum() for at in range(len(sequences))]
            for motif in motifs
        ]
        np.testing.assert_allclose(probabilities(scorer, motifs, precision), expected, tolerance)


@pytest.mark.parametrize("length", [2, 8, 11])
def test_the_best_window_and_its_start(backend, length):
    rng = np.random.default_rng(2)
    rows, motifs = random_rows(rng, 9, 37), random_motifs(rng, [length] * 3)
    scorer = Scorer(Sequences.from_rows(rows))
    windows = np.array([window_probabilities(motif, rows).max(axis=0) for motif in motifs])
    best = windows.max(axis=2)
    np.testing.assert_allclose(probabilities(scorer, motifs, np.float64, Statistic.BEST), best)
    starts = scorer.score(Pwms(motifs).weights(range(3)), np.float64, Statistic.BEST_START)
    assert (starts == (windows > best[..., None] * (1 - 1e-13)).argmax(axis=2)).all()


@pytest.mark.parametrize("precision", [np.float32, np.float64])
@pytest.mark.parametrize("length", [3, 9, 22, 50])
def test_the_first_of_equal_windows_counts_in_sequences_of_any_length(backend, precision, length):
    rng = np.random.default_rng(5)
    sequences, (motif,) = ragged(rng), random_motifs(rng, [length], spread=3)
    weights = Pwms([motif]).weights([0])
    (starts,) = Scorer(sequences).score(weights, precision, Statistic.BEST_START)
    for at, start in enumerate(starts):
        windows = np.append(window_probabilities(motif, sequences[at]).max(axis=0), 0)
        assert start == (windows >= windows.max() * (1 - 1e-13)).argmax()


def test_back_ends_agree_to_the_bit(monkeypatch):
    rng = np.random.default_rng(3)
    scorer, motifs = Scorer(ragged(rng)), random_motifs(rng, [14] * 9)
    results = []
    for backend in AVAILABLE:
        monkeypatch.setenv("MOTIFARENA_SIMD", backend.name)
        results.append(probabilities(scorer, motifs, np.float32))
    assert all(np.array_equal(each, results[0]) for each in results)


@pytest.mark.parametrize("texts", [[], [""], ["", "", "", "", ""], ["NNNNNNNN"]])
def test_sequences_with_no_window_score_zero(backend, texts):
    motifs = random_motifs(np.random.default_rng(4), [5])
    found = probabilities(Scorer(Sequences.from_strings(texts)), motifs, np.float32)
    assert found.tolist() == [[0] * len(texts)]


def test_a_back_end_that_the_cpu_lacks_is_refused(monkeypatch):
    monkeypatch.setenv("MOTIFARENA_SIMD", "abacus")
    with pytest.raises(InputError, match="this CPU has only baseline"):
        active_backend()
