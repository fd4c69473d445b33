"""The libraries, how sure the choice is, and whether it holds on data left out."""

import numpy as np
import polars as pl

from motifarena.report.blocks import facts, side_by_side, table, tabs, text
from motifarena.report.page import Block, Section
from motifarena.report.plots import PALETTE, bars, guide, line, plot, points
from motifarena.report.views.tables import MOTIF, ReportTables, by_assay, links
from motifarena.wording import counted

EQUALS = {"The winner alone": 1, "2 to 5": 5, "6 to 20": 20, "21 to 100": 100, "Over 100": np.inf}
SYMBOLS = ("circle", "diamond", "square")
LABELLED_BARS = {
    "xaxis": {"showticklabels": False, "showgrid": False},
    "yaxis": {"autorange": "reversed"},
}
LOSS = "A gene’s loss is in mean AUC or r, from its motif in the full library."
NONE_PASSES = "No gene has an experiment that passes."


def library(found: ReportTables) -> Section:
    lead = "The few motifs worth scanning with, and how few will do if each gene may lose a little."
    chosen = found.table("library")
    if chosen.is_empty():
        return Section("library", "Library", lead, [text("No gene has a motif.")])
    libraries = {"One for each gene": chosen} | {
        f"Smallest within {margin:g}": rows
        for (margin,), rows in found.table("smallest_library").group_by(
            "margin", maintain_order=True
        )
    }
    sizes = [rows.n_unique(MOTIF) for rows in libraries.values()]
    size_plot = plot(
        [bars(list(libraries), sizes, text=sizes, hovertemplate="%{x} motifs<extra></extra>")],
        title=f"From {counted(len(found.motifs), 'motif')} to {sizes[0]:,}",
        note=f"Each library serves the same {counted(len(chosen), 'gene')}. The first is "
        "library.meme, and the second smallest_library.meme.",
        x="Motifs",
        height=80 + 32 * len(sizes),
        layout=LABELLED_BARS,
    )
    lists = tabs(
        {name: [_members(found, name, rows)] for name, rows in libraries.items()}, label="Library"
    )
    replaced = chosen.filter("replaced")
    blocks = [lists, size_plot, *([_replaced(found, replaced)] if len(replaced) else [])]
    return Section("library", "Library", lead, blocks)


def _members(found: ReportTables, title: str, rows: pl.DataFrame) -> Block:
    loss = ["loss"] if "loss" in rows else []
    served = rows.group_by(MOTIF, maintain_order=True).agg(
        pl.col(loss).max(), genes="gene", n_genes=pl.len()
    )
    served = served.sort("n_genes", descending=True, maintain_order=True)
    return table(
        found.with_logos(served).select("genes", "logo", "motif", "collection", "n_genes", *loss),
        title=title,
        note=LOSS if loss else "",
        labels={"n_genes": "Genes", "genes": "Serves", "loss": "Largest loss"},
        cells={"loss": "precise"},
        hidden=["collection"],
    ) | {"serving": "genes"}


def _replaced(found: ReportTables, rows: pl.DataFrame) -> Block:
    winners = rows.select(collection="winner_collection", motif="winner_motif")
    columns = "gene", "logo", *MOTIF, "winner_logo", "winner_collection", "winner_motif"
    return table(
        found.with_logos(rows)
        .with_columns(winner_logo=found.with_logos(winners)["logo"])
        .select(columns),
        title="Winners that were set aside",
        note="By rank alone, another motif wins these genes.",
        labels={"motif": "In the library", "winner_logo": "Logo", "winner_motif": "Winner"},
        cells={"winner_logo": "logo"},
        hidden=["collection", "winner_collection"],
    )


def certainty(found: ReportTables) -> Section:
    lead = (
        "A motif is as good as a gene’s winner if a paired test, which allows for the winner’s "
        "luck, cannot tell them apart in any assay. Identical matrices count once. Where many are "
        "as good, the choice among them matters little. The winner is by rank alone, so it need "
        "not be the motif to use."
    )
    if not found.results.has("differences"):
        lead = (
            "These results predate paired tests, so their counts are too high: run the study again."
        )
    winners = found.with_logos(found.winners.filter(subset="passing"))
    several = winners["assay"].n_unique() > 2
    views = {
        title: _certainty(rows)
        for title, rows in by_assay(winners if several else winners.filter(pl.col.assay != "all"))
    }
    return Section(
        "certainty", "Certainty", lead, [tabs(views, label="Assay") if views else text(NONE_PASSES)]
    )


def _certainty(winners: pl.DataFrame) -> list[Block]:
    classes = np.searchsorted(list(EQUALS.values()), winners["as_good"].to_numpy())
    counts = np.bincount(classes, minlength=len(EQUALS))
    columns = "gene", "as_good", "logo", *MOTIF, "motif_genes", "value", "se", "n_tied"
    return [
        plot(
            [bars(list(EQUALS), counts, text=counts, hovertemplate="%{x} genes<extra></extra>")],
            title="How many motifs are as good as the winner",
            x="Genes",
            height=230,
            layout=LABELLED_BARS,
        ),
        table(
            winners.select(*columns, "n_experiments"),
            title="Winners",
            note="On passing experiments. Different assays have no common mean.",
            labels={
                "motif": "Winner",
                "value": "Mean AUC or r",
                "se": "Standard error",
                "n_tied": "Tied",
                "n_experiments": "Experiments",
            },
            hidden=["collection", "motif_genes"],
        ),
    ]


def left_out(found: ReportTables) -> Section:
    lead = (
        "The winner by rank alone is chosen again without one experiment, or without a whole "
        "assay, and then ranked on what was left out."
    )
    views = {
        f"One {what} left out": _left_out(rows)
        for what in ("experiment", "assay")
        if len(rows := found.table("left_out").filter(left_out=what))
    }
    absent = text("This needs a gene with two experiments that pass.")
    return Section("left-out", "Left-out test", lead, [tabs(views) if views else absent])


def _left_out(rows: pl.DataFrame) -> list[Block]:
    n_motifs = rows["n_motifs"][0]
    span = [rows["best_value"].min(), rows["best_value"].max()]
    shares, values = [], [guide(span, span)]
    for index, (title, part) in enumerate(by_assay(rows.sort("rank"))):
        colour = PALETTE[index]
        shares.append(
            line(
                [1, *part["rank"], n_motifs],
                np.r_[np.linspace(0, 1, len(part) + 1), 1],
                title,
                line={"shape": "hv", "color": colour},
                hovertemplate="%{y:.0%} rank %{x:.0f} or better<extra></extra>",
            )
        )
        values.append(
            points(
                part["best_value"],
                part["value"],
                title,
                marker={"color": colour, "symbol": SYMBOLS[index % len(SYMBOLS)], "opacity": 0.7},
                text=part["experiment"].fill_null(part["gene"]),
                hovertemplate="%{text}<br><b>%{y:.3f}</b> against %{x:.3f}<extra></extra>",
                links=links(part, "gene"),
            )
        )
    summary = {"tests": len(rows), "median rank": rows["rank"].quantile(0.5, "linear")}
    place = ["experiment"] if rows["experiment"].count() else []
    return [
        facts(summary | {"motifs ranked": n_motifs}),
        side_by_side(
            plot(
                shares,
                title="Rank on the data left out",
                note="A curve that rises early means that the choice carries over.",
                x="Rank",
                y="Share at this rank or better",
                layout={
                    "xaxis": {"type": "log", "dtick": 1},
                    "yaxis": {"tickformat": ".0%", "range": [0, 1.03]},
                },
            ),
            plot(
                values,
                title="What the choice loses",
                note="On the dotted line, no motif does better.",
                x="AUC or r of the best motif",
                y="AUC or r of the chosen motif",
            ),
        ),
        table(
            rows.select("gene", "assay", "rank", "value", "best_value", *place, *MOTIF),
            title="Every test",
            labels={"motif": "Chosen without it", "value": "AUC or r", "best_value": "Best"},
            hidden=["collection"],
        ),
    ]
