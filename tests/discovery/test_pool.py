"""The kernel, against plain loops."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifarena.de_novo.seeds import SHAPES, count_words
from motifarena.genomics.sequences import UNKNOWN, Sequences, reverse_complement
from motifarena.models.fitting.pool import Pool

TEXTS = st.lists(st.text("ACGT" * 6 + "N", max_size=40), min_size=1, max_size=5).map(
    lambda texts: [*texts, "ACGGTCATTGCAAGTCCATGATCCGATTACA"]
)


def windows(codes, width):
    for strand in (codes, reverse_complement(codes)):
        for start in range(len(codes) - width + 1):
            yield strand[start : start + width]


@given(TEXTS, st.integers(4, 17))
def test_scoring_and_counting_equal_a_plain_loop(texts, width):
    rng = np.random.default_rng(width)
    sequences = Sequences.from_strings(texts)
    odds, weights = rng.random((width, 4)) * 2, rng.normal(size=len(texts))
    means, counts = np.zeros(len(texts)), np.zeros((width, 4))
    for index, text in enumerate(texts):
        for window in windows(sequences[index], width):
            if UNKNOWN not in window:
                term = odds[range(width), window].prod() / (2 * (len(text) - width + 1))
                means[index] += term
                counts[range(width), window] += weights[index] * term

    pool = Pool(sequences)
    assert pool.score(odds) == pytest.approx(means)
    assert pool.count_bases(weights) == pytest.approx(counts)


@given(TEXTS.map(lambda texts: [text.replace("N", "") for text in texts]), st.sampled_from(SHAPES))
def test_a_word_counts_once_in_each_sequence_that_has_it_on_either_strand(texts, shape):
    sequences = Sequences.from_strings(texts)
    expected = np.zeros(4 ** (shape.head + shape.tail), int)
    for index in range(len(texts)):
        words = set()
        for window in windows(sequences[index], sum(shape)):
            word = np.delete(window, range(shape.head, shape.head + shape.gap))
            both = (word, reverse_complement(word))
            words.add(min(int("".join(map(str, each)), 4) for each in both))
        expected[list(words)] += 1
    assert np.array_equal(count_words(Pool(sequences), shape), expected)


def test_a_narrow_motif_leaves_no_windows_behind_for_a_wide_one():
    pool = Pool(Sequences.from_strings(["AAAAAAAA", "TTTTTTTTT"]))
    pool.score(np.ones((4, 4)))
    pool.score(np.tile([1.0, 0, 0, 0], (8, 1)))
    sequence, start, reverse = pool.windows_over(np.zeros(2))
    assert list(zip(sequence, start, reverse, strict=True)) == [(0, 0, 0), (1, 8, 1), (1, 9, 1)]
