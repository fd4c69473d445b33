"""On simulated sequences, whose motifs are known."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifarena.discovery.discover import discover
from motifarena.errors import InputError
from motifarena.genomics.sequences import Sequences, concatenate, decode, reverse_complement


def spells(found, word):
    codes = found.motif.matrix.argmax(axis=1).astype(np.uint8)
    strands = f"{decode(codes)} {decode(reverse_complement(codes))}"
    return found.significant and re.search(word.replace("N", "[ACGT]"), strands)


@pytest.mark.parametrize(
    ("count", "length", "word", "share"),
    [
        (200, 100, "TGACTCAT", 0.6),
        (200, 100, "CGGNNNNNNNNNNNCCG", 0.8),
        (200, 100, "TGTGANNNNNNTCACA", 0.6),
        (24, 60, "TGACGTCATC", 1),
        (1500, 100, "TTCAGCACCATGGACAG", 0.04),
        (2000, 14, "CACGTG", 0.2),
        (50, 2000, "TTCAGCACCATGG", 1),
    ],
    ids=["plain", "gapped", "half-sites", "few", "rare", "short", "long"],
)
def test_a_planted_motif_is_found_with_its_width(simulate, count, length, word, share):
    [found] = discover(simulate(count, length, **{word: share}))
    assert spells(found, word)
    assert len(found.motif) <= len(word) + 6
    assert found.motif.nsites == pytest.approx(count * share, rel=0.35)


def test_further_motifs_follow_the_strongest(simulate):
    positives = simulate(500, 80, CCAATCAG=0.35, TGACTCAT=0.7)
    first, second = discover(positives, simulate(500, 80))
    assert spells(first, "TGACTCAT")
    assert spells(second, "CCAATCAG")
    assert len(discover(positives, motifs=1)) == 1


def test_a_word_that_the_controls_share_is_passed_over(simulate):
    positives = simulate(400, 80, GGGATTACAG=0.9, TGACTCAT=0.4)
    [found] = discover(positives, simulate(400, 80, GGGATTACAG=0.9))
    assert spells(found, "TGACTCAT")


def test_noise_is_significant_no_more_often_than_the_threshold_says(simulate):
    pvalues = np.array([discover(simulate(60, 50), seed=n, threads=1)[0].pvalue for n in range(60)])
    assert np.mean(pvalues <= 0.1) <= 0.15
    assert pvalues.min() > 0.005


@pytest.mark.parametrize("controls", [{"length": 100, "gc": 0.35}, {"length": 400, "gc": 0.65}])
def test_composition_and_length_are_no_motifs(simulate, controls):
    [found] = discover(simulate(400, 100, gc=0.65), simulate(400, **controls))
    assert not found.significant
    assert found.motif.name == "not_significant"


def test_copies_of_a_sequence_are_not_significant(simulate):
    assert not discover(concatenate([simulate(30, 60)] * 20))[0].significant


def test_overlapping_windows_of_noise_are_not_significant(simulate):
    loci = simulate(30, 240).codes.reshape(30, 240)
    windows = [loci[:, start : start + 200] for start in range(0, 40, 4)]
    rows = np.vstack([*windows[:5], *map(reverse_complement, windows[5:])])
    assert not discover(Sequences.from_rows(rows))[0].significant


def test_only_the_seed_changes_the_result(simulate):
    positives = simulate(100, 60, TGACTCAT=0.8)
    one, two, other = (
        discover(positives, threads=threads, seed=seed)[0].motif.matrix
        for threads, seed in ((1, 0), (2, 0), (1, 1))
    )
    assert np.array_equal(one, two)
    assert not np.array_equal(one, other)


def test_unknown_bases_and_stubs_do_not_hide_a_motif(simulate):
    texts = simulate(200, 80, TGACTCAT=0.8).strings()
    texts = [text[:40] + "N" * (n % 5) + text[40:] for n, text in enumerate(texts)]
    stubs = ["", "N" * 80, *simulate(30, 7).strings()]
    assert spells(discover(Sequences.from_strings(texts + stubs))[0], "TGACTCAT")


@pytest.mark.filterwarnings("error")
@given(st.lists(st.text("AAACGTN", min_size=6, max_size=30), min_size=14, max_size=30, unique=True))
def test_any_sequences_give_proper_matrices_or_a_clear_error(texts):
    try:
        found = discover(Sequences.from_strings(texts), threads=1)
    except InputError as error:
        found = []
        assert "needs 12 distinct sequences" in str(error)  # noqa: PT017
    for each in found:
        assert each.motif.matrix.sum(axis=1) == pytest.approx(1)
        assert 0 < each.pvalue <= 1


@pytest.mark.parametrize(
    ("shape", "options", "cause"),
    [
        ((5, 100), {}, "there are 5"),
        ((50, 4), {}, "there are 0"),
        ((1, 60_000), {}, "not whole chromosomes"),
        ((50, 50), {"max_width": 3}, "width of 6 to 60"),
        ((50, 50), {"pvalue": float("nan")}, "between 0 and 1"),
        ((50, 50), {"assay": "selex"}, "in memory"),
    ],
)
def test_what_cannot_work_is_refused(simulate, shape, options, cause):
    with pytest.raises(InputError, match=cause):
        discover(simulate(*shape), **options)
