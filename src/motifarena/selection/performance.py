"""What each motif predicts, whether assays agree on it, and what good motifs have in common."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import polars as pl

from motifarena.arrays import Floats
from motifarena.results.logranks import geometric_mean
from motifarena.results.relations import FamilyRelations, Relation, is_related
from motifarena.results.values import PASSING, Ranking, Values
from motifarena.selection.frames import Part, tabulate

TOP_GENES = 10
PROPERTIES = ("length", "information_content", "gc_content")
MIN_POINTS = 3
"""The fewest points for a correlation: any two lie on a line."""


def _by_gene_and_assay(values: Values) -> Iterator[tuple[str, str, Ranking]]:
    for gene, whole in values.by_gene():
        for assay, ranking in whole.by_assay.items():
            yield gene, assay, ranking


def motif_performance(values: Values, relatives: FamilyRelations) -> pl.DataFrame:
    """For each motif and assay, the genes that it predicts best (Tables 1 to 3)."""
    floors = _top_gene_floors(values)

    def parts() -> Iterator[Part]:
        for gene, assay, ranking in _by_gene_and_assay(values):
            relations, peak = relatives.relations(gene), np.fmax.reduce(ranking.value)
            is_best = ranking.rank_score == ranking.rank_score.min()
            notable = (peak >= floors[assay]) | (peak > ranking.scale.passing)
            wanted = notable | is_best | (relations == Relation.SAME_GENE)
            columns = np.flatnonzero(wanted & ranking.measured)
            places = (ranking.value[:, columns] == peak[columns]).argmax(axis=0)
            yield {
                "column": columns,
                "assay": assay,
                "gene": gene,
                "relation": relations[columns],
                "row": ranking.rows[places],
                "metric": ranking.metric,
                "value": peak[columns],
                "rank": geometric_mean(ranking.log_rank[places, columns], 1),
                "mean_value": ranking.mean[columns],
                "n_experiments": len(ranking),
                "is_best": is_best[columns],
            }

    columns = """collection motif assay position gene relation row metric value rank mean_value
        n_experiments is_best"""
    keys = ["collection", "motif", "assay"]
    return (
        tabulate(parts(), columns, values.motifs)
        .sort(*keys, -pl.col("value"), maintain_order=True)
        .with_columns(
            position=pl.int_range(1, pl.len() + 1).over(keys),
            row=pl.lit(values.experiments["experiment"]).gather("row"),
        )
        .rename({"row": "experiment"})
    )


def _top_gene_floors(values: Values) -> dict[str, Floats]:
    """By assay, the value that puts a gene among each motif's first few."""
    columns = np.arange(len(values.motifs))
    tops = {assay: np.full((len(columns), TOP_GENES), -np.inf) for assay in set(values.assays)}
    for _, assay, ranking in _by_gene_and_assay(values):
        top, least = tops[assay], tops[assay].argmin(axis=1)
        top[columns, least] = np.fmax(top[columns, least], np.fmax.reduce(ranking.value))
    return {assay: top.min(axis=1) for assay, top in tops.items()}


def assay_agreement(values: Values, relatives: FamilyRelations) -> pl.DataFrame:
    """For each gene, the correlation between two assays of the motifs' mean values."""

    def parts() -> Iterator[Part]:
        for gene, whole in values.by_gene(PASSING):
            relations = relatives.relations(gene)
            sets = {
                Relation.SAME_GENE.label: relations == Relation.SAME_GENE,
                Relation.SAME_FAMILY.label: is_related(relations),
                "all": np.ones(len(relations), bool),
            }
            for (assay_a, a), (assay_b, b) in combinations(whole.by_assay.items(), 2):
                for label, members in sets.items():
                    usable = members & np.isfinite(a.mean + b.mean)
                    if usable.sum() >= MIN_POINTS:
                        yield {
                            "gene": gene,
                            "assay_a": assay_a,
                            "assay_b": assay_b,
                            "motifs": label,
                            "n_motifs": usable.sum(),
                            "pearson": _pearson(a.mean[usable], b.mean[usable]),
                        }

    return tabulate(parts(), "gene assay_a assay_b motifs n_motifs pearson")


def _pearson(x: Floats, y: Floats) -> float:
    """NaN if either is constant. Not `corrcoef`, whose sums depend on the number of threads."""
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return np.nan
    x, y = x - x.mean(), y - y.mean()
    return float((x * y).sum() / np.sqrt((x * x).sum() * (y * y).sum()))


def motif_properties(values: Values, relatives: FamilyRelations) -> pl.DataFrame:
    """Each motif's length, information and GC content, and its mean on its own genes' data."""
    parts = (
        {
            "assay": assay,
            "metric": ranking.metric,
            "column": np.tile(own, len(ranking)),
            "row": ranking.rows.repeat(len(own)),
            "value": ranking.value[:, own].ravel(),
        }
        for gene, assay, ranking in _by_gene_and_assay(values)
        if (own := relatives.gene_columns.get(gene))
    )
    keys = ["assay", "metric", "collection", "motif"]
    means = (
        tabulate(parts, "assay metric collection motif row value", values.motifs)
        .drop_nulls("value")
        .unique()  # An experiment on both partners of a dimer counts once.
        .group_by(keys)
        .agg(pl.col("value").sort(), n_experiments=pl.len().cast(pl.Int64))
        .with_columns(pl.col("value").list.mean())  # Summed in one order, whatever the threads.
    )
    described = means.join(values.motifs, on=["collection", "motif"]).sort(keys)
    return described.select(*keys, *PROPERTIES, "value", "n_experiments")


def property_trends(properties: pl.DataFrame) -> pl.DataFrame:
    """Spearman's correlation between each property and performance, from `motif_properties`."""
    parts = (
        {
            "assay": assay,
            "property": name,
            "n_motifs": len(motifs),
            "spearman": _pearson(motifs[name].rank().to_numpy(), motifs["value"].rank().to_numpy()),
        }
        for (assay,), motifs in properties.group_by("assay", maintain_order=True)
        for name in PROPERTIES
        if len(motifs) >= MIN_POINTS
    )
    return tabulate(parts, "assay property n_motifs spearman")
