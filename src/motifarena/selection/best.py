"""The best motif of each gene and experiment, the runners-up, and those as good as the best."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from motifarena.arrays import Indices
from motifarena.results.differences import PairedErrors
from motifarena.results.relations import FamilyRelations, Relations, is_related
from motifarena.results.values import Ranking, Values
from motifarena.selection.frames import Part, tabulate
from motifarena.selection.shortfall import shortfalls

RUNNERS_UP = 10


def best_per_gene(values: Values, relatives: FamilyRelations) -> pl.DataFrame:
    parts = (
        {**group._asdict(), "family": relatives.family_of.get(group.gene), **winner}
        for group, ranking in values.by_group()
        if (winner := _winner(ranking, relatives.relations(group.gene)))
    )
    columns = """gene assay subset collection motif rank_score n_experiments n_tied metric value se
        motif_genes relation family motif_family
        family_collection family_motif family_motif_genes family_rank_score family_value"""
    return tabulate(parts, columns, values.motifs)


def best_per_experiment(values: Values, relatives: FamilyRelations) -> pl.DataFrame:
    parts = (
        {**experiment, **winner}
        for experiment, ranking in values.by_experiment()
        if (winner := _winner(ranking, relatives.relations(*experiment["genes"])))
    )
    columns = """experiment assay genes passing collection motif metric value se n_tied
        motif_genes relation motif_family
        family_collection family_motif family_motif_genes family_value"""
    return tabulate(parts, columns, values.motifs)


def _winner(ranking: Ranking, relations: Relations) -> Part:
    """The winner and, if it is unrelated, the best related motif. Empty if nothing has a value."""
    best = ranking.best()
    if best is None:
        return {}
    scores, related = ranking.rank_score, is_related(relations)
    winner = {
        "column": best,
        "rank_score": scores[best],
        "n_experiments": len(ranking),
        "n_tied": np.count_nonzero(scores == scores[best]),
        "metric": ranking.metric,
        "value": ranking.mean[best],
        "se": ranking.se[best],
        "relation": relations[best],
    }
    if not related[best] and (own := ranking.best(related)) is not None:
        winner |= {
            "family_column": own,
            "family_rank_score": scores[own],
            "family_value": ranking.mean[own],
        }
    return winner


def top_motifs(values: Values, relatives: FamilyRelations, errors: PairedErrors) -> pl.DataFrame:
    """For each gene, the first few motifs and those that may be as good as the best."""

    def parts() -> Iterator[Part]:
        for group, ranking in values.by_group():
            if (best := ranking.best()) is None:
                continue
            behind = shortfalls(ranking, best, errors)
            wanted = behind.possible & behind.paired
            wanted[behind.nearest()] = True
            order = leaders(ranking, down_to=ranking.rank_score[wanted].max())
            places = np.flatnonzero(wanted[order] | (np.arange(len(order)) < RUNNERS_UP))
            listed = order[places]
            originals = np.unique(errors.firsts[listed], return_index=True)[1]
            yield {
                **group._asdict(),
                **_listing(ranking, listed, relatives.relations(group.gene)),
                "position": places + 1,
                "z": behind.z[listed],
                "as_good": behind.possible[listed],
                "paired": behind.paired[listed],
                "is_copy": ~np.isin(np.arange(len(listed)), originals),
            }

    columns = """gene assay subset position collection motif rank_score value se z as_good
        motif_genes relation paired is_copy"""
    # Without a paired error, a motif can be shown to be worse, but not to be as good.
    settled = pl.when(pl.col("paired") | ~pl.col("as_good")).then("as_good")
    return tabulate(parts(), columns, values.motifs).with_columns(settled)


def experiment_top_motifs(values: Values, relatives: FamilyRelations) -> pl.DataFrame:
    def parts() -> Iterator[Part]:
        for experiment, ranking in values.by_experiment():
            listed = leaders(ranking)[:RUNNERS_UP]
            listing = _listing(ranking, listed, relatives.relations(*experiment["genes"]))
            yield {**experiment, **listing, "position": np.arange(len(listed)) + 1}

    columns = "experiment assay position collection motif metric value se motif_genes relation"
    return tabulate(parts(), columns, values.motifs)


def leaders(ranking: Ranking, down_to: float = 1) -> Indices:
    """In order, the runners-up and all with a rank score `down_to` or better."""
    scores = ranking.rank_score
    last = min(RUNNERS_UP, len(scores)) - 1
    cut = max(down_to, np.partition(scores, last)[last])
    columns = np.flatnonzero((scores <= cut) & ranking.measured)
    return columns[scores[columns].argsort(kind="stable")]


def _listing(ranking: Ranking, columns: Indices, relations: Relations) -> Part:
    return {
        "column": columns,
        "rank_score": ranking.rank_score[columns],
        "value": ranking.mean[columns],
        "se": ranking.se[columns],
        "relation": relations[columns],
    }
