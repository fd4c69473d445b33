"""The best motif of each gene and experiment, the runners-up, and those as good as the best."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from motifarena.arrays import Floats, Indices
from motifarena.selection.frames import Part, tabulate
from motifarena.selection.kinship import Kinship, Relations, is_kin
from motifarena.selection.values import Standing, Values

RUNNERS_UP = 10
CRITICAL_Z = 1.96


def best_per_gene(values: Values, kinship: Kinship) -> pl.DataFrame:
    parts = (
        {**group._asdict(), "family": kinship.family_of.get(group.gene), **winner}
        for group, standing in values.by_group()
        if (winner := _winner(standing, kinship.relations(group.gene)))
    )
    columns = """gene assay subset collection motif rank_score n_experiments n_tied metric value se
        motif_genes relation family motif_family
        family_collection family_motif family_motif_genes family_rank_score family_value"""
    return tabulate(parts, columns, values.motifs)


def best_per_experiment(values: Values, kinship: Kinship) -> pl.DataFrame:
    parts = (
        {**experiment, **winner}
        for experiment, standing in values.by_experiment()
        if (winner := _winner(standing, kinship.relations(*experiment["genes"])))
    )
    columns = """experiment assay genes passing collection motif metric value se n_tied
        motif_genes relation motif_family
        family_collection family_motif family_motif_genes family_value"""
    return tabulate(parts, columns, values.motifs)


def _winner(standing: Standing, relations: Relations) -> Part:
    """The winner, and beside one that is no kin, the best that is. Empty if nothing has a value."""
    best = standing.best()
    if best is None:
        return {}
    scores, kin = standing.rank_score, is_kin(relations)
    winner = {
        "column": best,
        "rank_score": scores[best],
        "n_experiments": len(standing),
        "n_tied": np.count_nonzero(scores == scores[best]),
        "metric": standing.metric,
        "value": standing.mean[best],
        "se": standing.se[best],
        "relation": relations[best],
    }
    if not kin[best] and (own := standing.best(kin)) is not None:
        winner |= {
            "family_column": own,
            "family_rank_score": scores[own],
            "family_value": standing.mean[own],
        }
    return winner


def top_motifs(values: Values, kinship: Kinship) -> pl.DataFrame:
    """For each gene, the first few motifs and all that are statistically as good as the best."""

    def parts() -> Iterator[Part]:
        for group, standing in values.by_group():
            if (best := standing.best()) is None:
                continue
            z = _shortfall_z(standing, best)
            as_good = z < CRITICAL_Z
            order = _leaders(standing, down_to=standing.rank_score[as_good].max())
            places = np.flatnonzero(as_good[order] | (np.arange(len(order)) < RUNNERS_UP))
            listed = order[places]
            yield {
                **group._asdict(),
                **_listing(standing, listed, kinship.relations(group.gene)),
                "position": places + 1,
                "z": z[listed],
                "as_good": as_good[listed],
            }

    columns = """gene assay subset position collection motif rank_score value se z as_good
        motif_genes relation"""
    return tabulate(parts(), columns, values.motifs)


def experiment_top_motifs(values: Values, kinship: Kinship) -> pl.DataFrame:
    def parts() -> Iterator[Part]:
        for experiment, standing in values.by_experiment():
            listed = _leaders(standing)[:RUNNERS_UP]
            listing = _listing(standing, listed, kinship.relations(*experiment["genes"]))
            yield {**experiment, **listing, "position": np.arange(len(listed)) + 1}

    columns = "experiment assay position collection motif metric value se motif_genes relation"
    return tabulate(parts(), columns, values.motifs)


def _leaders(standing: Standing, down_to: float = 1) -> Indices:
    """In order, the runners-up and all with a rank score `down_to` or better."""
    scores = standing.rank_score
    last = min(RUNNERS_UP, len(scores)) - 1
    cut = max(down_to, np.partition(scores, last)[last])
    columns = np.flatnonzero((scores <= cut) & standing.measured)
    return columns[scores[columns].argsort(kind="stable")]


def _listing(standing: Standing, columns: Indices, relations: Relations) -> Part:
    return {
        "column": columns,
        "rank_score": standing.rank_score[columns],
        "value": standing.mean[columns],
        "se": standing.se[columns],
        "relation": relations[columns],
    }


def _shortfall_z(standing: Standing, best: int) -> Floats:
    """How many standard errors each motif is behind `best`, in the assay where it is furthest.

    Only experiments where `best` has a value count. A motif that lacks one there gets NaN.
    """
    comparable = standing.select(~np.isnan(standing.value[:, best]))
    shortfalls = []
    for assay in comparable.by_assay.values():
        behind, se = assay.mean[best] - assay.mean, np.nan_to_num(assay.se)
        with np.errstate(divide="ignore", invalid="ignore"):
            shortfalls.append(np.where(behind == 0, 0.0, behind / np.hypot(se, se[best])))
    return np.asarray(np.max(shortfalls, axis=0))
