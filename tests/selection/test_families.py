import polars as pl
import pytest
from polars.testing import assert_frame_equal

COUNT = pl.len().cast(pl.Int64)


def assert_same(ours, plain):
    assert len(plain) > 2
    assert_frame_equal(ours.select(plain.columns), plain, check_row_order=False)


@pytest.mark.parametrize("collection", ["all collections", "a", "b"])
def test_origins_rank_each_collection_alone(random_study, long_table, collection):
    rows = long_table.filter("passing")
    if collection != "all collections":
        rows = rows.filter(collection=collection)
    plain = (
        rows.with_columns(rank=pl.col("value").rank(descending=True).over("experiment", "gene"))
        .group_by("gene", "assay", "collection", "motif", "relation")
        .agg(pl.col("rank").product())
        .sort("rank", "collection", "motif")
        .unique(["gene", "assay"], keep="first")
        .group_by("assay", "relation")
        .agg(count=COUNT)
    )
    ours = random_study.table("origins").filter(level="gene", subset="passing")
    assert_same(ours.filter(pl.col("assay") != "all", collection=collection), plain)


def test_origins_of_the_experiments_winners(random_study):
    plain = random_study.table("best_per_experiment").group_by("assay", "relation").agg(count=COUNT)
    ours = random_study.table("origins").filter(level="experiment", subset="all")
    assert_same(ours.filter(collection="all collections"), plain)


def test_family_performance_is_the_mean_over_pairs(random_study, long_table):
    plain = (
        long_table.with_columns(pl.col("motif_family").str.split("::"), gene_family="family")
        .drop_nulls(["motif_family", "gene_family"])
        .explode("motif_family")
        .unique(["experiment", "collection", "motif", "motif_family", "gene_family"])
        .group_by("assay", "metric", "motif_family", "gene_family")
        .agg(
            pl.col("value").mean(),
            n_motifs=pl.struct("collection", "motif").n_unique().cast(pl.Int64),
            n_experiments=pl.col("experiment").n_unique().cast(pl.Int64),
        )
    )
    assert_same(random_study.table("family_performance"), plain)


def test_null_values_are_left_out_of_a_familys_mean(told):
    selex = told.table("family_performance").filter(assay="selex")
    assert dict(selex["motif_family", "n_motifs"].rows()) == {"Ets": 3, "MADS": 2, "ZIP": 1}


def test_flows_count_best_and_good_pairs(random_study, long_table):
    families = pl.col("motif_family"), pl.col("family").alias("gene_family")
    means = long_table.group_by(
        "gene", "assay", "collection", "motif", *(name.fill_null("unknown") for name in families)
    ).agg(pl.col("value").mean())
    kinds = {
        "best": pl.col("value") == pl.col("value").max().over("gene", "assay"),
        "good": pl.col("value") >= pl.when(assay="pbm").then(0.3).otherwise(0.75),
    }
    for kind, wanted in kinds.items():
        plain = (
            means.filter(wanted).group_by("assay", "motif_family", "gene_family").agg(count=COUNT)
        )
        assert_same(random_study.table("family_flows").filter(kind=kind), plain)
