import itertools

import numpy as np
import polars as pl
import pytest

from motifarena.clustering.compare import compare_motifs


def test_pairs_are_macro_apes(oracle, oracle_motifs, backend):
    motifs = {motif.id: motif for motif in oracle_motifs["."]}
    for row in oracle("jaccard_pairs.tsv").iter_rows(named=True):
        assert row["discretisation"] == "10"  # which is the default for one pair
        ours = compare_motifs(
            [motifs[row["id1"]], motifs[row["id2"]]],
            metrics="jaccard",
            pvalue=float(row["pvalue"]),
            boundary=row["boundary"],
            gc=2 * float(row["background"].split(",")[1]),
        ).row(0, named=True)
        assert ours["jaccard"] == pytest.approx(float(row["jaccard"]), abs=1e-9)
        assert ours["pvalue1"] == pytest.approx(float(row["p1"]), rel=1e-9)
        assert ours["pvalue2"] == pytest.approx(float(row["p2"]), rel=1e-9)
        assert ours["jaccard_strand"] == {"D": "+", "R": "-"}[row["strand"]]
        assert ours["jaccard_offset"] == int(row["offset"])


def test_a_whole_collection_is_macro_apes(oracle, oracle_motifs, backend):
    ours = compare_motifs(oracle_motifs["."], metrics="jaccard")
    joined = oracle("jaccard_all_d1.tsv").join(ours, on=["id1", "id2"], suffix="_ours")
    assert len(joined) == 1770
    assert (joined["jaccard"].cast(pl.Float64) - joined["jaccard_ours"]).abs().max() <= 1e-9


def accepted_words(motif, background, pvalue, boundary):
    """By listing them all: an array with an axis a position, of whether each word passes."""
    totals = motif.matrix.sum(axis=1, keepdims=True)
    extra = np.log(totals)
    weights = np.ceil(
        3 * np.log((motif.matrix + extra * background) / ((totals + extra) * background))
    )
    scores, chances = sum(np.ix_(*weights)), word_chances(background, len(motif))
    tails = {score: chances[scores >= score].sum() for score in np.unique(scores)}
    if boundary == "upper":
        return scores >= max(score for score, tail in tails.items() if tail >= pvalue)
    return scores >= min((score for score, tail in tails.items() if tail <= pvalue), default=np.inf)


def word_chances(background, length):
    return np.exp(sum(np.ix_(*[np.log(background)] * length)))


def plain_jaccard(first, second, background, strands):
    best = 0
    mirrored = np.flip(second).T
    for other, offset in itertools.product(
        [second, mirrored][:strands], range(-second.ndim, first.ndim)
    ):
        start, end = min(0, offset), max(first.ndim, other.ndim + offset)
        x = first.reshape((1,) * -start + first.shape + (1,) * (end - first.ndim))
        y = other.reshape(
            (1,) * (offset - start) + other.shape + (1,) * (end - offset - other.ndim)
        )
        chances = word_chances(background, end - start)
        best = max(best, chances[x & y].sum() / chances[x | y].sum())
    return best


@pytest.mark.parametrize(
    ("gc", "pvalue", "boundary", "strands"),
    [(0.5, 0.03, "upper", 2), (0.3, 0.1, "lower", 2), (0.6, 0.2, "upper", 1)],
)
def test_it_matches_a_list_of_every_word(random_motifs, gc, pvalue, boundary, strands):
    motifs = random_motifs(9, seed=strands, longest=4)
    background = np.array([1 - gc, gc, gc, 1 - gc]) / 2
    words = {motif.id: accepted_words(motif, background, pvalue, boundary) for motif in motifs}
    settings = {"gc": gc, "pvalue": pvalue, "boundary": boundary, "one_strand": strands == 1}
    ours = compare_motifs(motifs, metrics="jaccard", discretisation=3, **settings)
    assert ours["jaccard"].count() >= 10
    for first, second, value in ours.select("id1", "id2", "jaccard").iter_rows():
        if words[first].any() and words[second].any():
            expected = plain_jaccard(words[first], words[second], background, strands)
            assert value == pytest.approx(expected, abs=1e-12)
        else:
            assert value is None


def test_motifs_without_counts_are_recorded_as_of_100_sites(spell):
    row = compare_motifs(
        [spell("a", "GATAAGG"), spell("b", "GATAAG", nsites=20)], metrics="jaccard"
    )
    assert row.select("nsites1", "nsites2").row(0) == (100, 20)


def test_a_flat_motif_accepts_every_word(spell):
    row = compare_motifs([spell("flat", "NNNN"), spell("b", "GATAA")], metrics="jaccard")
    assert row.select("pvalue1", "jaccard").row(0) == (1, 4**-5)
