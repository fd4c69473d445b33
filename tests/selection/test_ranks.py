import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from motifarena import InputError, rank_motifs
from motifarena.assays.registry import ASSAYS, scale_of
from motifarena.selection.ranks import USUAL_METRICS

KEYS = ["gene", "assay", "subset", "collection", "motif"]
GENES = pl.DataFrame({"experiment": ["e"], "gene": ["G"]})


def pairs_of(*rows, assay="selex"):
    table = pl.DataFrame(rows, ["motif", "metric", "value"], orient="row")
    return table.with_columns(experiment=pl.lit("e"), assay=pl.lit(assay), collection=pl.lit("c"))


def plain_ranks(pairs, genes):
    threshold = pl.when(metric="pearson").then(0.35).otherwise(0.75)
    ranked = pairs.with_columns(
        rank=pl.col("value").fill_null(-9).rank(descending=True).over("experiment"),
        passing=(pl.col("value") > threshold).any().over("experiment"),
    ).join(genes, on="experiment")
    ranked = pl.concat([ranked, ranked.with_columns(assay=pl.lit("all"))])
    subsets = {"all": ranked, "passing": ranked.filter("passing")}
    ranked = pl.concat(rows.with_columns(subset=pl.lit(name)) for name, rows in subsets.items())
    return ranked.group_by(KEYS).agg(rank_score=pl.col("rank").log().mean().exp())


@pytest.mark.parametrize("collection", ["hocomoco", "jaspar"])
def test_reproduces_the_papers_rank_scores(shared, collection):
    def read(name):
        return pl.read_csv(shared / "published" / name, separator="\t")

    pairs = (
        read(f"selex_top10_{collection}.tsv.gz")
        .unpivot(index="experiment", variable_name="motif")
        .with_columns(
            assay=pl.lit("selex"), collection=pl.lit(collection), metric=pl.lit("auc_top10")
        )
    )
    ranks = rank_motifs(pairs, read("selex_experiment_genes.tsv"))
    ours = ranks.filter(assay="selex", subset="all")
    paper = read(f"selex_top10_{collection}_best_per_gene.tsv")
    winners = paper.join(ours.unique("gene", keep="first"), on="gene")
    same_motifs = paper.join(ours, on=["gene", "motif"])
    for matched in (winners, same_motifs):
        assert len(matched) == 402
        assert (matched["rank_score"] - matched["rank_score_right"]).abs().max() < 1e-9


@pytest.mark.parametrize("seed", range(5))
def test_matches_a_plain_reference_whatever_the_order_of_rows(seed):
    rng = np.random.default_rng(seed)
    experiments = pl.DataFrame(
        {"experiment": list("abcdefgh"), "assay": rng.choice(["chipseq", "pbm"], 8)}
    ).with_columns(metric=pl.col("assay").replace({"chipseq": "auc", "pbm": "pearson"}))
    motifs = pl.DataFrame({"collection": list("yyyxxx"), "motif": list("cbacba")})
    choices = [np.nan, 0.1, 0.2, 0.35, 0.75, 0.9]
    pairs = experiments.join(motifs, how="cross").with_columns(value=rng.choice(choices, 48))
    pairs = pairs.fill_nan(None)
    genes = pl.DataFrame({"experiment": list("abcdefgaz"), "gene": list("AAABBCCBD")})
    ranks = rank_motifs(pairs.sample(fraction=1, shuffle=True, seed=seed), genes)
    assert_frame_equal(ranks, plain_ranks(pairs, genes), check_row_order=False, rel_tol=1e-9)
    assert ranks.equals(rank_motifs(pairs.lazy(), genes.reverse()))


def test_equal_products_tie_and_go_to_the_first_name():
    orders = {"e1": "bacdefghij", "e2": "cdefaghijb"}  # b is 1 × 10, and a is 2 × 5.
    rows = [
        (experiment, "chipseq", "c", motif, "auc", 1 - place / 100)
        for experiment, order in orders.items()
        for place, motif in enumerate(order)
    ]
    columns = ["experiment", "assay", "collection", "motif", "metric", "value"]
    genes = pl.DataFrame({"experiment": ["e1", "e2"], "gene": ["Max", "MAX"]})
    ranks = rank_motifs(pl.DataFrame(rows, columns, orient="row"), genes)
    tied = ranks.filter(pl.col("motif").is_in(["a", "b"]), assay="all", subset="all")
    assert tied.select("gene", "motif").rows() == [("Max", "a"), ("Max", "b")]
    assert tied["rank_score"][0] == tied["rank_score"][1] == pytest.approx(10**0.5)


@pytest.mark.parametrize(
    ("metric", "winner"), [(None, "a"), ("auc_top50", "b"), ({"selex": "auc_top50"}, "b")]
)
def test_the_metric_that_ranks(metric, winner):
    pairs = pairs_of(
        ("a", "auc_top50", 0.6), ("b", "auc_top50", 0.7), ("a", "auc_top10", 0.9),
        ("b", "auc_top10", 0.8),
    )  # fmt: skip
    assert rank_motifs(pairs, GENES, metric)["motif"][0] == winner


@pytest.mark.parametrize(
    ("pairs", "metric", "message"),
    [
        (pairs_of(("a", "x", 1.0), ("a", "y", 1.0)), None, r"several metrics \(x, y\)"),
        (pairs_of(("a", "x", 1.0)), "y", "no assay has the metric 'y'"),
        (pairs_of(("a", "x", 1.0)), {"selex": "y"}, "selex has no metric 'y', only x"),
        (pairs_of(("a", "x", 1.0), ("a", "x", 0.5)), None, "more than one value for a on e"),
        (pairs_of(("a", "x", 1.0), (None, "x", 0.5)), None, "rows with no motif"),
        (pairs_of(("a", "x", 1.0)).drop("assay"), None, "lacks the column assay"),
    ],
)
def test_ambiguous_input_is_refused(pairs, metric, message):
    with pytest.raises(InputError, match=message):
        rank_motifs(pairs, GENES, metric)


def test_no_pairs_or_no_genes_give_an_empty_table():
    pairs = pairs_of(("a", "x", 1.0))
    for ranks in (rank_motifs(pairs.clear(), GENES), rank_motifs(pairs, GENES.clear())):
        assert ranks.is_empty()
        assert ranks.columns == [*KEYS, "rank_score"]


@pytest.mark.parametrize("assay", ASSAYS)
def test_the_usual_metric_and_its_threshold_are_the_protocols(assay):
    settings = ASSAYS[assay].settings()
    assert USUAL_METRICS[assay] == settings.all_metrics[0]
    assert scale_of(USUAL_METRICS[assay]).passing == settings.passing
