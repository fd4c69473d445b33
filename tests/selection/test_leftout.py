import polars as pl
import pytest


def test_the_choice_never_sees_what_it_is_evaluated_on(random_study, long_table):
    table = random_study.table("left_out")
    assert set(table["left_out"]) == {"experiment", "assay"}
    for row in table.to_dicts():
        rows = long_table.filter("passing", gene=row["gene"])
        is_held = pl.col(row["left_out"]) == row[row["left_out"]]
        rest = rows.filter(~is_held)
        scores = rest.group_by("collection", "motif").agg(pl.col("rank").product())
        collection, motif, _ = scores.sort("rank", "collection", "motif").row(0)
        held = rows.filter(is_held, collection=collection, motif=motif)
        assert (row["collection"], row["motif"]) == (collection, motif)
        assert row["n_chosen_on"] == rest["experiment"].n_unique()
        assert row["rank"] == pytest.approx(held["rank"].product() ** (1 / len(held)))
        assert row["value"] == pytest.approx(held["value"].mean())


def test_only_genes_with_several_passing_experiments_are_evaluated(told):
    assert set(told.table("left_out")["gene"]) == {"MAX"}
