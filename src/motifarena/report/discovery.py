"""The view of the discovered motifs, against the collections' on held-out data."""

from pathlib import Path

import polars as pl

from motifarena.metrics.names import metric_name
from motifarena.report.blocks import facts, side_by_side, table
from motifarena.report.logo import logo_column
from motifarena.report.page import Block, Section
from motifarena.report.plots import guide, plot, points
from motifarena.report.privacy import columns_without_paths
from motifarena.report.views.tables import by_assay
from motifarena.results.folder import Results


def section(folder: Path) -> list[Section]:
    return [_section(Results(folder.parent))]


def _section(results: Results) -> Section:
    comparison = results.table("discovery/comparison")
    found = _with_logos(results.table("discovery/motifs"))
    evaluated = comparison.drop_nulls(["discovered_value", "best_value"])
    wins = int(evaluated["beats_best"].sum()) if "beats_best" in evaluated else "not tested"
    sources = found["learnt_from"].n_unique()
    return Section(
        "discovery",
        "Discovered motifs",
        "Motifs were learnt from one part of each experiment. Every value here is from the other "
        "part, so it differs a little from those on the other pages.",
        [
            facts(
                {
                    "motifs discovered": len(found),
                    "experiments with one": f"{sources} of {len(comparison)}",
                    "where a paired test puts it above every known motif": wins,
                }
            ),
            side_by_side(*(_scatter(title, rows) for title, rows in by_assay(evaluated))),
            *_first_motifs(comparison, found, results.table("motifs")),
            table(
                found.select(
                    pl.col("learnt_from").alias("experiment"),
                    "logo",
                    pl.col("motif").alias("discovered"),
                    "nsites",
                    "pvalue",
                ),
                title="All discovered motifs",
                note="They are in discovery/discovered.meme, a collection for a later study.",
                labels={"discovered": "ID", "nsites": "Sequences with a site", "pvalue": "p-value"},
                empty="No experiment has a significant motif.",
            ),
        ],
    )


def _scatter(assay: str, rows: pl.DataFrame) -> Block:
    known, discovered = rows["best_value"].to_numpy(), rows["discovered_value"].to_numpy()
    span = [min(known.min(), discovered.min()) - 0.02, max(known.max(), discovered.max()) + 0.02]
    tooltip = "%{text}<br>discovered %{y:.3f}, best known %{x:.3f}<extra></extra>"
    dots = points(known, discovered, text=rows["experiment"], hovertemplate=tooltip)
    return plot(
        [dots, guide(span, span)],
        title=f"{assay}: {metric_name(rows['metric'][0])}",
        note="Above the line, the discovered motif is ahead, though perhaps by chance.",
        x="Best known motif",
        y="First discovered motif",
        height=320,
        layout={"showlegend": False},
    )


def _first_motifs(
    comparison: pl.DataFrame, found: pl.DataFrame, known: pl.DataFrame
) -> list[Block]:
    keys = ["collection", "motif"]
    rows = comparison.rename({"best_collection": "collection", "best_motif": "motif"})
    winners = _with_logos(known.join(rows, keys, "semi")).select(*keys, best_logo="logo")
    rows = rows.join(winners, keys, "left", maintain_order="left").join(
        found.select("logo", discovered="motif"), "discovered", "left", maintain_order="left"
    )
    labels = {
        "experiment": "Experiment",
        "discovered_value": "AUC or r",
        "rank": "Rank",
        "best_value": "Best known's",
        "beats_best": "Clearly better",
        "own_value": "Gene's best",
        "logo": "Discovered",
        "best_logo": "Best known",
        "motif": "Its ID",
    }
    labels = {column: label for column, label in labels.items() if column in rows}
    notes = rows.drop_nulls("message").select("experiment", note="message")
    compared = table(
        rows.select(*labels, "collection"),
        title="Each experiment's first motif",
        note="The rank is among the known motifs. The best of those is picked on the held-out part "
        "itself, which favours it. Gene's best is among those labelled with the experiment's gene.",
        labels=labels,
        cells={"best_logo": "logo", "beats_best": "tick"},
        hidden=["collection"],
    )
    noted = table(columns_without_paths(notes, ["note"]), title="Notes")
    return [compared, noted] if len(notes) else [compared]


def _with_logos(motifs: pl.DataFrame) -> pl.DataFrame:
    return motifs.with_columns(logo_column(motifs))
