import io
import itertools

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from pymemesuite.common import MotifFile, Sequence
from pymemesuite.fimo import FIMO
from scipy.stats import false_discovery_control

from motifarena.errors import InputError
from motifarena.genomics.sequences import decode
from motifarena.io.fasta import read_fasta
from motifarena.io.motifs.read import read_motifs
from motifarena.io.motifs.write import format_motifs
from motifarena.kernels import windows
from motifarena.models.motif import Motif
from motifarena.sites import chunks, spool
from motifarena.sites.scan import scan
from motifarena.sites.single import SiteSearch

PLACE = ["motif", "sequence", "start", "end", "strand"]


def fimo_hits(meme, records, pvalue):
    file, rows = MotifFile(io.BytesIO(meme), symmetrical=True), []
    sequences = [Sequence(text, name=name.encode()) for name, text in records.items()]
    while motif := file.read():
        pattern = FIMO(threshold=pvalue).score_motif(motif, sequences, file.background)
        for hit in pattern.matched_elements:
            start, end = sorted((hit.start, hit.stop))
            place = (motif.accession.decode(), hit.source.name.decode(), start - 1, end, hit.strand)
            rows.append((*place, hit.score, hit.pvalue, hit.qvalue))
    return pl.DataFrame(rows, [*PLACE, "score", "pvalue", "qvalue"], orient="row").sort(PLACE)


def assert_as_fimo(path, records, pvalue):
    theirs = fimo_hits(path.read_bytes(), records, pvalue)
    ours = scan(path, records, pvalue=pvalue).sort(PLACE)
    assert len(ours) > 300
    assert ours.select(PLACE).rows() == theirs.select(PLACE).rows()
    np.testing.assert_allclose(ours["score"], theirs["score"], atol=1e-9)
    np.testing.assert_allclose(ours["pvalue"], theirs["pvalue"], rtol=1e-5)
    # FIMO also multiplies by its estimate of the share of chance windows, a little under 1.
    assert (theirs["qvalue"] / ours["qvalue"]).median() == pytest.approx(1, abs=0.1)


def test_real_motifs_give_fimos_hits_scores_and_pvalues(shared):
    text = decode(read_fasta(shared / "sites" / "ecoli_K12.fa.gz").codes[:20_000])
    records = {"a": text[:12_000], "b": f"{text[12_000:16_000].lower()}NNRY{text[16_000:]}"}
    assert_as_fimo(shared / "motifs" / "check.meme", records, 1e-4)


def test_random_motifs_give_fimos_hits_scores_and_pvalues(planted, saved):
    rng = np.random.default_rng(0)
    motifs = [
        Motif(
            f"m{width}", rng.dirichlet([0.3] * 4, width).round(6), nsites=int(rng.integers(5, 900))
        )
        for width in range(4, 40, 3)
    ]
    records = {"a": planted(20_000, {500: "N"}), "b": planted(9000, seed=1)}
    assert_as_fimo(saved("random.meme", format_motifs(motifs)), records, 1e-3)


def test_pvalues_are_the_chance_of_the_words_that_score_as_well():
    motif = Motif("m", np.random.default_rng(1).dirichlet([0.5] * 4, 5))
    words = ["".join(word) for word in itertools.product("ACGT", repeat=5)]
    hits = scan(motif, words, pvalue=1, background=0.3).filter(strand="+")
    chances = np.array([np.prod([0.15 if base in "CG" else 0.35 for base in w]) for w in words])
    scores = hits["score"].to_numpy()
    np.testing.assert_allclose(hits["pvalue"], [chances[scores >= s].sum() for s in scores])


def test_qvalues_are_benjamini_hochberg_over_the_scored_windows(motif_of, planted):
    motifs = [motif_of("GATTACAGG", "long"), motif_of("CCGTA", "short")]
    records = [planted(800, {20: "GATTACAGG", 90: "NN", 300: "GATTACAGG"}), "ACGTAC"]
    for hits in scan(motifs, records, pvalue=1).partition_by("motif"):
        np.testing.assert_allclose(hits["qvalue"], false_discovery_control(hits["pvalue"]))


def test_sites_flush_with_the_ends_are_found_and_none_spans_two_sequences(motif_of):
    records = {"one": "GATTACAGGtttcctgtaatc", "two": "ttGATTA", "three": "CAGGtt"}
    hits = scan(motif_of("GATTACAGG"), records)
    assert hits.select(PLACE[1:]).rows() == [("one", 0, 9, "+"), ("one", 12, 21, "-")]


def test_a_hit_does_not_depend_on_the_other_sequences(motif_of, planted):
    motif, text = motif_of("GATTACAGG"), planted(300, {9: "GATTACAGG"})
    alone, beside = scan(motif, [text]), scan(motif, [text, "GC" * 5000])
    assert len(alone)
    assert_frame_equal(alone.drop("qvalue"), beside.drop("qvalue"))


def test_threads_batches_and_spilling_change_nothing(motif_of, planted, saved, monkeypatch):
    motifs = [motif_of("GATTACAGG", "a"), motif_of("CACGTGA", "b")]
    fasta = saved("many.fa", {f"s{n}": planted(400 * n, seed=n) for n in range(1, 9)})
    plain = scan(motifs, fasta, pvalue=0.05, threads=1)
    monkeypatch.setattr(windows, "BATCH_HITS", 200)
    monkeypatch.setattr(chunks, "CHUNK_BASES", 1000)
    monkeypatch.setattr(spool, "IN_MEMORY", 1000)
    monkeypatch.setattr("motifarena.io.records.BLOCK_BYTES", 300)
    assert len(plain) > 1000
    assert_frame_equal(scan(motifs, fasta, pvalue=0.05, threads=3), plain, check_exact=True)


def test_motifs_that_cannot_reach_the_threshold_are_named(motif_of, caplog):
    flat = Motif("flat", np.full((8, 4), 0.25))
    motifs = [motif_of("CACGTG", "short", "MAX"), motif_of("CACGTGA", "enough"), flat]
    unreachable = SiteSearch(motifs, 1e-4, "uniform").unreachable
    assert unreachable.select("motif", "pvalue").rows() == [("short", 4**-6), ("flat", 1)]
    assert scan(motifs[0], ["CACGTG"], pvalue=1e-4, background="uniform").is_empty()
    assert "short MAX (lowest p-value 0.000244)" in caplog.text


def test_by_default_a_short_motif_finds_its_best_word_and_no_other(motif_of, caplog):
    hits = scan(motif_of("CACGTG"), ["TTCACGTGTTCACGTTTT"], background="uniform")
    assert hits.select("start", "strand", "pvalue").rows() == [(2, "+", 4**-6), (2, "-", 4**-6)]
    assert not caplog.text


def test_by_default_every_jaspar_motif_of_six_bases_can_find_sites():
    motifs = [motif for motif in read_motifs("jaspar:2024/CORE") if len(motif) == 6]
    assert len(SiteSearch(motifs, 1e-4).unreachable) == len(motifs) > 100
    assert SiteSearch(motifs).unreachable.is_empty()


@pytest.mark.parametrize("pvalue", [0, -1, 2, float("nan")])
def test_an_impossible_pvalue_is_refused(motif_of, pvalue):
    with pytest.raises(InputError, match="must be above 0 and at most 1"):
        scan(motif_of("ACGT"), ["ACGT"], pvalue=pvalue)
