"""A verdict on every experiment: failed, at odds with its gene's others, or bound indirectly."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from motifarena.assays.registry import ASSAYS, scale_of
from motifarena.results.relations import Relation

MIN_AGREEMENT = 0.5
MIN_LEAD = 0.01
"""Families share motifs, such as the E-box: an unrelated motif that wins by less tells nothing."""

_FLAGS = ("failed", "indirect", "disagrees")
_BEST = ("value", "collection", "motif", "motif_genes", "relation")


def experiment_quality(
    experiments: pl.DataFrame, best: pl.DataFrame, left_out: pl.DataFrame
) -> pl.DataFrame:
    """From the tables `experiments`, `best_per_experiment` and `left_out`."""
    scales = pl.DataFrame(
        [(metric, *scale_of(metric)[:3]) for metric in experiments["metric"].unique()],
        {"metric": pl.String, "chance": pl.Float64, "good": pl.Float64, "threshold": pl.Float64},
        orient="row",
    )
    lead_kept = (pl.col("value") - pl.col("chance")) / (pl.col("best_value") - pl.col("chance"))
    agreement = (
        left_out.join(scales, "metric").group_by("experiment").agg(agreement=lead_kept.max())
    )
    table = (
        experiments.select("experiment", "assay", "genes", "metric", "status", "message", "passing")
        .join(scales, "metric")
        .join(best.select("experiment", *_BEST, "family_value"), "experiment", "left")
        .join(agreement, "experiment", "left")
        .sort("assay", "experiment")
        .with_columns(
            failed=(pl.col("status") == "ok") & ~pl.col("passing"),
            disagrees=(pl.col("agreement") < MIN_AGREEMENT).fill_null(False),
            indirect=pl.col("passing") & _led_by_unrelated(),
        )
        .with_columns(
            verdict=pl.coalesce(
                *(pl.when(flag).then(pl.lit(flag)) for flag in _FLAGS),
                pl.col("status").replace({"failed": "error"}),
            ),
            points_to=pl.when("indirect").then("motif_genes").otherwise([]),
        )
    )
    notes = pl.Series("note", map(_note, table.iter_rows(named=True)), pl.String)
    verdicts = "verdict", *_FLAGS
    return table.select(
        "experiment", "assay", "genes", *verdicts, "metric", *_BEST, "agreement", "points_to", notes
    )


def _led_by_unrelated() -> pl.Expr:
    relation, family_value = pl.col("relation"), pl.col("family_value").fill_null(-1)
    unrelated = relation == Relation.OTHER.label
    # With a family unknown the winner may be related, so it is suspect only if no relative passes.
    suspect = (
        (relation == Relation.UNKNOWN.label)
        & (family_value <= pl.col("threshold"))
        & (pl.col("genes").list.len() > 0)
        & (pl.col("motif_genes").list.len() > 0)
    )
    return (unrelated | suspect) & (pl.col("value") - family_value > MIN_LEAD)


def _note(row: Mapping[str, Any]) -> str | None:
    if row["status"] != "ok":
        return str(row["message"] or row["verdict"])
    if row["value"] is None:
        return "No motif has a value: all may be longer than the sequences."
    sentences = []
    if row["failed"]:
        threshold = scale_of(row["metric"]).passing
        sentences += [
            f"No motif exceeds {threshold} ({row['metric']}); the best reaches {row['value']:.3f}.",
            ASSAYS[row["assay"]].why_no_signal,
        ]
    if row["indirect"]:
        owner = "::".join(row["points_to"]) or "another family"
        sentences += [
            f"Led by {row['motif']}, a motif of {owner}.",
            ASSAYS[row["assay"]].why_indirect,
        ]
    if row["disagrees"]:
        share = f"{max(row['agreement'], 0):.0%}"
        sentences += [
            f"The motif that the gene's other experiments choose has {share} of the best one's "
            "lead over chance here."
        ]
    return " ".join(filter(None, sentences)) or None
