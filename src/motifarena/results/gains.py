"""Summaries of `model_gains`: what richer models gain over the library's matrices."""

import polars as pl

from motifarena.metrics.names import metric_name

WHOLE, HELD_OUT_PART = "all", "held-out"
CLEAR = 1.96
"""A gain or loss counts from this many standard errors."""


def mean_gains(gains: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """For each model and assay, the largest gain first.

    Experiments may share loci or probes, so the error of their mean is the mean of their errors:
    the most that it can be.
    """
    margin = CLEAR * pl.col("se")
    by = [*keys, "assay", "metric", "part", "collection", "motif", "kind"]
    means = gains.group_by(by).agg(
        pl.len().alias("experiments"),
        pl.col("value", "matrix_value", "gain", "se").mean(),
        better=(pl.col("gain") > margin).sum(),
        worse=(pl.col("gain") < -margin).sum(),
    )
    return means.sort(*keys, "assay", -pl.col("gain"), "collection", "motif")


def describe_gains(gains: pl.DataFrame) -> str:
    """Of one gene's rows: the largest clear gain in each assay."""
    from motifarena.assays.registry import ASSAYS  # slow to import, and few genes need it

    clear = mean_gains(gains).filter(pl.col("gain") > CLEAR * pl.col("se"))
    sentences = [
        f"On {ASSAYS[row['assay']].title}, {row['motif']} ({row['kind']}) would gain "
        f"{row['gain']:.3f} ± {row['se']:.3f} in {metric_name(row['metric'])}"
        + ("." if row["part"] == WHOLE else ", on held-out data.")
        for row in clear.unique("assay", keep="first", maintain_order=True).to_dicts()
    ]
    return " ".join(sentences) or "No model entered does clearly better than the library’s matrix."
