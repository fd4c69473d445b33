import numpy as np
import polars as pl
import pytest
from scipy.stats import ttest_rel

from motifarena import InputError, versus
from motifarena.results.values import Values
from motifarena.selection.leaderboard import leaderboard

GENES = [f"G{number:03}" for number in range(200)]
EASE = np.random.default_rng(0).uniform(0.6, 0.9, len(GENES))


def board_of(collections, replicates):
    """Every motif is truly as good as any other of its gene. Each collection lists their genes."""
    rows = [
        (name, str(n), [GENES[g]]) for name, own in collections.items() for n, g in enumerate(own)
    ]
    motifs = pl.DataFrame(rows, ["collection", "motif", "genes"], orient="row")
    experiments = pl.DataFrame({"genes": [[gene] for gene in GENES] * replicates}).with_columns(
        experiment=pl.int_range(pl.len()),
        assay=pl.lit("chipseq"),
        metric=pl.lit("auc"),
        passing=True,
    )
    shape = len(experiments), len(motifs)
    value = np.random.default_rng(1).normal(np.tile(EASE, replicates)[:, None], 0.02, shape)
    values = Values(experiments, motifs.with_columns(kind=pl.lit("pwm")), [(value, value * 0)])
    return leaderboard(values, np.arange(len(motifs)))


@pytest.mark.parametrize("replicates", [1, 3])
def test_more_motifs_for_a_gene_bring_no_lead(replicates):
    board = board_of({"few": range(200), "many": [*range(200)] * 5}, replicates)
    assert board["as_good"].all()
    assert board["behind"].max() < 0.003


def test_covering_only_the_easy_genes_brings_no_lead():
    board = board_of({"all": range(200), "easy": np.flatnonzero(EASE > 0.8)}, 1)
    last = board.row(1, named=True)
    assert (last["collection"], last["as_good"]) == ("easy", False)
    assert last["n_covered"] == last["n_shared"] == (EASE > 0.8).sum()
    assert last["shared_low"] < 0 < last["shared_high"]


def test_an_interval_of_few_genes_stays_within_what_an_auc_can_be():
    experiments = pl.DataFrame({"experiment": ["a", "b"], "genes": [["A"], ["B"]]}).with_columns(
        assay=pl.lit("chipseq"), metric=pl.lit("auc"), passing=True
    )
    motifs = experiments.select("genes", collection=pl.lit("db"), motif="experiment")
    value = np.array([[0.99, 0.5], [0.5, 0.79]])
    values = Values(experiments, motifs.with_columns(kind=pl.lit("pwm")), [(value, value * 0)])
    board = leaderboard(values, np.arange(2))
    assert board.select("low", "value", "high").row(0) == pytest.approx((0.5, 0.89, 1))


def test_collections_are_compared_as_by_a_paired_t_test(random_study, long_table):
    found = versus("B", "c", random_study.folder)
    own = long_table.filter(assay="pbm", relation="same gene")
    means = own.pivot("collection", index="gene", values="value", aggregate_function="mean")
    shared = means.drop_nulls(["b", "c"])
    row = found.assays.filter(assay="pbm").row(0, named=True)
    expected = ttest_rel(shared["b"], shared["c"]).confidence_interval()
    assert (row["low"], row["high"]) == pytest.approx(expected)
    assert row["only_a"] == means["b"].count() - len(shared)
    assert not found.genes["paired"].any()


@pytest.mark.parametrize(
    ("a", "b", "cause"),
    [
        ("one", "srf", "not one of each"),
        ("elk1", "srf", "one:elk1 or two:elk1"),
        ("x", "one", "one, two"),
    ],
)
def test_names_that_do_not_make_a_comparison_are_refused(told, a, b, cause):
    with pytest.raises(InputError, match=cause):
        versus(a, b, told.folder)
