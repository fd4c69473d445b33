"""Each collection's motif for a gene, tested on experiments that did not choose it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from motifarena.arrays import Floats, Indices
from motifarena.results.values import Ranking, Values


class LeaveOneOut(NamedTuple):
    """Some motifs, of which each of a gene's experiments tests one, or the average of several."""

    columns: Indices
    weights: Floats
    """(experiments, columns). A row sums to 1, or to 0 where no motif has a value."""

    def values(self, ranking: Ranking) -> Floats:
        """For each experiment; NaN for none."""
        sums = (np.nan_to_num(ranking.value[:, self.columns]) * self.weights).sum(axis=1)
        return np.where(self.weights.any(axis=1), sums, np.nan)


def own_columns(values: Values) -> dict[str, list[int]]:
    """The motifs that their sources give to each gene. Another model without a gene is for all."""
    own = defaultdict(list)
    for column, (genes, kind) in enumerate(values.motifs.select("genes", "kind").rows()):
        for gene in genes or (() if kind in ("pwm", "dinucleotide") else values.gene_rows):
            own[gene].append(column)
    return dict(own)


def collections_by_gene(
    values: Values, firsts: Indices
) -> Iterator[tuple[str, Ranking, dict[str, LeaveOneOut]]]:
    """Each gene, its experiments, and the collections that have a motif of it."""
    own, collections = own_columns(values), values.motifs["collection"].to_numpy()
    for gene, ranking in values.by_gene():
        columns = np.array(own.get(gene, []), np.intp)
        held = {name: columns[collections[columns] == name] for name in set(collections[columns])}
        yield (
            gene,
            ranking,
            {name: leave_one_out(ranking, firsts[each]) for name, each in held.items()},
        )


def leave_one_out(ranking: Ranking, columns: Indices) -> LeaveOneOut:
    """Each experiment tests the motif that ranks best on the others, so more motifs bring no luck.

    With no other experiment, all tie, and share the weight.
    """
    columns = np.unique(columns)
    ranks, measured = ranking.log_rank[:, columns], ~np.isnan(ranking.value[:, columns])
    elsewhere = np.where(measured, ranks.sum(axis=0) - ranks, np.iinfo(ranks.dtype).max)
    chosen = measured & (elsewhere == elsewhere.min(axis=1, keepdims=True))
    return LeaveOneOut(columns, chosen / chosen.sum(axis=1, keepdims=True).clip(min=1))
