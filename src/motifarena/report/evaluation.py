"""The page of `motifarena evaluate`: the best models' curves, and every model's values."""

from collections import Counter
from collections.abc import Sequence

import polars as pl

from motifarena.assays.evaluate import PreparedExperiment
from motifarena.metrics.names import metric_name, metric_title
from motifarena.models.contestants import Contestant
from motifarena.models.motif import Motif
from motifarena.report.blocks import facts, table, text
from motifarena.report.curves import curve_plots
from motifarena.report.logo import logo_column
from motifarena.report.page import Block, Section
from motifarena.report.privacy import columns_without_paths, distinct_without_paths
from motifarena.results.folder import motif_table

MOST_DRAWN = 8


def evaluation_section(
    prepared: PreparedExperiment,
    models: Sequence[Motif | Contestant],
    values: pl.DataFrame,
    pseudocount: float,
    verdict: str,
) -> Section:
    """`values` is what `prepared.measure` gave for these models."""
    metrics, summary = prepared.settings.all_metrics, prepared.summary
    ranking = values.filter(metric=metrics[0])
    by_key = {(model.collection, model.id): model for model in models}
    collections = ranking.get_column("collection", default=pl.Series([""] * len(ranking)))
    ranked = [by_key[key] for key in zip(collections, ranking["motif"], strict=True)]
    ids = distinct_without_paths(ranking["motif"])
    best = [
        (model, value)
        for model, value in zip(ranked[:MOST_DRAWN], ranking["value"], strict=False)
        if value is not None
    ]
    repeated = Counter(model.id for model, _ in best)
    curves = {}
    for model, value in best:
        words = [ids[model.id], model.name if model.name not in model.id else ""]
        words += [model.collection] * (repeated[model.id] > 1)
        name = f"{' '.join(filter(None, words))} ({value:.3f})"
        curves[name] = prepared.curves(model, pseudocount)
    figures = {
        f"{prepared.assay.examples} used": summary.n_used,
        **({"controls": summary.n_controls} if summary.n_controls else {}),
        f"best {metric_name(metrics[0])}": ranking["value"][0],
        "by chance": prepared.settings.landmarks.chance,
    }
    plots = curve_plots(curves)
    lead = f"{prepared.assay.title}, ranked by {metric_name(metrics[0])}."
    if plots:
        lead += f" Up to {MOST_DRAWN} of the best are plotted, with that value in brackets."
    shown = values.with_columns(pl.col("motif").replace(ids))
    title = ", ".join(path.name for path in prepared.experiment.paths)
    said = [text(verdict)] if verdict else []
    blocks = [facts(figures), *said, *plots, _ranking(shown, ranked, metrics)]
    return Section("curves", title, lead, blocks)


def _ranking(
    values: pl.DataFrame, ranked: Sequence[Motif | Contestant], metrics: Sequence[str]
) -> Block:
    first = values.filter(metric=metrics[0])
    matrices = motif_table([model for model in ranked if isinstance(model, Motif)])
    is_matrix = pl.Series([isinstance(model, Motif) for model in ranked])
    logos = logo_column(matrices).gather((is_matrix.cum_sum() - 1).set(~is_matrix, None))
    rows = first.select(
        "motif",
        "name",
        pl.col("value").alias(metrics[0]),
        "se",
        *(values.filter(metric=metric)["value"].alias(metric) for metric in metrics[1:]),
        logos,
        pl.exclude("motif", "name", "metric", "value", "se"),
    )
    return table(
        columns_without_paths(rows, ["message"]) if "message" in rows else rows,
        title="Ranking",
        note="The first need not be the protein’s own motif: composition and partners score too.",
        labels={"se": "Its standard error"} | {metric: metric_title(metric) for metric in metrics},
    ) | {"reference": logos[0]}
