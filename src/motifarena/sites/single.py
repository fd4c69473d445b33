"""Single sites with their p-values and q-values, as FIMO defines them."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from motifarena.arrays import Integers
from motifarena.io.motifs.read import MotifSource
from motifarena.io.tracks import BED6, Layout, as_gff, bed_name, bed_score, gff_attributes
from motifarena.kernels._sites import spell
from motifarena.kernels._windows import count_windows
from motifarena.models.scanning.background import BackgroundSpec
from motifarena.models.scanning.scanner import Hits
from motifarena.models.scanning.weights import fimo_weights
from motifarena.results.tables import as_text
from motifarena.sites.chunks import Chunk
from motifarena.sites.defaults import BEST_WORD_PVALUE, SITE_PVALUE
from motifarena.sites.search import Search
from motifarena.sites.spool import spooled

COLUMNS = [
    *("collection", "motif", "name", "sequence", "start", "end", "strand"),
    *("score", "pvalue", "qvalue"),
]
FIMO_COLUMNS = {
    "motif_id": pl.col("motif"),
    "motif_alt_id": pl.col("name"),
    "sequence_name": pl.col("sequence"),
    "start": pl.col("start") + 1,
    "stop": pl.col("end"),
    "strand": pl.col("strand"),
    "score": pl.col("score"),
    "p-value": pl.col("pvalue"),
    "q-value": pl.col("qvalue"),
    "matched_sequence": pl.col("letters"),
}


class Batch(NamedTuple):
    """Hits that wait for their q-values."""

    names: pl.Series
    sequence: NDArray[np.uint32]
    start: Integers
    reverse: NDArray[np.uint8]
    level: NDArray[np.uint32]
    letters: bytes


class SiteSearch(Search):
    def __init__(
        self, motifs: MotifSource, pvalue: float | None = None, background: BackgroundSpec = "fimo"
    ) -> None:
        if pvalue is None:
            super().__init__(motifs, SITE_PVALUE, background, fimo_weights, BEST_WORD_PVALUE)
        else:
            super().__init__(motifs, pvalue, background, fimo_weights)

    def frames(
        self, chunks: Iterable[Chunk], layout: Layout, threads: int | None, scratch: Path | None
    ) -> Iterator[pl.DataFrame]:
        scanner = self.scanner
        counts = np.zeros(len(scanner.pvalues), np.int64)
        windows = np.zeros(scanner.widths.max() + 1, np.int64)

        def batches() -> Iterator[Batch]:
            for chunk in chunks:
                sequences = chunk.sequences
                windows[:] += count_windows(sequences.codes, sequences.offsets, len(windows) - 1)
                for hits in scanner.search(sequences, threads):
                    np.add.at(counts, hits.level, 1)
                    yield self._batch(chunk, hits, with_letters=layout == "tsv")

        with spooled(batches(), scratch) as held:
            levels = self._levels(counts, 2 * windows[scanner.widths], layout)
            if layout != "parquet":
                levels = _written_out(levels, layout)
            row_of_level = (np.cumsum(counts > 0) - 1).astype(np.uint32)
            for batch in held if counts.any() else [_no_hits()]:
                yield _rows(batch, levels[row_of_level[batch.level]], layout)

    def _batch(self, chunk: Chunk, hits: Hits, with_letters: bool) -> Batch:
        sequences, first = chunk.sequences, hits.sequence[0]
        letters = b""
        if with_letters:
            places = sequences.offsets[hits.sequence] + hits.start
            letters = spell(sequences.codes, places, self.scanner.widths[hits.motif], hits.reverse)
        return Batch(
            pl.Series("sequence", sequences.names[first : hits.sequence[-1] + 1], pl.String),
            (hits.sequence - first).astype(np.uint32),
            hits.start + chunk.origins[hits.sequence],
            hits.reverse,
            hits.level.astype(np.uint32),
            letters,
        )

    def _levels(self, counts: Integers, tests: Integers, layout: Layout) -> pl.DataFrame:
        """What the hits of each level share, for the levels that were seen."""
        seen = np.flatnonzero(counts)
        motifs, pvalues = self.scanner.motifs_of(seen), self.scanner.pvalues[seen]
        qvalues = np.empty(len(seen))
        for motif, (first, last) in enumerate(pairwise(seen.searchsorted(self.scanner.bounds))):
            rates = pvalues[first:last] * tests[motif] / counts[seen[first:last]].cumsum()
            qvalues[first:last] = np.minimum.accumulate(rates[::-1])[::-1]
        is_track = layout in {"bed", "gff"}
        labels = self.labels.with_columns(name=self.track_names) if is_track else self.labels
        return labels[motifs].with_columns(
            width=self.scanner.widths[motifs],
            score=self.scanner.scores_of(seen),
            pvalue=pvalues,
            qvalue=qvalues.clip(max=1),
        )


def _written_out(levels: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    """Numbers become text once a level, which is far cheaper than once a hit."""
    name, pvalue, qvalue = map(pl.col, ("name", "pvalue", "qvalue"))
    if layout == "bed":
        return levels.select("width", bed_name(name), bed_score(-100 * pvalue.log10()))
    digits = pl.col("score", "pvalue", "qvalue").round_sig_figs(6).cast(pl.String)
    if layout == "gff":
        attributes = gff_attributes(Name=name, pvalue=pvalue, qvalue=qvalue)
        return levels.with_columns(digits).select("width", "score", attributes)
    return as_text(levels).with_columns(digits, name.replace("", None))


def _rows(batch: Batch, levels: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    names = batch.names if layout != "tsv" else as_text(batch.names.to_frame()).to_series()
    rows = levels.with_columns(
        sequence=names.gather(batch.sequence),
        start=batch.start,
        end=levels["width"] + pl.Series(batch.start),
        strand=pl.Series(["+", "-"]).gather(batch.reverse),
    )
    if layout == "gff":
        return as_gff(rows)
    if layout != "tsv":
        return rows.select(BED6 if layout == "bed" else COLUMNS)
    schema = {"letters": pl.String}
    letters = pl.read_csv(batch.letters, has_header=False, schema=schema, raise_if_empty=False)
    return rows.hstack(letters).select(**FIMO_COLUMNS)


def _no_hits() -> Batch:
    indices = np.empty(0, np.uint32)
    names = pl.Series("sequence", [], pl.String)
    return Batch(names, indices, np.empty(0, np.int64), np.empty(0, np.uint8), indices, b"")
