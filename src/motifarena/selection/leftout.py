"""How well a gene's motif does on data that had no say in choosing it."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from motifarena.results.values import PASSING, Ranking, Values
from motifarena.selection.frames import Part, tabulate


def left_out(values: Values) -> pl.DataFrame:
    """Leave out each of a gene's passing experiments in turn, and then each of its assays."""

    def parts() -> Iterator[Part]:
        for gene, whole in values.by_gene(PASSING):
            total = whole.log_rank.sum(axis=0)
            for label, held in _held_out(whole):
                column = int((total - held.log_rank.sum(axis=0)).argmin())
                yield {
                    "gene": gene,
                    **label,
                    "column": column,
                    "n_chosen_on": len(whole) - len(held),
                    "rank": held.rank_score[column],
                    "n_motifs": len(values.motifs),
                    "metric": held.metric,
                    "value": held.mean[column],
                    "best_value": np.fmax.reduce(held.mean),
                }

    columns = """gene left_out assay experiment collection motif n_chosen_on rank n_motifs metric
        value best_value"""
    return tabulate(parts(), columns, values.motifs)


def _held_out(whole: Ranking) -> Iterator[tuple[Part, Ranking]]:
    values, assays = whole.values, whole.by_assay
    for row in whole.rows if len(whole) > 1 else ():
        label = {"left_out": "experiment", "assay": values.assays[row]}
        yield {**label, "experiment": values.names[row]}, Ranking(values, np.array([row]))
    for assay, ranking in assays.items() if len(assays) > 1 else ():
        yield {"left_out": "assay", "assay": assay}, ranking
