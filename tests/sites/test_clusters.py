import itertools

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from motifarena.kernels import windows
from motifarena.sites import chains, clusters
from motifarena.sites.chains import Chainer
from motifarena.sites.scan import scan_clusters
from motifarena.sites.significance import fit_null

WORD = "GATTACAGGC"


def test_mcasts_clusters_are_found_with_their_scores_and_pvalues(shared):
    expected = pl.read_csv(shared / "expected" / "mcast_ecoli.tsv", separator="\t")
    ours = scan_clusters(shared / "expected/mcast_motifs.meme", shared / "sites/ecoli_K12.fa.gz")
    found = expected.join(ours, left_on=[pl.col("start") - 1, "stop"], right_on=["start", "end"])
    assert len(found) == len(expected) == 300
    np.testing.assert_allclose(found["score_right"], found["score"], atol=1e-4)
    np.testing.assert_allclose(found["pvalue"], found["p-value"], rtol=0.05)


def test_the_gap_cost_is_mcasts():
    t, m, longest = 0.0005, 20, 50
    h = 1 - (1 - t) ** m
    gap = sum(i * h * (1 - h) ** i for i in range(longest + 1)) / (1 - (1 - t) ** (m * longest))
    assert Chainer(10, t).gap_cost == pytest.approx(1.442 / gap)


def best_total(starts, ends, gains, chainer):
    """By trying every set of hits: the scores of its clusters, each less the least score."""
    best = 0
    for size in range(1, len(starts) + 1):
        for chosen in map(np.array, itertools.combinations(range(len(starts)), size)):
            gaps = starts[chosen[1:]] - ends[chosen[:-1]]
            if (gaps >= 0).all():
                paid = np.where(gaps == 0, 50, gaps.clip(max=50)).sum() + 50
                best = max(best, gains[chosen].sum() - chainer.gap_cost * paid)
    return best


@pytest.mark.parametrize("seed", range(25))
def test_chains_are_the_best_of_all_choices(seed):
    rng, chainer = np.random.default_rng(seed), Chainer(3, 5e-4)
    starts = np.sort(rng.integers(rng.choice([40, 300]), size=8))
    ends, gains = starts + rng.integers(4, 20, size=8), rng.exponential(2.5, size=8)
    scores = chainer.chain(starts, ends, 5e-4 / 2**gains).scores
    assert (scores > chainer.least_score).all()
    total = (scores - chainer.least_score).sum()
    assert total == pytest.approx(best_total(starts, ends, gains, chainer))


def test_a_cluster_spans_the_longest_gap_but_no_longer_one_nor_two_sequences(motif_of, caplog):
    records = {"joined": WORD + "N" * 50 + WORD, "apart": WORD + "N" * 51 + WORD}
    found = scan_clusters(motif_of(WORD), records)
    assert found.select("sequence", "site_starts").rows() == [
        ("joined", [0, 60]),
        ("apart", [0]),
        ("apart", [61]),
    ]
    assert found["pvalue"].is_null().all()
    assert "p-values are left empty" in caplog.text


def test_batches_change_no_cluster(motif_of, planted, monkeypatch):
    motifs, records = (
        [motif_of(WORD), motif_of("CACGTGAC")],
        [planted(150_000), planted(99, seed=1)],
    )
    whole = scan_clusters(motifs, records, pvalue=0.005)
    monkeypatch.setattr(windows, "BATCH_HITS", 100)
    monkeypatch.setattr(chains, "CHAINED_AT_ONCE", 150)
    assert len(whole) > 200
    assert_frame_equal(scan_clusters(motifs, records, pvalue=0.005, threads=2), whole)
    monkeypatch.setattr(clusters, "SAMPLE", 80)
    sampled = scan_clusters(motifs, records, pvalue=0.005)
    assert (sampled["pvalue"] / whole["pvalue"]).median() == pytest.approx(1, abs=0.15)


def test_the_null_is_recovered_beside_real_clusters():
    rng = np.random.default_rng(0)
    gc = rng.uniform(0.3, 0.7, 20_000)
    excess = np.where(
        rng.random(len(gc)) < 0.05, rng.normal(15, 2, len(gc)), rng.exponential(2 * gc + 0.5)
    )
    null = fit_null(excess, gc)
    assert null.means(np.array([0.3, 0.7])) == pytest.approx([1.1, 1.9], rel=0.05)
    assert null.share == pytest.approx(0.95, abs=0.01)


def test_clusters_that_all_score_alike_still_get_a_pvalue(motif_of):
    pvalues = scan_clusters(motif_of(WORD), [WORD] * 250)["pvalue"]
    assert pvalues.is_between(0.1, 1).all()
