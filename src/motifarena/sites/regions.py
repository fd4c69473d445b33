"""The part of a genome under study, with its contigs laid end to end on one axis."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from motifarena.arrays import Integers
from motifarena.genomics.assembly import on_contigs
from motifarena.genomics.genome import Genome
from motifarena.genomics.intervals import Spans, merge
from motifarena.genomics.sequences import Codes, Sequences
from motifarena.io.files import StrPath
from motifarena.io.intervals import read_intervals


class Regions:
    """Every contig, or else the `regions`; those that overlap are joined, to be scanned once."""

    def __init__(
        self,
        fasta: StrPath,
        regions: StrPath | None = None,
        cache: StrPath | None = None,
        pad: int = 0,
    ) -> None:
        self.genome = Genome(fasta, cache)
        self._contigs = list(self.genome.lengths)
        self._numbers = {contig: number for number, contig in enumerate(self._contigs)}
        self._bounds = np.cumsum([0, *self.genome.lengths.values()])
        self._spellings: dict[int, str] = {}
        self.starts, self.ends = self._bounds[:-1], self._bounds[1:]
        if regions is not None:
            rows = self._on_axis(read_intervals(regions), regions).sort("start")
            # The regions' own names for contigs, so that results can be joined with their file.
            self._spellings = dict(rows.select("contig", "sequence").iter_rows())
            starts, ends, contigs = rows["start", "end", "contig"].to_numpy().T
            starts = np.maximum(starts - pad, self._bounds[contigs])
            ends = np.minimum(ends + pad, self._bounds[contigs + 1])
            (self.starts, self.ends), _ = merge(Spans(starts, ends))
        self.size = int((self.ends - self.starts).sum())

    def place(self, rows: pl.DataFrame, path: StrPath) -> pl.DataFrame:
        """The rows of a file that lie within the regions, with `start` and `end` on the axis."""
        rows = self._on_axis(rows, path)
        region = self.starts.searchsorted(rows["start"].to_numpy(), "right") - 1
        return rows.filter((region >= 0) & (rows["end"].to_numpy() <= self.ends[region]))

    def origins(self, sequences: Sequences, origins: Integers) -> Integers:
        """Where on the axis sequences start, given where they start on their contigs."""
        contigs = [self._numbers[self.genome.resolve(name) or ""] for name in sequences.names]
        return np.asarray(self._bounds[contigs] + origins, np.int64)

    def sequences(self) -> Iterator[tuple[Sequences, Integers]]:
        """For each contig, its regions and where on it they start."""
        firsts = self.starts.searchsorted(self._bounds)
        for number in np.flatnonzero(np.diff(firsts)).tolist():
            contig, mine = self._contigs[number], slice(firsts[number], firsts[number + 1])
            starts, ends = (edge[mine] - self._bounds[number] for edge in (self.starts, self.ends))
            spans = zip(starts.tolist(), ends.tolist(), strict=True)
            codes = np.concatenate([self.genome.fetch(contig, *span) for span in spans])
            names = [self._spellings.get(number, contig)] * len(starts)
            yield Sequences(codes, np.append(0, np.cumsum(ends - starts)), names), starts

    def around(self, centre: int, flank: int) -> Codes:
        """`flank` bases each side of a point of the axis; unknown ones beyond its contig's ends."""
        number = int(self._bounds.searchsorted(centre, "right")) - 1
        start = centre - flank - int(self._bounds[number])
        return self.genome.padded(self._contigs[number], start, 2 * flank)

    def _on_axis(self, rows: pl.DataFrame, path: StrPath) -> pl.DataFrame:
        held = on_contigs(rows, self.genome, path)
        number = pl.col("contig").replace_strict(self._numbers, return_dtype=pl.Int64)
        held = held.with_columns(number)
        origins = pl.Series(self._bounds[held["contig"].to_numpy()])
        return held.with_columns(pl.col("start", "end") + origins)
