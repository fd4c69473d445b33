"""From a ChIP-seq experiment's files to its regions: windows on peaks, or FASTA's records."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from motifarena.assays.experiment import Resources
from motifarena.errors import InputError
from motifarena.genomics.prepared import Summary
from motifarena.genomics.sequences import Sequences, concatenate

if TYPE_CHECKING:
    import polars as pl

    from motifarena.assays.chipseq import ChipseqSettings
    from motifarena.io.peaks import Peaks

MAX_SEQUENCE_LENGTH = 1_000_000
WHOLE = "; each sequence whole"

Choice = Callable[["pl.DataFrame"], "pl.DataFrame"]
"""Narrows a table of peaks, which is best first."""


class Regions(NamedTuple):
    """The sequences of a FASTA file, or the windows of a peak list."""

    sequences: Sequences
    summary: Summary
    shifted: Sequences | None = None
    gc_matched: Sequences | None = None

    @property
    def are_windows(self) -> bool:
        return bool(self.summary.ranked_by)


def is_fasta(paths: Sequence[Path], select: str) -> bool:
    from motifarena.io.records import record_marker

    return bool(paths) and not select and all(record_marker(path) == ">" for path in paths)


def read_regions(
    paths: Sequence[Path],
    select: str,
    settings: "ChipseqSettings",
    resources: Resources,
    choose: Choice | None,
    one_factor: bool = True,
) -> Regions:
    if is_fasta(paths, select):
        sequences = concatenate([batch for path in sorted(paths) for batch in _fasta(path)])
        if not len(sequences.codes):
            raise InputError("has headers but no sequences", paths[0])
        count = len(sequences)
        summary = Summary("ok", "", count, count, read_as=f"FASTA{WHOLE}")
        return _too_few(count, settings) or Regions(sequences, summary)

    from motifarena.io.interval_layout import Stated
    from motifarena.io.peaks import read_peaks

    stated = Stated(settings.format, settings.columns, settings.first_base)
    peaks = read_peaks(
        paths, select, resources.cache, resources.seed, stated, one_factor=one_factor
    )
    if choose:
        peaks = peaks._replace(table=choose(peaks.table))
    too_few = _too_few(len(peaks.table), settings)
    return too_few or _windows(peaks, paths[0], settings, resources, named=bool(choose))


def _fasta(path: Path) -> Iterator[Sequences]:
    from motifarena.io.records import iter_records

    for batch in iter_records(path, ">", longest=2 * MAX_SEQUENCE_LENGTH):
        if batch.lengths.max() > MAX_SEQUENCE_LENGTH:
            cause = f"has a sequence of over {MAX_SEQUENCE_LENGTH:,} bases: is it the genome?"
            raise InputError(cause, path)
        yield batch


def _too_few(count: int, settings: "ChipseqSettings") -> Regions | None:
    if count >= max(settings.min_peaks, 1):
        return None
    message = f"only {count:,} peaks, where min_peaks is {settings.min_peaks:,}"
    return Regions(Sequences.from_strings([]), Summary("skipped", message, count))


def _windows(
    peaks: "Peaks", path: Path, settings: "ChipseqSettings", resources: Resources, named: bool
) -> Regions:
    """`named` windows are called `chr:start-end`, counted as in BED."""
    from motifarena.genomics.assembly import check_assembly
    from motifarena.genomics.contigs import bare_name
    from motifarena.genomics.controls import gc_matched_windows
    from motifarena.genomics.genome import Genome

    if resources.genome is None:
        raise InputError("holds peaks, so it needs a genome", path)
    genome, width = Genome(resources.genome, resources.cache), settings.width
    names = peaks.table["sequence"].to_numpy()
    starts = peaks.table["centre"].to_numpy() - (width - 1) // 2
    moves = (0, *settings.shifts)
    fits = genome.holds(names, starts + min(moves), starts + max(moves) + width)
    kept = np.flatnonzero(fits)[: settings.top_peaks]
    tried = int(kept[-1]) + 1 if len(kept) == settings.top_peaks else len(fits)
    dropped = tried - len(kept)
    check_assembly(genome, names[:tried], fits[:tried], path, "best peaks", settings.max_dropped)

    def moved(move: int) -> Sequences:
        contigs, firsts = names[kept], starts[kept] + move
        loci = zip(contigs, firsts, strict=True) if named else ()
        places = [f"{contig}:{first}-{first + width}" for contig, first in loci]
        return Sequences.from_rows(genome.windows(contigs, firsts, width), places)

    positives, *shifted = map(moved, moves)
    gc_matched = None
    if "auc_gc_matched" in settings.metrics:
        rng = np.random.default_rng([resources.seed, 3])
        gc_matched = gc_matched_windows(genome, positives, peaks.table, rng)
    read_as, first = peaks.read_as, names[kept[0]]
    if bare_name(own := genome.resolve(first) or first) != bare_name(first):
        read_as += f"; {first} as the genome's {own}"
    summary = Summary(
        "ok", "", len(fits), len(kept), dropped, ranked_by=peaks.ranked_by, read_as=read_as
    )
    return Regions(positives, summary, concatenate(shifted) if shifted else None, gc_matched)
