import polars as pl
import pytest
from polars.testing import assert_frame_equal

from motifarena import rank_motifs

GROUP = ["gene", "assay", "subset"]


def test_the_written_ranks_are_those_of_the_function(random_study):
    genes = random_study.table("experiments").select("experiment", gene="genes").explode("gene")
    assert_frame_equal(random_study.table("ranks"), rank_motifs(random_study.pairs(), genes))


def test_each_winner_has_the_lowest_rank_score(random_study):
    first = random_study.table("ranks").sort("rank_score", "collection", "motif")
    first = first.unique(GROUP, keep="first")
    best = random_study.table("best_per_gene").select(first.columns)
    assert_frame_equal(best, first, check_row_order=False)


def test_a_winners_mean_error_and_relation(random_study, long_table):
    keys = ["gene", "assay", "collection", "motif"]
    plain = long_table.group_by(keys).agg(
        pl.col("value").mean(),
        pl.col("se").pow(2).sum().sqrt() / pl.len(),
        pl.col("relation").first(),
        n_experiments=pl.len().cast(pl.Int64),
    )
    best = random_study.table("best_per_gene").filter(pl.col("assay") != "all", subset="all")
    expected = plain.join(best, on=keys, how="semi")
    assert_frame_equal(best.select(plain.columns), expected, check_row_order=False)
    assert best["relation"].n_unique() == 4


def test_an_unrelated_winner_has_the_familys_best_beside_it(told):
    columns = "motif", "relation", "family_motif", "family_value"
    gene = told.table("best_per_gene").filter(gene="SRF", assay="all", subset="all")
    experiment = told.table("best_per_experiment").filter(experiment="SRF_a")
    for table in (gene, experiment):
        assert table.select(columns).rows() == [("elk1", "other", "srf", 0.78)]


def test_ties_are_counted_and_go_to_the_first_collection(told):
    row = told.table("best_per_experiment").row(by_predicate=pl.col("experiment") == "ELK1_a")
    assert row[4:6] == ("one", "elk1")
    assert set(told.table("best_per_gene").filter(gene="ELK1")["n_tied"]) == {2}


def test_aucs_and_correlations_are_not_averaged_together(told):
    values = dict(told.table("best_per_gene").filter(gene="MAX")["assay", "value"].rows())
    assert values == {"all": None, "chipseq": pytest.approx(0.85), "pbm": 0.6, "selex": 0.9}


def test_without_paired_errors_no_motif_is_called_as_good_but_some_are_ruled_out(told):
    top = told.table("top_motifs").filter(assay="all", subset="passing")
    assert top.filter(gene="ELK1")["as_good"].to_list()[:4] == [True, None, None, False]
    assert top.filter(gene="MAX")["as_good"].to_list()[:2] == [True, False]


def test_a_null_value_is_never_listed(told):
    listed = told.table("experiment_top_motifs").filter(experiment="MAX_swapped")
    assert listed["value"].to_list() == [0.9, 0.8, 0.8, 0.54, 0.5, 0.5]
