"""The aggregate rank score of every motif for every gene."""

from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np
import polars as pl

from motifarena.arrays import Floats
from motifarena.assays.registry import ASSAYS, scale_of
from motifarena.errors import InputError
from motifarena.results.values import Group, Values, block_rows

USUAL_METRICS = {name: assay.usual_metric for name, assay in ASSAYS.items()}

_MOTIF = ["collection", "motif"]
_EXPERIMENT = ["assay", "experiment"]
_SCHEMA = pl.Schema(
    {**dict.fromkeys([*Group._fields, *_MOTIF], pl.String()), "rank_score": pl.Float64()}
)


def rank_motifs(
    pairs: pl.DataFrame | pl.LazyFrame,
    genes: pl.DataFrame | pl.LazyFrame,
    metric: str | Mapping[str, str] | None = None,
) -> pl.DataFrame:
    """Each motif's geometric mean rank over each gene's experiments, best first.

    `pairs` has experiment, assay, collection, motif, metric and value, and `genes` has experiment
    and gene. A missing pair counts as null, and ranks last. Where an assay has several metrics,
    `metric` names the one that ranks, alone or by assay: by default auc, auc_top10 or pearson.
    The result has gene, assay, subset, collection, motif and rank_score.
    """
    pairs = _checked(pairs, "pairs", [*_EXPERIMENT, *_MOTIF, "metric"], "value")
    genes = _checked(genes, "genes", ["experiment", "gene"])
    experiments = _ranked_experiments(pairs, metric)
    if experiments.is_empty():
        return _SCHEMA.to_frame()
    motifs = _distinct(pairs, *_MOTIF)
    matrix = _as_matrix(pairs, experiments, motifs)
    thresholds = np.array([scale_of(name).passing for name in experiments["metric"]])
    experiments = _with_genes(experiments, genes).with_columns(
        passing=np.fmax.reduce(matrix, axis=1) > thresholds
    )
    blocks = np.array_split(matrix, -(-len(matrix) // block_rows(len(motifs))))
    values = Values(experiments, motifs, ((block, np.empty(0)) for block in blocks))
    return pl.concat(rank_tables(values))


def rank_tables(values: Values) -> Iterator[pl.DataFrame]:
    """The `ranks` table in one or more chunks: it is as large as all the pairs."""
    if not values.gene_rows:
        yield _SCHEMA.to_frame()
    motifs = values.motifs.select(_MOTIF)
    rankings = ((group, ranking.rank_score) for group, ranking in values.by_group())
    while batch := list(islice(rankings, block_rows(len(motifs)))):
        groups = pl.DataFrame([group for group, _ in batch], Group._fields, orient="row")
        scores = np.array([score for _, score in batch])
        order = scores.argsort(axis=1, kind="stable")
        yield (
            groups[np.arange(len(batch)).repeat(len(motifs))]
            .hstack(motifs[order.ravel()])
            .with_columns(rank_score=np.take_along_axis(scores, order, axis=1).ravel())
        )


def _checked(
    table: pl.DataFrame | pl.LazyFrame, name: str, labels: list[str], *numbers: str
) -> pl.LazyFrame:
    present = table.collect_schema().names()
    if missing := [column for column in (*labels, *numbers) if column not in present]:
        raise InputError(f"`{name}` lacks the column {', '.join(missing)}")
    return table.lazy().select(
        pl.col(labels).cast(pl.String), *(pl.col(column).cast(pl.Float64) for column in numbers)
    )


def _distinct(pairs: pl.LazyFrame, *labels: str) -> pl.DataFrame:
    rows = pairs.select(labels).unique().sort(labels).collect()
    if incomplete := [label for label in labels if rows[label].has_nulls()]:
        raise InputError(f"`pairs` has rows with no {incomplete[0]}")
    return rows


def _ranked_experiments(
    pairs: pl.LazyFrame, metric: str | Mapping[str, str] | None
) -> pl.DataFrame:
    """Each experiment, with its assay and the metric that ranks."""
    present = _distinct(pairs, *_EXPERIMENT, "metric")
    chosen = {
        assay: _ranking_metric(assay, sorted(metrics), metric)
        for assay, metrics in present.group_by("assay").agg(pl.col("metric").unique()).rows()
    }
    if isinstance(metric, str) and chosen and metric not in chosen.values():
        raise InputError(f"no assay has the metric {metric!r}")
    ranks = pl.col("assay").replace_strict(chosen, return_dtype=pl.String)
    return present.filter(pl.col("metric") == ranks)


def _ranking_metric(assay: str, present: list[str], asked: str | Mapping[str, str] | None) -> str:
    listed = ", ".join(present)
    if isinstance(asked, Mapping) and assay in asked:
        if asked[assay] not in present:
            raise InputError(f"{assay} has no metric {asked[assay]!r}, only {listed}")
        return asked[assay]
    for candidate in (asked, USUAL_METRICS.get(assay)):
        if isinstance(candidate, str) and candidate in present:
            return candidate
    if len(present) > 1:
        raise InputError(f"{assay} has several metrics ({listed}): say which ranks with `metric`")
    return present[0]


def _as_matrix(pairs: pl.LazyFrame, experiments: pl.DataFrame, motifs: pl.DataFrame) -> Floats:
    cells = (
        pairs.join(experiments.lazy().with_row_index("row"), on=[*_EXPERIMENT, "metric"])
        .join(motifs.lazy().with_row_index("column"), on=_MOTIF)
        .select("value", cell=pl.col("row").cast(pl.Int64) * len(motifs) + pl.col("column"))
        .collect()
    )
    matrix = np.full((len(experiments), len(motifs)), np.nan)
    places = cells["cell"].to_numpy()
    counts = np.bincount(places)
    if counts.max() > 1:
        row, column = divmod(int(counts.argmax()), len(motifs))
        motif, experiment = motifs["motif"][column], experiments["experiment"][row]
        raise InputError(f"`pairs` has more than one value for {motif} on {experiment}")
    matrix.ravel()[places] = cells["value"].to_numpy()
    return matrix


def _with_genes(experiments: pl.DataFrame, genes: pl.LazyFrame) -> pl.DataFrame:
    """Genes match whatever their case, and are spelt as they first are."""
    gene = pl.col("gene")
    lists = (
        genes.drop_nulls()
        .with_columns(gene.first().over(gene.str.to_uppercase()))
        .group_by("experiment")
        .agg(genes=gene.unique())
        .collect()
    )
    joined = experiments.join(lists, on="experiment", how="left", maintain_order="left")
    return joined.with_columns(pl.col("genes").fill_null([]))
