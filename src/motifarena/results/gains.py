"""Summaries of `model_gains`: what richer models gain over the library's matrices."""

import polars as pl

WHOLE, HELD_OUT_PART = "all", "held out"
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
    """Of one gene's rows: the surest gain in each assay."""
    means = mean_gains(gains).sort("assay", CLEAR * pl.col("se") - pl.col("gain"), nulls_last=True)
    sentences = []
    for row in means.unique("assay", keep="first", maintain_order=True).to_dicts():
        model, is_known = f"{row['motif']} ({row['kind']})", row["se"] is not None
        change = f"{row['gain']:+.3f}" + (f" ± {row['se']:.3f}" if is_known else "")
        change += f" {row['metric']}" + (", on held-out data" if row["part"] != WHOLE else "")
        if is_known and row["gain"] > CLEAR * row["se"]:
            sentences.append(f"In {row['assay']}, {model} would gain {change}.")
        else:
            sentences.append(
                f"In {row['assay']}, no richer model gains clearly; {model} has {change}."
            )
    return " ".join(sentences)
