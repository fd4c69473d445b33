from itertools import product

import numpy as np
import pytest

from motifarena import Sequences, scan, scan_clusters
from motifarena.genomics.sequences import decode
from motifarena.kernels.windows import WindowFinder
from motifarena.models.scanning.background import read_background
from motifarena.models.scanning.weights import fimo_weights
from tests.reference import dinucleotide_scores, random_dinucleotide_pwms, random_motifs


def genome(rng, length):
    return rng.choice(5, length, p=[0.249] * 4 + [0.004]).astype(np.uint8)


def test_the_sieve_loses_no_hit(backend):
    rng = np.random.default_rng(0)
    codes = genome(rng, 4000)
    matrices = [rng.integers(-300, 200, (rows, 16)) for rows in range(1, 31)]
    scores = [dinucleotide_scores(matrix.astype(float), codes)[0] for matrix in matrices]
    thresholds = [int(np.sort(each)[-20]) for each in scores]
    found = WindowFinder(matrices, thresholds).find(codes, np.array([0, len(codes)]))
    for index, (expected, threshold) in enumerate(zip(scores, thresholds, strict=True)):
        starts = np.flatnonzero(expected >= threshold)
        assert found.start[found.matrix == index].tolist() == starts.tolist()
        assert found.score[found.matrix == index].tolist() == expected[starts].tolist()


@pytest.mark.parametrize("length", [2, 5, 8])
def test_pvalues_are_the_chance_of_all_words_as_good(length):
    rng, background = np.random.default_rng(length), read_background(0.3)
    (motif,), codes = random_dinucleotide_pwms(rng, [length], 2), genome(rng, 3000)
    (rounded,) = fimo_weights([motif], background)
    words = np.array(list(product(range(4), repeat=length)))
    of_words = dinucleotide_scores(rounded.matrix.astype(float), words)[0, :, 0]
    order = np.argsort(-of_words)
    tail = np.append(0, background[words[order]].prod(axis=1).cumsum())
    scores = dinucleotide_scores(rounded.matrix.astype(float), codes).T
    pvalues = tail[np.searchsorted(-of_words[order], -scores, "right")]
    starts, strands = np.nonzero(pvalues <= 0.15)

    hits = scan(motif, Sequences.from_strings([decode(codes)]), pvalue=0.15, background=0.3)
    assert hits["start"].to_list() == starts.tolist() != []
    assert (hits["end"] - hits["start"] == length).all()
    assert (hits["strand"] == "-").to_list() == (strands == 1).tolist()
    np.testing.assert_allclose(hits["pvalue"], pvalues[starts, strands], 1e-9)
    exact = dinucleotide_scores(motif.weights, codes)[strands, starts]
    np.testing.assert_allclose(hits["score"], exact, atol=length / 2 / rounded.scale)


def test_mixing_the_kinds_changes_no_hit():
    rng = np.random.default_rng(1)
    sequences = Sequences.from_strings([decode(genome(rng, 30_000))])
    kinds = random_motifs(rng, [8, 12]), random_dinucleotide_pwms(rng, [9, 21])
    mixed = [motif for pair in zip(*kinds, strict=True) for motif in pair]
    together = scan(mixed, sequences, pvalue=1e-3)
    for motif in mixed:
        assert together.filter(motif=motif.id).equals(scan(motif, sequences, pvalue=1e-3))
    assert {*scan_clusters(mixed, sequences)["motifs"].explode()} == {m.id for m in mixed}
