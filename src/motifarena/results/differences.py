"""The paired errors that a study stores, and what stands in where it has none."""

from typing import NamedTuple

import numpy as np
import polars as pl

from motifarena.arrays import Floats, Indices, Mask
from motifarena.results.folder import Results
from motifarena.results.identical import first_copies
from motifarena.results.values import Ranking, Values

DIFFERENCES = "differences"
_MOTIF, _OTHER = ["collection", "motif"], ["other_collection", "other_motif"]
SCHEMA = pl.Schema(
    dict.fromkeys(["experiment", *_MOTIF, *_OTHER], pl.String())
    | dict.fromkeys(["difference", "se"], pl.Float64())
)


class Errors(NamedTuple):
    se: Floats
    paired: Mask
    """Where not, `se` is the most that it could be: the sum of the two models' own errors."""


def stored_differences(results: Results) -> pl.DataFrame:
    return results.table(DIFFERENCES) if results.has(DIFFERENCES) else SCHEMA.to_frame()


class PairedErrors:
    """The standard errors of differences between the columns of some `Values`."""

    def __init__(self, values: Values, table: pl.DataFrame, firsts: Indices) -> None:
        self.values, self.firsts = values, firsts
        """For each column, the first that is identical to it."""
        motifs = values.motifs.select(_MOTIF).with_columns(first=firsts)
        rows = values.experiments.select("experiment").with_row_index("row")
        placed = table.join(rows, "experiment").join(motifs, _MOTIF)
        placed = placed.join(motifs, left_on=_OTHER, right_on=_MOTIF).drop_nulls("se")
        keys = self._keys(*(placed[name].to_numpy() for name in ("row", "first", "first_right")))
        order = keys.argsort()
        self._known = np.append(keys[order], np.iinfo(np.int64).max)
        self._se = np.append(placed["se"].to_numpy()[order], np.nan)

    @classmethod
    def of(cls, results: Results, values: Values) -> "PairedErrors":
        return cls(values, stored_differences(results), first_copies(results, values.motifs))

    def by_experiment(self, rows: Indices, column: int, others: Indices) -> Errors:
        """(rows, others)."""
        keys = self._keys(rows[:, None], self.firsts[column], self.firsts[others])
        places = self._known.searchsorted(keys)
        stored, same = self._known[places] == keys, self.firsts[others] == self.firsts[column]
        own = self.values.se[rows]
        se = np.where(stored, self._se[places], own[:, others] + own[:, [column]])
        return Errors(np.where(same, 0, se), stored | same)

    def of_means(self, ranking: Ranking, column: int, others: Indices) -> Errors:
        se, paired = self.by_experiment(ranking.rows, column, others)
        of_mean = np.sqrt(np.square(se).sum(axis=0)) / len(ranking)
        return Errors(of_mean, np.asarray(paired.all(axis=0)))

    def _keys(self, rows: Indices, first: Indices, second: Indices) -> Indices:
        width = len(self.firsts)
        low, high = np.minimum(first, second), np.maximum(first, second)
        return (rows.astype(np.int64) * width + low) * width + high


def describe_equals(top: pl.DataFrame) -> str:
    """From one ranking's rows of `top_motifs`."""
    if "paired" not in top.columns:
        return f"Other motifs within unpaired errors of the best: {top['as_good'].sum() - 1:,}"
    verdicts = top.filter(~pl.col("is_copy"))["as_good"]
    text = f"Other motifs statistically as good as the best: {verdicts.sum() - 1:,}"
    unsettled = f", and {verdicts.null_count():,} that no paired test has settled"
    return text + unsettled if verdicts.has_nulls() else text
