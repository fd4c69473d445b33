"""The values that rank motifs, and how the motifs stand on any set of experiments."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from motifarena.arrays import Floats, Indices, Mask
from motifarena.errors import InputError
from motifarena.metrics.measured import Scale
from motifarena.results.folder import IS_MATRIX, Results
from motifarena.results.grid import Grid
from motifarena.results.logranks import LogRanks, geometric_mean, log_ranks

ALL = "all"
ALL_COLLECTIONS = "all collections"
PASSING = "passing"
BLOCK_CELLS = 1 << 19


def block_rows(n_motifs: int) -> int:
    """How many rows to work on at once."""
    return BLOCK_CELLS // n_motifs + 1


class Group(NamedTuple):
    """What one ranking is for."""

    gene: str
    assay: str
    subset: str


class Values:
    """One value for each scored experiment (a row) and motif (a column).

    `experiments` has experiment, assay, genes, metric and passing. `motifs` is sorted by collection
    and motif, so the first of tied columns is the one that wins. `blocks` holds the values and
    standard errors of consecutive rows, with NaN for null.
    """

    def __init__(
        self,
        experiments: pl.DataFrame,
        motifs: pl.DataFrame,
        blocks: Iterable[tuple[Floats, Floats]],
    ) -> None:
        self.experiments, self.motifs = experiments, motifs
        self.names, self.assays, self.metrics = (
            experiments[name].to_numpy() for name in ("experiment", "assay", "metric")
        )
        self.passing: Mask = experiments["passing"].to_numpy()
        self.value, self.se = Grid(len(motifs), np.float64), Grid(len(motifs), np.float64)
        self.log_rank = Grid(len(motifs), np.int64)
        for value, se in blocks:
            self.value.append(value)
            self.se.append(se)
            self.log_rank.append(log_ranks(value))

    @cached_property
    def gene_rows(self) -> dict[str, Indices]:
        """The experiments of each gene, with the genes in order."""
        rows: dict[str, list[int]] = {}
        for row, genes in enumerate(self.experiments["genes"].to_list()):
            for gene in genes:
                rows.setdefault(gene, []).append(row)
        return {gene: np.array(rows[gene]) for gene in sorted(rows)}

    def everything(self) -> "Ranking":
        return Ranking(self, np.arange(len(self.experiments)))

    def by_experiment(self) -> Iterator[tuple[dict[str, Any], "Ranking"]]:
        for row, experiment in enumerate(self.experiments.iter_rows(named=True)):
            yield experiment, Ranking(self, np.array([row]))

    def by_gene(self, subset: str = ALL) -> Iterator[tuple[str, "Ranking"]]:
        """Each gene that has experiments in `subset`."""
        for gene, rows in self.gene_rows.items():
            if ranking := Ranking(self, rows).within(subset):
                yield gene, ranking

    def by_group(self) -> Iterator[tuple[Group, "Ranking"]]:
        for gene, whole in self.by_gene():
            for assay, subset, ranking in whole.parts():
                yield Group(gene, assay, subset), ranking


class Ranking:
    """How the motifs do on some experiments. Arrays are (experiments, motifs), or (motifs,)."""

    def __init__(self, values: Values, rows: Indices) -> None:
        self.values, self.rows = values, rows

    def __len__(self) -> int:
        return len(self.rows)

    def select(self, wanted: Mask) -> "Ranking":
        # Most selections keep everything, and then what is computed already is kept too.
        return self if wanted.all() else Ranking(self.values, self.rows[wanted])

    def within(self, subset: str) -> "Ranking":
        return self if subset == ALL else self.select(self.values.passing[self.rows])

    @property
    def by_assay(self) -> dict[str, "Ranking"]:
        assays = self.values.assays[self.rows]
        return {assay: self.select(assays == assay) for assay in sorted(set(assays))}

    def parts(self) -> Iterator[tuple[str, str, "Ranking"]]:
        """By assay and subset: all assays and each, on all experiments and on those that pass."""
        for assay, part in {ALL: self, **self.by_assay}.items():
            for subset in (ALL, PASSING):
                if ranking := part.within(subset):
                    yield assay, subset, ranking

    def blocks(self) -> Iterator[Floats]:
        """The values a few rows at a time, for more experiments than should be in memory."""
        step = block_rows(len(self.values.motifs))
        for start in range(0, len(self), step):
            yield self.values.value[self.rows[start : start + step]]

    @cached_property
    def metric(self) -> str | None:
        """None where the experiments have different metrics."""
        metrics = set(self.values.metrics[self.rows])
        return metrics.pop() if len(metrics) == 1 else None

    @property
    def scale(self) -> Scale:
        """Of the experiments of one assay."""
        from motifarena.assays.registry import scale_of  # slow to import, and `show` needs none

        return scale_of(self.values.metrics[self.rows[0]])

    @cached_property
    def value(self) -> Floats:
        return self.values.value[self.rows]

    @cached_property
    def log_rank(self) -> LogRanks:
        return self.values.log_rank[self.rows]

    @cached_property
    def rank_score(self) -> Floats:
        return geometric_mean(self.log_rank.sum(axis=0), len(self))

    @cached_property
    def measured(self) -> Mask:
        """The motifs that have any value."""
        return np.asarray(~np.isnan(self.value).all(axis=0))

    @cached_property
    def mean(self) -> Floats:
        """NaN for a motif that lacks a value, and for all where the metrics differ."""
        return self._if_one_metric(self.value.mean(axis=0))

    @cached_property
    def se(self) -> Floats:
        """The standard error of `mean`."""
        variance = np.square(self.values.se[self.rows]).sum(axis=0)
        return self._if_one_metric(np.sqrt(variance) / len(self))

    def _if_one_metric(self, numbers: Floats) -> Floats:
        return numbers if self.metric else np.full_like(numbers, np.nan)

    def best(self, among: Mask | None = None) -> int | None:
        """The column of the winner; None if no motif `among` those allowed has a value."""
        return lowest(self.rank_score, self.measured if among is None else self.measured & among)


def lowest(scores: NDArray[Any], allowed: Mask) -> int | None:
    """The first column with the lowest score of those allowed, if any is."""
    columns = np.flatnonzero(allowed)
    return int(columns[scores[columns].argmin()]) if len(columns) else None


def load_values(results: Results, *, every_kind: bool = False) -> Values:
    """Each scored experiment's ranking metric, for the matrices or for all contestants."""
    experiments = (
        results.table("experiments")
        .filter(status="ok")
        .select("experiment", "assay", "genes", "metric", "passing")
    )
    motifs = results.scan("motifs").drop("matrix").with_row_index().collect()
    width, motifs = len(motifs), motifs.filter(every_kind | IS_MATRIX).sort("collection", "motif")
    blocks = _blocks(results, experiments, width, motifs["index"].to_numpy())
    return Values(experiments, motifs, blocks)


def _blocks(
    results: Results, experiments: pl.DataFrame, width: int, order: Indices
) -> Iterator[tuple[Floats, Floats]]:
    """Pairs are stored by experiment and then by motif, so rows need no look-up."""
    for (assay, metric), expected in experiments.group_by("assay", "metric", maintain_order=True):
        pairs = (
            results.pairs().filter(assay=assay, metric=metric).select("experiment", "value", "se")
        )
        names: list[str] = []
        for block in _whole_rows(pairs, width):
            names += block["experiment"].gather_every(width).to_list()
            value, se = block["value", "se"].to_numpy().T.reshape(2, -1, width).take(order, axis=2)
            yield value, se
        if names != expected["experiment"].to_list():
            cause = f"the {assay} pairs are not those of experiments.parquet: run the study again"
            raise InputError(cause, results.folder)


def _whole_rows(pairs: pl.LazyFrame, width: int) -> Iterator[pl.DataFrame]:
    pending = pairs.collect_schema().to_frame()
    for batch in pairs.collect_batches(chunk_size=block_rows(width) * width):
        pending = pending.vstack(batch)
        whole = len(pending) // width * width
        yield pending[:whole]
        pending = pending[whole:]
