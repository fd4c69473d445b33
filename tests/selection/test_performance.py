import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.stats import pearsonr, spearmanr

MOTIF = ["collection", "motif", "assay"]


def test_a_motifs_report_lists_its_top_passing_own_and_won_genes(random_study, long_table):
    score = pl.col("rank").cast(pl.Float64).product().over(*MOTIF, "gene")
    plain = (
        long_table.with_columns(score=score, mean_value=pl.col("value").mean().over(*MOTIF, "gene"))
        .with_columns(is_best=pl.col("score") == pl.col("score").min().over("gene", "assay"))
        .sort("value", descending=True)
        .unique([*MOTIF, "gene"], keep="first")
        .filter(
            (pl.col("value").rank("min", descending=True).over(MOTIF) <= 10)
            | (pl.col("value") > pl.when(assay="pbm").then(0.35).otherwise(0.75))
            | (pl.col("relation") == "same gene")
            | pl.col("is_best")
        )
        .select(*MOTIF, "gene", "relation", "experiment", "value", "rank", "mean_value", "is_best")
    )
    ours = random_study.table("motif_performance")
    assert_frame_equal(ours.select(plain.columns), plain, check_row_order=False)
    for _, report in ours.group_by(MOTIF, maintain_order=True):
        assert report["value"].is_sorted(descending=True)
        assert report["position"].to_list() == list(range(1, len(report) + 1))


def test_agreement_between_assays_matches_scipy(random_study, long_table):
    relations = {"same gene": ["same gene"], "same family": ["same gene", "same family"]}
    agreement = random_study.table("assay_agreement")
    assert set(agreement["motifs"]) == {"all", *relations}
    for gene, assay_a, assay_b, motifs, n_motifs, pearson in agreement.rows():
        rows = long_table.filter("passing", gene=gene)
        if motifs != "all":
            rows = rows.filter(pl.col("relation").is_in(relations[motifs]))
        wide = rows.pivot("assay", index=MOTIF[:2], values="value", aggregate_function="mean")
        assert n_motifs == len(wide)
        assert pearson == pytest.approx(pearsonr(wide[assay_a], wide[assay_b]).statistic)


def test_properties_stand_beside_the_mean_on_own_genes(random_study, long_table):
    own = long_table.filter(relation="same gene").unique([*MOTIF, "experiment"])
    plain = own.group_by(MOTIF).agg(pl.col("value").mean())
    properties = random_study.table("motif_properties")
    assert_frame_equal(properties.select(plain.columns), plain, check_row_order=False)
    trends = random_study.table("property_trends")
    assert len(trends) == 9
    for assay, name, _, spearman in trends.rows():
        points = properties.filter(assay=assay)
        assert spearman == pytest.approx(spearmanr(points[name], points["value"]).statistic)
