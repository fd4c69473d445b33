"""Starting from a discovered motif, on simulated peaks."""

import pytest

from motifarena.models.properties import consensus
from motifarena.refinement.start import discovered_start
from motifarena.results.known_motifs import KnownMotifs

WORD = "AGATAAGAGC"


def start_of(simulate, peaks, **words):
    known = KnownMotifs([simulate.motif(x) for x in words.values()], [[x] for x in words], {})
    return discovered_start("GENE", [peaks], known, seed=0)


@pytest.mark.parametrize("words", [{"OTHER": "CCACGTGGTC"}, {"GENE": WORD, "OTHER": WORD}])
def test_a_central_motif_that_is_new_or_the_genes_own_is_a_start(simulate, words):
    start = start_of(simulate, simulate.peaks(simulate.motif(WORD, 0.93)), **words)
    assert (start.id, WORD in consensus(start)) == ("GENE.discovered", True)


@pytest.mark.parametrize("words", [{"OTHER": WORD}, {"GENE": "CCACGTGGTC"}])
def test_another_genes_motif_or_one_unlike_the_genes_own_is_not(simulate, words):
    assert start_of(simulate, simulate.peaks(simulate.motif(WORD, 0.93)), **words) is None


def test_a_motif_that_is_off_centre_is_not(simulate):
    peaks = simulate.peaks(simulate.motif("NN"), simulate.motif(WORD, 0.93))
    assert start_of(simulate, peaks, OTHER="CCACGTGGTC") is None
