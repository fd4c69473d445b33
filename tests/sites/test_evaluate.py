import math

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from motifarena.errors import InputError
from motifarena.io.fasta import read_fasta
from motifarena.io.motifs.write import write_motifs
from motifarena.models.dinucleotide import DinucleotidePwm
from motifarena.report.sites import accuracy_section
from motifarena.results.site_accuracy import MEAN, rank_tools
from motifarena.sites.clusters import ClusterSearch
from motifarena.sites.defaults import PVALUES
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
        pytest.approx((0.5, 1.4 / 3, (math.sqrt(0.2) + 1) / 3)),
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


def test_thresholds_on_scores_reach_the_best_prediction_and_can_be_typed_again(saved, known, fasta):
    best = 2000 / 3
    rows = [("chr1", 50, 60, "A", number / 7) for number in range(4000)]
    table = evaluate_sites(known, fasta, None, saved("s.bed", [*rows, ("chr1", 0, 10, "A", best)]))
    threshold, accuracy = rank_tools(table).select("threshold", "accuracy").row(0)
    assert accuracy == pytest.approx(0.5 / 3)
    assert 4000 / 7 < float(f"{threshold:.12g}") == threshold <= best


@pytest.mark.parametrize(
    ("word", "variant", "is_decoy"),
    [(WORD + "ATTGCAGC", WORD + "ATTGCTTT", True), ("GATTACA", "GATTCCA", False)],
)
def test_thresholds_go_on_until_accuracy_has_peaked(
    saved, planted, motif_of, word, variant, is_decoy
):
    """Under the usual ones, the long motif takes its decoys, and the short one misses sites."""
    words = {start: variant if start % 100 else word for start in range(100, 3000, 50)}
    starts = [start for start in words if words[start] == word or not is_decoy]
    fasta, motif = saved("g.fa", {"chr1": planted(3100, words)}), motif_of(word, "M", "A")
    known = saved("k.bed", [("chr1", start, start + len(word), "A") for start in starts])
    table = evaluate_sites(known, fasta, motif, background="uniform")
    found = rank_tools(table).filter(kind="single").row(0, named=True)
    usual = table.filter(pl.col("threshold").is_in(PVALUES), gene="A", kind="single")
    assert found["accuracy"] > max(0.85, usual["accuracy"].max() + 0.1)
    tried = table.filter(gene="A", kind="single")["threshold"].to_list()
    assert tried == sorted({*tried, *PVALUES}, reverse=True)
    assert 0 < tried.index(found["threshold"]) < len(tried) - 1
    alone = evaluate_sites(known, fasta, motif, background="uniform", pvalues=tried)
    assert_frame_equal(table.filter(kind="single"), alone.filter(kind="single"))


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


def test_two_tools_are_averaged_over_the_same_factors_in_table_plot_and_file(
    saved, known, fasta, cli, browse, tmp_path
):
    """The narrow tool is always right, but it predicts nothing for two factors of the three."""
    narrow = saved("narrow.bed", [("chr2", 500, 520, "B", 10.1234567), ("chr2", 9, 29, "B", 10.12)])
    right = [("chr1", 0, 10, "A"), ("chr2", 500, 520, "B"), ("chr2", 700, 710, "C")]
    broad = saved("broad.bed", [*right, *(("chr1", 50, 60, gene) for gene in "ABC")])
    outputs = "-o", tmp_path / "a.tsv", "--report", tmp_path / "a.html"
    done = cli("sites", known, fasta, "--predictions", narrow, "--predictions", broad, *outputs)
    assert "at score 10.1234567" in done.stderr
    means = pl.read_csv(tmp_path / "a.tsv", separator="\t").filter(gene=MEAN)
    assert means["ppv"].to_list() == pytest.approx([1 / 6, 1 / 3, 1 / 2], abs=1e-5)

    page = browse(tmp_path / "a.html")
    rows = page.locator("table").first.locator("tbody tr").all_inner_texts()
    assert [row.split("\t")[:5:4] for row in rows] == [
        ["broad.bed", "0.500"],
        ["narrow.bed", "0.333"],
    ]
    assert "10.1234567" in rows[1]
    page.wait_for_selector(".legendtext")
    drawn = page.eval_on_selector(".plot", "plot => plot.data.map(({name, y}) => [name, y.at(-1)])")
    assert dict(drawn) == pytest.approx({"narrow.bed": 1 / 3, "broad.bed": 1 / 2}, abs=1e-4)
    assert str(tmp_path) not in page.evaluate("Arena.unpack('section-sites')")


def test_a_tool_s_motifs_differ_in_the_legend(study, motif_of):
    motifs = [motif_of(WORD[start:], f"M{start}", "ABC") for start in range(3)]
    section = accuracy_section(evaluate_sites(*study, motifs, pvalues=[1e-4]))
    plot = dict(section.blocks[2]["choices"])["ABC"][0]["blocks"][0]
    assert len({trace["line"]["color"] for trace in plot["traces"]}) == 3


def test_a_dinucleotide_motif_is_evaluated_by_its_pairs(saved, planted, tmp_path, cli):
    """Its sites are runs of one letter, A or C; base by base, any mixture would do as well."""
    weights = np.full((11, 16), -4.0)
    weights[:, [0, 5]] = 1
    write_motifs([DinucleotidePwm.of("ABC", weights)], tmp_path / "runs.dpwm")
    sites = {100: "A" * 12, 300: "C" * 12}
    words = {start - 1: f"G{word}G" for start, word in (sites | {500: "AC" * 6}).items()}
    fasta = saved("g.fa", {"chr1": planted(700, words)})
    known = saved("k.bed", [("chr1", start, start + 12, "ABC") for start in sites])
    options = "--motifs", tmp_path / "runs.dpwm", "--pvalue", "1e-6", "-o", tmp_path / "a.parquet"
    cli("sites", known, fasta, *options)
    found = pl.read_parquet(tmp_path / "a.parquet").filter(gene="ABC", kind="single")
    assert found.select("sensitivity", "ppv").row(0) == (1, 1)
