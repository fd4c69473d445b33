"""From counts to the table of sensitivity, predictive value, accuracy and false-positive rate."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

MEAN = "(mean)"
"""In place of a gene, on the rows that average over the genes."""

RATES = ["sensitivity", "ppv", "accuracy", "fpr"]
TOOL = ["tool", "kind"]
SETTING = [*TOOL, "cutoff", "threshold"]
_ACCURACY = pl.col("accuracy")
_STEP = pl.int_range(pl.len())
_BEST = _STEP.filter(_ACCURACY.max() == _ACCURACY)
"""Among a tool's thresholds, from the loosest: each one's number, and those of the best."""


class ConfusionCounts(NamedTuple):
    """What one motif of one tool predicted for one factor, at one threshold."""

    tool: str
    kind: str
    cutoff: str
    """What the threshold applies to: `pvalue`, `score`, or `none`."""
    threshold: float | None
    gene: str
    motif: str | None
    predictions: int
    true_positives: int
    found: int
    shuffled_bases: int | None
    """The summed widths of the sites predicted in shuffled sequence."""


def accuracy_table(
    confusions: Sequence[ConfusionCounts], sites: dict[str, int], bases: int
) -> pl.DataFrame:
    """The means first, then each factor. `bases` is the number of known bases searched.

    Each motif's thresholds must run from the loosest to the strictest.
    """
    types = [*[pl.String] * 3, pl.Float64, pl.String, pl.String, *[pl.Int64] * 4]
    rows = pl.DataFrame(
        confusions, dict(zip(ConfusionCounts._fields, types, strict=True)), orient="row"
    )
    predictions, true = pl.col("predictions"), pl.col("true_positives")
    known = pl.col("gene").replace_strict(sites, return_dtype=pl.Int64)
    sensitivity, ppv = pl.col("found") / known, (true / predictions).fill_nan(None)
    rows = rows.select(
        *SETTING,
        "gene",
        "motif",
        sites=known,
        predictions=predictions,
        true_positives=true,
        false_positives=predictions - true,
        false_negatives=known - pl.col("found"),
        sensitivity=sensitivity,
        ppv=ppv,
        accuracy=(sensitivity * ppv).sqrt().fill_null(0),
        # Predictions over (bases / width), which is how many sites would fit.
        fpr=pl.col("shuffled_bases") / max(bases, 1),
    )
    return with_means(rows)


def with_means(rows: pl.DataFrame) -> pl.DataFrame:
    """The factors' rows, after their means. Predicting nothing counts as a PPV of 0 there."""
    rows = rows.filter(pl.col("gene") != MEAN)
    counted = rows.with_columns(pl.col("ppv").fill_null(0))
    per_gene = counted.group_by(*SETTING, "gene", maintain_order=True).agg(pl.mean(*RATES))
    means = per_gene.group_by(SETTING, maintain_order=True).agg(pl.mean(*RATES), gene=pl.lit(MEAN))
    return pl.concat([rows.clear(), means, rows], how="diagonal")


def rank_tools(table: pl.DataFrame) -> pl.DataFrame:
    """Each tool's means at its most accurate threshold: single sites first, the best first.

    Of thresholds that tie, it takes the middle one. `open_end` is `looser` or `stricter` where
    the last one that was tried is as good, and there are more beyond it.
    """
    is_top = (_ACCURACY.max() == _ACCURACY) & (_ACCURACY > 0) & (pl.len() > 1)
    open_end = (
        pl.when(is_top.first())
        .then(pl.lit("looser"))
        .when(is_top.last() & (pl.first("cutoff") == "pvalue"))
        .then(pl.lit("stricter"))
    )
    tools = table.filter(gene=MEAN).group_by(TOOL, maintain_order=True)
    best = pl.col("cutoff", "threshold", *RATES).get(_BEST.get(_BEST.len() // 2))
    ranked = tools.agg(best, open_end=open_end)
    return ranked.sort("kind", "accuracy", descending=True, maintain_order=True)


def around_best(table: pl.DataFrame, usual: Sequence[float]) -> pl.DataFrame:
    """Of the p-values beyond the `usual` ones, keep those up to one past each tool's best."""
    threshold = pl.col("threshold")
    has_best = _ACCURACY.max() > 0
    kept = table.filter(gene=MEAN).filter(
        (pl.col("cutoff") != "pvalue")
        | threshold.is_in(usual)
        | (has_best & (threshold < min(usual)) & (_BEST.max() + 1 >= _STEP)).over(TOOL)
        | (has_best & (threshold > max(usual)) & (_BEST.min() <= _STEP + 1)).over(TOOL)
    )
    return table.join(kept, SETTING, "semi", nulls_equal=True, maintain_order="left")
