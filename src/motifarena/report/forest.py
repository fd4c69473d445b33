"""The view of the forest models: what each gains over a PWM, and what it looks at."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from motifarena.assays.curves import roc_and_precision
from motifarena.report.blocks import facts, side_by_side, table, tabs, text
from motifarena.report.curves import curve_plots
from motifarena.report.page import Block, Section
from motifarena.report.plots import GREY, PALETTE, bars, line, plot, points, short_ticks
from motifarena.results.folder import Results

Tables = Mapping[str, pl.DataFrame]

TABLES = ("summary", "curves", "features", "profiles", "models")
MODELS = {
    "pwm": "PWM",
    "dependencies": "Dependencies",
    "structure": "Structure",
    "both": "Both",
    "full": "Full: both and the PWM",
}
LABELS = {
    "auc": "AUC",
    "gain": "Gain over the PWM",
    "gain_se": "Its standard error",
    "sensitivity": "Matched sensitivity",
    "fpr": "False-positive rate there",
}
IS_FULL = pl.col("model") == "full"
RATES = ("fpr", "tpr", "precision")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x")
TOP_FEATURES = 15
MOST_DETAILED = 60
POSITION = "Position (the motif starts at 1)"


def section(folder: Path) -> list[Section]:
    if not folder.is_dir() or not (tables := Results(folder)).has("summary"):
        return []
    if tables.table("summary").is_empty():
        return []
    return [forest_section({name: tables.table(name) for name in TABLES})]


def forest_section(tables: Tables) -> Section:
    """The tables of one evaluation, or those of several with a column `dataset`."""
    blocks = _datasets(tables) if "dataset" in tables["summary"] else _details(tables)
    return Section(
        "forest",
        "Beyond the PWM",
        "Random forests on base dependencies and DNA structure, beside a PWM of the same sites. "
        "All are evaluated on sites that they have not seen; the gain is in average precision. "
        "Part of it can be base composition and not binding: a mean over the whole window follows "
        "GC content, in which peaks differ from random sequence.",
        blocks,
    )


def _datasets(tables: Tables) -> list[Block]:
    full = tables["summary"].filter(IS_FULL).sort("gain", descending=True, maintain_order=True)
    details = {
        name: _details({key: rows.filter(dataset=name) for key, rows in tables.items()})
        for name in full["dataset"].head(MOST_DETAILED)
    }
    note = "The full model of each dataset, the largest gain first."
    if len(full) > MOST_DETAILED:
        note += f" The first {MOST_DETAILED} are plotted below."
    overview = table(full.drop("model"), title="What the PWM misses", note=note, labels=LABELS)
    return [overview, tabs(details, label="Dataset")]


def _details(tables: Tables) -> list[Block]:
    about, summary = tables["models"].row(0, named=True), tables["summary"]
    precision = dict(summary.select("model", "average_precision").rows())
    curves = {
        MODELS[rows["model"][0]]: roc_and_precision({key: rows[key].to_numpy() for key in RATES})
        for rows in tables["curves"].partition_by("model")
    }
    features, profiles = tables["features"], tables["profiles"]
    shown = summary.drop("dataset", "gene", strict=False)
    return [
        facts(
            {
                "average precision of the PWM": precision["pwm"],
                "of the full model": precision["full"],
                "gain, with its standard error": _gain(
                    summary.row(by_predicate=IS_FULL, named=True)
                ),
                "features chosen": len(features),
            }
        ),
        table(
            shown.with_columns(pl.col("model").replace(MODELS)),
            title="Five models",
            note=f"{about['origin']}. Means over {about['splits']} splits of 80 to 20.",
            labels=LABELS,
        ),
        *curve_plots(curves),
        side_by_side(_top_features(features), _characteristics(features)),
        _positions(features, about["pwm"]),
        *(
            _profile(rows, features, about["pwm"])
            for rows in profiles.partition_by("characteristic")
        ),
        *([] if len(profiles) else [text("No structural characteristic was chosen.")]),
    ]


def _gain(row: Mapping[str, float | None]) -> str:
    gain, se = row["gain"], row["gain_se"]
    return f"{gain:+.3f}" + ("" if se is None else f" ± {se:.3f}")


def _top_features(features: pl.DataFrame) -> Block:
    note = "Shares of the full model's gain in information."
    return _importances(features.head(TOP_FEATURES), "feature", "Top features", note)


def _characteristics(features: pl.DataFrame) -> Block:
    totals = features.group_by("characteristic", maintain_order=True).agg(pl.sum("importance"))
    totals = totals.sort("importance", descending=True, maintain_order=True)
    return _importances(totals, "characteristic", "Characteristics", "Their features, added up.")


def _importances(rows: pl.DataFrame, column: str, title: str, note: str) -> Block:
    trace = bars(rows[column], rows["importance"], hovertemplate="%{y}: %{x:.3f}<extra></extra>")
    layout = {"yaxis": {"autorange": "reversed", **short_ticks(rows[column])}}
    return plot([trace], title=title, note=note, x="Importance", height=420, layout=layout)


def _positions(features: pl.DataFrame, pwm: list[list[float]]) -> Block:
    placed = features.drop_nulls("position").partition_by("characteristic")
    traces = [
        points(
            rows["position"],
            rows["importance"],
            rows["characteristic"][0],
            text=rows["feature"],
            marker={"symbol": SYMBOLS[number // len(PALETTE) % len(SYMBOLS)]},
            hovertemplate="%{text}: %{y:.4f}<extra></extra>",
        )
        for number, rows in enumerate(placed)
    ]
    return plot(
        traces,
        title="Where the features lie",
        note="A point for each chosen feature, at the middle of the bases that it reads.",
        x=POSITION,
        y="Importance",
        height=420,
        layout={"showlegend": True},
        logo=pwm,
    )


def _profile(rows: pl.DataFrame, features: pl.DataFrame, pwm: list[list[float]]) -> Block:
    name = rows["characteristic"][0]
    used = features.filter(characteristic=name)["position"]
    chosen = rows.filter(pl.col("position").is_in(used.drop_nulls().to_list()))
    traces = [
        line(rows["position"], rows["negatives"], "Negatives", line={"color": GREY}),
        line(rows["position"], rows["sites"], "Sites", line={"color": PALETTE[0]}),
        points(chosen["position"], chosen["sites"], "Chosen", marker={"color": PALETTE[5]}),
    ]
    note = "Means along the aligned sequences."
    if used.has_nulls():
        note += " The mean over the whole window was chosen too."
    return plot(traces, title=f"Profile of {name}", note=note, x=POSITION, y="Mean", logo=pwm)
