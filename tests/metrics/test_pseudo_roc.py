from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest

from motifarena import Motif, Sequences
from motifarena.assays.contrast import measure_contrast
from motifarena.genomics.prepared import Contrast
from motifarena.genomics.sequences import decode, encode
from motifarena.models.pwm import Pwms
from tests.reference import (
    consensus_motif,
    dinucleotide_scores,
    random_dinucleotide_pwms,
    random_motifs,
    random_rows,
)


def measured(motifs, texts):
    sequences = Sequences.from_strings(texts)
    contrast = Contrast(sequences, sequences)
    return measure_contrast(Pwms(motifs), contrast, further=["pseudo_roc"])["pseudo_roc"]


def window_scores(motif, codes):
    if motif.kind == "dinucleotide":
        return dinucleotide_scores(motif.weights, codes)
    counts = motif.matrix if motif.has_counts else 100 * motif.matrix
    total = counts.sum(axis=1, keepdims=True)
    weights = np.log((counts + np.log(total) / 4) / ((total + np.log(total)) / 4))
    windows = np.lib.stride_tricks.sliding_window_view(codes, len(motif), axis=-1)
    positions = np.arange(len(motif))
    return np.array([each[positions, windows].sum(-1) for each in (weights, weights[::-1, ::-1])])


def by_enumeration(motif, texts):
    strands = [*texts, *(text[::-1].translate(str.maketrans("ACGT", "TGCA")) for text in texts)]
    seen = Counter(pair for text in strands for pair in pairwise(text))
    pairs = np.array([[seen[first, second] for second in "ACGT"] for first in "ACGT"])
    words = np.array(list(product(range(4), repeat=len(motif))))
    steps = (pairs / pairs.sum(axis=1, keepdims=True))[words[:, :-1], words[:, 1:]]
    chances = (pairs.sum(axis=1) / pairs.sum())[words[:, 0]] * steps.prod(axis=1)
    of_words = window_scores(motif, words)[0, :, 0]
    best = [window_scores(motif, encode(text)).max() for text in texts]
    pvalues = np.array([chances[of_words >= score - 1e-9].sum() for score in best])
    rates = 1 - (1 - pvalues) ** (2 * (np.median([*map(len, texts)]) - len(motif) + 1))
    return np.trapezoid([*np.linspace(0, 1, len(texts) + 1), 1], [0, *np.sort(rates), 1])


def test_the_area_is_that_of_enumerating_all_words():
    rng = np.random.default_rng(0)
    texts = [decode(row)[: rng.integers(30, 60)] for row in random_rows(rng, 200, 60, "CACGTGA")]
    texts = [text.replace("TA", "TG") for text in texts]
    counts = Motif("counts", 9 * consensus_motif("CACGTGA", 0.3).matrix, has_counts=True)
    motifs = [counts, *random_motifs(rng, [1, 7]), *random_dinucleotide_pwms(rng, [7], 2)]
    expected = [by_enumeration(motif, texts) for motif in motifs]
    np.testing.assert_allclose(measured(motifs, texts).value, expected, atol=2e-3)


def test_chance_gives_a_half_within_the_error():
    rng = np.random.default_rng(1)
    found = measured(random_motifs(rng, [14] * 30), map(decode, random_rows(rng, 500, 100)))
    assert found.value.mean() == pytest.approx(0.5, abs=0.02)
    assert found.value.std() == pytest.approx(found.se.mean(), rel=0.5)


def test_sequences_without_a_window_are_misses_and_too_long_a_motif_has_no_value():
    motifs = [consensus_motif("GATTACAGATTACA"), consensus_motif("A" * 15)]
    found = measured(motifs, ["GATTACAGATTACA", "N" * 14, "ACGT", "CGATTACAGATTACAC"])
    assert found.value[0] == pytest.approx(0.5 + 1 / 8, abs=1e-3)
    assert np.isnan(found.value[1])
