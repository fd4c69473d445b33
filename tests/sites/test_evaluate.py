import math

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from motifarena.errors import InputError
from motifarena.io.fasta import read_fasta
from motifarena.results.site_accuracy import MEAN, rank_tools
from motifarena.sites.clusters import ClusterSearch
from motifarena.sites.evaluate import evaluate_sites, write_shuffled
from motifarena.sites.scan import write_scan
from motifarena.sites.single import SiteSearch

WORD = "GATTACAGGCTC"
COUNTS = ["sites", "predictions", "true_positives", "false_positives", "false_negatives"]
RATES = ["sensitivity", "ppv", "accuracy"]


@pytest.fixture
def fasta(saved, planted):
    return saved("genome.fa", {"chr1": planted(1000), "chr2": planted(900, seed=1) + "N" * 100})


@pytest.fixture
def known(saved):
    of_a = [("chr1", 0, 10), ("chr1", 100, 110), ("chr1", 200, 210), ("chr2", 0, 10)]
    rows = [*((*site, "A") for site in of_a), ("chr1", 100, 110, "a"), ("chr2", 500, 520, "B")]
    return saved("known.bed", [*rows, ("chr2", 700, 710, "C")])


def test_a_case_worked_out_by_hand(saved, known, fasta, caplog):
    predictions = [
        ("chr1", 3, 13, "A"),  # true: 7 of 10 bases
        ("chr1", 0, 10, "A"),  # false: that site is taken
        ("chr1", 104, 114, "A"),  # false: 6 of 10 bases
        ("2", 0, 8, "A"),  # true
        ("chr2", 500, 520, "A"),  # false: the site is B's
        ("chr2", 505, 511, "b"),  # true
    ]
    shuffled = saved("shuffled.bed", [("x", 0, 10, "A"), ("x", 50, 60, "A")])
    files = {"tool": saved("found.bed", predictions)}
    table = evaluate_sites(known, fasta, None, files, shuffled_predictions={"tool": shuffled})
    assert table["gene"].to_list() == [MEAN, "A", "B", "C"]
    assert table[1:].select(COUNTS).rows() == [(4, 5, 2, 3, 2), (1, 1, 1, 0, 0), (1, 0, 0, 0, 1)]
    assert table.select(RATES).rows() == [
        pytest.approx((0.5, 0.7, (math.sqrt(0.2) + 1) / 3)),
        pytest.approx((0.5, 0.4, math.sqrt(0.2))),
        (1, 1, 1),
        (0, None, 0),
    ]
    assert table["fpr"][1] == pytest.approx(2 / (1900 / 10))
    assert "tool: has nothing for C" in caplog.text


def test_scores_become_thresholds_and_tools_are_ranked(saved, known, fasta):
    scored = saved("scored.bed", [("chr1", 0, 10, "A", 9), *[("chr1", 50, 60, "A", 1)] * 3])
    scored.write_text(scored.read_text() + "chr1\t100\t110\tA\t9\n")
    tools = {"poor": saved("poor.bed", [("chr1", 50, 60, "A")]), "good": scored}
    table = evaluate_sites(known, fasta, predictions=tools)
    good = table.filter(tool="good", gene="A")
    assert good.select("threshold", "predictions", "true_positives").rows() == [
        (1, 5, 2),
        (9, 2, 2),
    ]
    assert rank_tools(table).select("tool", "threshold").rows() == [("good", 9), ("poor", None)]


def test_clusters_of_several_motifs_are_evaluated_together(saved, known, fasta, motif_of):
    rows = [
        ("chr1", 0, 110, "M1,M2", 5, ".", 0, 110, 0, 2, "10,10", "0,100"),
        ("chr1", 200, 260, "M1", 5, ".", 200, 260, 0, 2, "10,10", "0,50"),
    ]
    motifs = [motif_of(WORD, "M1", "A"), motif_of(WORD, "M2", "A")]
    table = evaluate_sites(known, fasta, motifs, {"file": saved("clusters.bed", rows)})
    evaluated = table.filter(tool="file", gene="A")
    assert evaluated.select("kind", *COUNTS).rows() == [("cluster", 4, 2, 1, 1, 2)]


def test_only_what_lies_within_the_regions_counts(saved, known, fasta):
    found = saved("found.bed", [("chr1", 0, 10, "A"), ("chr1", 145, 155, "A"), ("chr2", 0, 9, "A")])
    table = evaluate_sites(known, fasta, None, found, regions=saved("r.bed", [("chr1", 0, 150)]))
    assert table[1:].select("gene", *COUNTS).rows() == [("A", 2, 1, 1, 0, 1)]


def test_names_that_match_no_factor(saved, known, fasta):
    found = saved("found.bed", [("chr1", 0, 10, "site1"), ("chr2", 700, 710, "site2")])
    with pytest.raises(InputError, match="has site1, site2, but the known sites are of A, B, C"):
        evaluate_sites(known, fasta, None, found)
    table = evaluate_sites(known, fasta, None, found, factor="X")
    assert table[1:].select("gene", *COUNTS).rows() == [("X", 6, 2, 2, 0, 4)]


@pytest.fixture
def study(saved, planted):
    """Thirty planted sites, of which two in three are known."""
    starts = range(500, 30_000, 997)
    fasta = saved("planted.fa", {"chr1": planted(30_000, dict.fromkeys(starts, WORD)) + "N" * 999})
    rows = [("chr1", start, start + 12, "ABC") for number, start in enumerate(starts) if number % 3]
    return saved("planted.bed", rows), fasta


@pytest.mark.parametrize(
    ("kind", "search", "name"),
    [("single", SiteSearch, "hits.tsv"), ("cluster", ClusterSearch, "clusters.bed")],
)
def test_a_collection_is_evaluated_like_the_files_of_its_scan(
    study, motif_of, tmp_path, kind, search, name
):
    (known, fasta), motif = study, motif_of(WORD, "M1", "ABC::DEF")
    write_shuffled(fasta, tmp_path / "shuffled.fa")
    real, control = tmp_path / name, tmp_path / f"shuffled-{name}"
    write_scan(search(motif, 1e-3), fasta, real)
    write_scan(search(motif, 1e-3), tmp_path / "shuffled.fa", control)
    table = evaluate_sites(
        known, fasta, motif, {"file": real}, shuffled_predictions={"file": control}, pvalues=[1e-3]
    ).filter(gene="ABC", kind=kind)
    ours, theirs = (table.filter(tool=tool).row(0, named=True) for tool in ("motifs", "file"))
    assert ours["sensitivity"] > 0.9
    assert ours["false_positives"] >= 10
    assert ours["fpr"] > 0
    for column in (*COUNTS, *RATES):
        assert ours[column] == theirs[column]
    assert theirs["fpr"] == pytest.approx(ours["fpr"], rel=0.1 if kind == "cluster" else 1e-9)


def test_the_shuffle_keeps_bases_and_leaves_unknown_ones_in_place(fasta, tmp_path):
    write_shuffled(fasta, tmp_path / "shuffled.fa")
    real, shuffled = read_fasta(fasta), read_fasta(tmp_path / "shuffled.fa")
    assert (real.codes != shuffled.codes).mean() > 0.6
    assert (shuffled.codes[-100:] == 4).all()
    assert all((np.sort(real[index]) == np.sort(shuffled[index])).all() for index in (0, 1))


def test_learnt_motifs_find_planted_sites_whatever_the_threads(study):
    table = evaluate_sites(*study, pvalues=[1e-7], threads=1)
    assert table.filter(gene="ABC", kind="single").select(COUNTS).row(0) == (20, 30, 20, 10, 0)
    assert_frame_equal(table, evaluate_sites(*study, pvalues=[1e-7], threads=3))


def test_a_learnt_motif_has_not_seen_the_sites_that_it_is_evaluated_on(saved, planted):
    # A motif of ten random sites would find them all, if it had seen them.
    rows = [("chr1", start, start + 30, "X") for start in range(990, 11_000, 1001)]
    fasta = saved("random.fa", {"chr1": planted(12_000)})
    table = evaluate_sites(saved("random.bed", rows), fasta, pvalues=[1e-4])
    assert table["sensitivity"].max() == 0


def test_real_sites_are_found_by_motifs_of_other_sites(shared):
    table = evaluate_sites(shared / "sites/ecoli_sites.bed", shared / "sites/ecoli_K12.fa.gz")
    single = table.filter(pl.col("gene") != MEAN, kind="single", threshold=1e-4)
    sensitivity = dict(single.select("gene", "sensitivity").rows())
    assert len(sensitivity) == 8
    assert min(sensitivity["CRP"], sensitivity["LexA"], sensitivity["PurR"]) > 0.45
    # Chance hits cover 2 strands × 1e-4 × about 20 bases.
    assert single["fpr"].is_between(5e-4, 5e-3).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pvalues": [0.5]}, "at most 0.01"),
        ({"shuffled_predictions": {"x": "x.bed"}}, "'x' has shuffled predictions but no real"),
        ({"motifs": {"x": []}, "predictions": {"x": "x.bed"}}, "two tools are named 'x'"),
    ],
)
def test_bad_options_are_refused(known, fasta, options, message):
    with pytest.raises(InputError, match=message):
        evaluate_sites(known, fasta, **options)


def test_a_factor_that_the_file_names_is_picked(saved, known, fasta):
    found = saved("found.bed", [("chr2", 500, 520, "B")])
    table = evaluate_sites(known, fasta, None, found, factor="B")
    assert table.filter(gene="B").select("sites", "accuracy").rows() == [(1, 1.0)]
