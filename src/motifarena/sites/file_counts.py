"""Confusion counts of the predictions that another tool wrote."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_FLOOR, Context

import numpy as np
import polars as pl

from motifarena.genomics.intervals import Spans
from motifarena.io.files import StrPath
from motifarena.results.site_accuracy import ConfusionCounts
from motifarena.sites.known import assign, names_in
from motifarena.sites.matching import count_matches
from motifarena.sites.predictions import read_predictions
from motifarena.sites.regions import Regions

KEPT_SHARES = [digit / 10**power for power in range(1, 10) for digit in (10, 5, 2)]
"""Thresholds on a tool's own scores keep these shares of its predictions, down to its best one."""
_SHOWN = Context(prec=12, rounding=ROUND_FLOOR)
"""A threshold has no more digits than a page shows, so that it can be copied from there."""


def count_file(
    tool: str,
    path: StrPath,
    shuffled_path: StrPath | None,
    known: Mapping[str, Spans],
    regions: Regions,
    pvalues: Sequence[float],
    names: Mapping[str, str],
) -> Iterator[ConfusionCounts]:
    """`names` gives the name of a motif that the file knows only by its ID."""
    rows = read_predictions(path)
    kind = "cluster" if rows["in_cluster"].any() else "single"
    rows = regions.place(rows, path).with_columns(shuffled=False)
    cutoff, thresholds = _thresholds(rows, pvalues)
    if shuffled_path is not None:
        control = read_predictions(shuffled_path).with_columns(shuffled=True)
        rows = pl.concat([rows.drop("contig"), control])
    for gene, motif, own in _by_motif(rows, known, tool, names):
        real, control = own.filter(~pl.col("shuffled")), own.filter("shuffled")
        for threshold, passes in thresholds.items():
            real, control = (each.filter(passes) if len(each) else each for each in (real, control))
            spans = Spans(real["start"].to_numpy(), real["end"].to_numpy())
            cluster = real["line"].rle_id().cast(pl.Int64).to_numpy()
            counts = count_matches(spans, cluster, known[gene])
            bases = int((control["end"] - control["start"]).sum()) if shuffled_path else None
            yield ConfusionCounts(tool, kind, cutoff, threshold, gene, motif, *counts, bases)


def _thresholds(
    rows: pl.DataFrame, pvalues: Sequence[float]
) -> tuple[str, dict[float | None, pl.Expr]]:
    """From the loosest."""
    if len(rows) and not rows["pvalue"].has_nulls():
        # Above the tool's own threshold the file is incomplete, so one step past it is enough.
        weakest = float(rows["pvalue"].to_numpy().max())
        whole = min((pvalue for pvalue in pvalues if pvalue >= weakest), default=1)
        return "pvalue", {each: pl.col("pvalue") <= each for each in pvalues if each <= whole}
    if not rows["score"].has_nulls() and rows["score"].n_unique() > 1:
        scores = rows["score"].to_numpy()
        quantiles = np.quantile(scores, 1 - np.array(KEPT_SHARES), method="lower").tolist()
        cuts = [float(_SHOWN.create_decimal(str(cut))) for cut in (*quantiles, scores.max())]
        return "score", {cut: pl.col("score") >= cut for cut in cuts}
    return "none", {None: pl.lit(True)}


def _by_motif(
    rows: pl.DataFrame, known: Mapping[str, Spans], tool: str, names: Mapping[str, str]
) -> Iterator[tuple[str, str | None, pl.DataFrame]]:
    """Each factor with each of its motifs' rows, or with no rows if it has no motif."""
    distinct = rows.select("motif", "name").unique(maintain_order=True).rows()
    labels = [
        (motif, name or "::".join(names[each] for each in motif.split(",") if each in names))
        for motif, name in distinct
    ]
    for gene, indices in assign(labels, known, tool).items():
        if not indices:
            yield gene, None, rows.clear()
        elif gene.upper() not in names_in(labels[indices[0]]):
            # Names that say nothing, such as site1 and site2, do not tell motifs apart.
            yield gene, None, rows
        elif rows["in_cluster"].any():
            # A cluster may mix motifs, so all that name the factor are evaluated together.
            yield gene, None, rows.filter(pl.col("motif").is_in([labels[i][0] for i in indices]))
        else:
            for motif, name in (distinct[index] for index in indices):
                yield gene, motif, rows.filter(motif=motif, name=name)
