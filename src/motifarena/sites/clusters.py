"""Clusters of sites with their significance, as MCAST defines them."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from motifarena.arrays import Integers
from motifarena.io.motifs.read import MotifSource
from motifarena.io.tracks import Layout, as_gff, bed_name, bed_score, gff_attributes
from motifarena.kernels._sites import gc_fractions
from motifarena.models.scanning.background import BackgroundSpec
from motifarena.models.scanning.scanner import Hits
from motifarena.models.scanning.weights import mcast_weights
from motifarena.results.tables import as_text
from motifarena.sites.chains import Chainer, recut
from motifarena.sites.chunks import Chunk
from motifarena.sites.defaults import CLUSTER_PVALUE, MAX_GAP
from motifarena.sites.search import Search
from motifarena.sites.significance import FEWEST_CLUSTERS, Null, fit_null
from motifarena.sites.spool import spooled

GC_FLANK = 500
SAMPLE = 1 << 16
"""At most twice as many clusters, evenly spaced, are used to fit the null."""

SCHEMA: dict[str, Any] = {
    "sequence": pl.String,
    "start": pl.Int64,
    "end": pl.Int64,
    "score": pl.Float64,
    "motifs": pl.List(pl.String),
    "site_starts": pl.List(pl.Int64),
    "site_ends": pl.List(pl.Int64),
    "gc": pl.Float64,
}

log = logging.getLogger(__name__)


class ClusterSearch(Search):
    def __init__(
        self,
        motifs: MotifSource,
        pvalue: float = CLUSTER_PVALUE,
        background: BackgroundSpec = "fimo",
        max_gap: int = MAX_GAP,
    ) -> None:
        super().__init__(motifs, pvalue, background, mcast_weights)
        self.chainer = Chainer(len(self.motifs), pvalue, max_gap)

    def settings(self) -> dict[str, Any]:
        return {"max_gap": self.chainer.max_gap, **super().settings()}

    def frames(
        self, chunks: Iterable[Chunk], layout: Layout, threads: int | None, scratch: Path | None
    ) -> Iterator[pl.DataFrame]:
        sample, total, stride = np.empty((0, 2)), 0, 1

        def batches() -> Iterator[pl.DataFrame]:
            nonlocal sample, total, stride
            for clusters in self._batches(chunks, threads):
                drawn = clusters.select("score", "gc").to_numpy()[-total % stride :: stride]
                sample, total = np.concatenate([sample, drawn]), total + len(clusters)
                while len(sample) > 2 * SAMPLE:
                    sample, stride = sample[::2], 2 * stride
                yield clusters

        with spooled(batches(), scratch) as held:
            null, names = None, dict(zip(self.labels["motif"], self.track_names, strict=True))
            if total >= FEWEST_CLUSTERS:
                null = fit_null(sample[:, 0] - self.chainer.least_score, sample[:, 1])
            elif total:
                log.warning("p-values are left empty: they need %d clusters", FEWEST_CLUSTERS)
            for clusters in held if total else [pl.DataFrame(schema=SCHEMA)]:
                yield _laid_out(self._with_significance(clusters, null, total), layout, names)

    def _batches(self, chunks: Iterable[Chunk], threads: int | None) -> Iterator[pl.DataFrame]:
        for chunk in chunks:
            spread = self.chainer.spread(chunk.sequences.offsets)
            names = pl.Series(chunk.sequences.names, dtype=pl.String)
            found = self.scanner.search(chunk.sequences, threads)
            for hits in recut(found, spread, self.scanner.widths):
                starts = spread[hits.sequence] + hits.start
                ends = starts + self.scanner.widths[hits.motif]
                chains = self.chainer.chain(starts, ends, self.scanner.pvalues[hits.level])
                if len(chains.scores):
                    members = hits.take(chains.members)
                    clusters = self._gather(chunk, members, chains.cluster)
                    yield clusters.with_columns(
                        sequence=names.gather(clusters["sequence"]), score=chains.scores
                    ).select(list(SCHEMA))

    def _gather(self, chunk: Chunk, hits: Hits, cluster: Integers) -> pl.DataFrame:
        """One row a cluster, from one entry a member."""
        starts = chunk.origins[hits.sequence] + hits.start
        members = pl.DataFrame({"cluster": cluster, "sequence": hits.sequence}).with_columns(
            motifs=self.labels["motif"].gather(hits.motif),
            site_starts=starts,
            site_ends=starts + self.scanner.widths[hits.motif],
        )
        clusters = members.set_sorted("cluster").group_by("cluster", maintain_order=True)
        rows = clusters.agg(
            pl.first("sequence"),
            "motifs",
            "site_starts",
            "site_ends",
            start=pl.first("site_starts"),
            end=pl.last("site_ends"),
        )
        sequence, offsets = rows["sequence"].to_numpy(), chunk.sequences.offsets
        shift = offsets[sequence] - chunk.origins[sequence]
        left = np.maximum(rows["start"].to_numpy() + shift - GC_FLANK, offsets[sequence])
        right = np.minimum(rows["end"].to_numpy() + shift + GC_FLANK, offsets[sequence + 1])
        return rows.with_columns(gc=gc_fractions(chunk.sequences.codes, left, right))

    def _with_significance(self, rows: pl.DataFrame, null: Null | None, total: int) -> pl.DataFrame:
        if null is None:
            return rows.with_columns(
                pvalue=pl.lit(None, pl.Float64), evalue=pl.lit(None, pl.Float64)
            )
        excess = rows["score"].to_numpy() - self.chainer.least_score
        pvalues = null.pvalues(excess, rows["gc"].to_numpy())
        return rows.with_columns(pvalue=pvalues, evalue=pvalues * null.share * total)


def _laid_out(rows: pl.DataFrame, layout: Layout, track_names: dict[str, str]) -> pl.DataFrame:
    if layout == "parquet":
        first = ["sequence", "start", "end", "score", "pvalue", "evalue"]
        return rows.select(*first, "motifs", "site_starts", "site_ends")
    rows = rows.with_columns(pl.col("score", "pvalue", "evalue").round_sig_figs(6))
    start, starts = pl.col("start"), pl.col("site_starts")
    if layout == "tsv":
        names = {
            "sequence": "sequence_name",
            "end": "stop",
            "pvalue": "p-value",
            "evalue": "E-value",
        }
        columns = rows.select("sequence", start + 1, "end", "score", "pvalue", "evalue", "motifs")
        return as_text(columns.rename(names))
    members = pl.col("motifs").list.unique(maintain_order=True)
    name = members.list.eval(pl.element().replace(track_names)).list.join(",")
    rows = rows.with_columns(strand=pl.lit("."))
    if layout == "gff":
        attributes = gff_attributes(Name=name, pvalue=pl.col("pvalue"), evalue=pl.col("evalue"))
        return as_gff(rows.with_columns(attributes), "cis_regulatory_module")
    # BED12, in which each site is a block.
    blocks = rows.select(
        *("sequence", "start", "end", bed_name(name), bed_score(10 * pl.col("score")), "strand"),
        thick_start=start,
        thick_end="end",
        colour=pl.lit(0),
        count=starts.list.len(),
        sizes=pl.col("site_ends") - starts,
        offsets=starts - start,
    )
    return blocks.with_columns(pl.col("sizes", "offsets").cast(pl.List(pl.String)).list.join(","))
