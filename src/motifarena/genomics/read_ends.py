"""The 5′ ends of aligned reads, on one axis along which all of a genome's contigs lie."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from motifarena.arrays import Integers
from motifarena.errors import InputError
from motifarena.genomics.genome import Genome
from motifarena.genomics.sequences import encode
from motifarena.io.alignments import (
    UNUSABLE,
    FivePrimeEnds,
    aligned_ends,
    bed_ends,
    contig_lengths,
    open_alignments,
)
from motifarena.io.files import StrPath
from motifarena.io.read_files import is_aligned, is_fastq
from motifarena.kernels._alignments import count_before

USUAL_FRAGMENT = 200
_LONGEST_FRAGMENT = 600
_SMOOTHING = 31
_MOST_DISTANCES = 4_000_000


class ReadEnds(NamedTuple):
    """Sorted by `Genome.origins`, and without duplicates."""

    plus: Integers
    minus: Integers
    records: int
    """All that were read, usable or not."""

    @property
    def kept(self) -> int:
        return len(self.plus) + len(self.minus)

    def fragment_length(self) -> int | None:
        """The middle of the hill of distances between the strands' reads, if there is one."""
        first, last = count_before(self.minus, self.plus, (0, _LONGEST_FRAGMENT))
        step = max(int(last.sum() - first.sum()) // _MOST_DISTANCES, 1)
        plus, first, counts = self.plus[::step], first[::step], last[::step] - first[::step]
        partners = np.arange(counts.sum()) + np.repeat(first + counts - counts.cumsum(), counts)
        found = np.bincount(self.minus[partners] - plus.repeat(counts), minlength=_LONGEST_FRAGMENT)
        # Uneven mappability makes a narrow spike at the length of a read, which a median removes.
        windows = np.lib.stride_tricks.sliding_window_view(found, _SMOOTHING)
        smooth = np.convolve(np.median(windows, axis=1), np.ones(_SMOOTHING), "valid")
        height = smooth.max() - smooth[-1]
        if height <= 6 * np.sqrt(smooth.max() + _SMOOTHING) or not smooth.argmax():
            return None
        # The top is flat, so its highest point is noisy. The upper half's centroid is not.
        upper = (smooth - smooth.max() + height / 2).clip(min=0)
        return round(float(upper @ np.arange(len(upper)) / upper.sum())) + _SMOOTHING


def read_ends(paths: Sequence[StrPath], genome: Genome, min_mapq: int = 0) -> ReadEnds:
    """Of several files pooled. Reads off a genome that is a part of their assembly are left out."""
    strands: tuple[list[Integers], list[Integers]] = [], []
    records = 0
    for path in paths:
        held, contigs = 0, None
        for batch in _batches(path, genome, min_mapq):
            if batch.contigs is not contigs:  # A header may list many thousands.
                contigs = batch.contigs
                names = [genome.resolve(name) or "" for name in contigs]
                origins = np.array([genome.origins.get(name, 0) for name in names], np.int64)
                lengths = np.array([genome.lengths.get(name, 0) for name in names], np.int64)
            fits = batch.position < lengths[batch.contig]
            places = origins[batch.contig] + batch.position
            for strand, is_on in zip(strands, (~batch.reverse, batch.reverse), strict=True):
                strand.append(places[fits & is_on])
            held, records = held + int(fits.sum()), records + batch.records
        if not held:
            quality = f" with a quality of {min_mapq} or more" * (is_aligned(path) and min_mapq > 0)
            raise InputError(f"has no read that is mapped to {genome.path}{quality}", path)
    plus, minus = map(_distinct, strands)
    return ReadEnds(plus, minus, records)


def check_header(path: StrPath, genome: Genome) -> None:
    """Refuse a BAM or CRAM file of another assembly.

    Assemblies differ in a contig's length by a few per cent. A genome that has under half of a
    contig may have been cut down, which the reads' bases must then confirm.
    """
    with open_alignments(path) as file:
        shared = {
            name: (length, genome.lengths[own])
            for name, length in contig_lengths(file).items()
            if (own := genome.resolve(name))
        }
        if not shared:
            cause = f"its contigs, such as {file.references[0]}, are not in {genome.path}"
            raise InputError(f"is aligned to another assembly: {cause}", path)
        differing = [(name, *sizes) for name, sizes in shared.items() if sizes[0] != sizes[1]]
        if differing and all(2 * ours < theirs for _, theirs, ours in differing):
            sample = (read for read in islice(file, 5000) if not read.flag & UNUSABLE)
            alike = [
                np.mean(encode(bases) == genome.padded(name, read.reference_start, len(bases)))
                for read in sample
                if (bases := read.query_alignment_sequence)
                and (name := read.reference_name or "") in shared
                and read.reference_start < shared[name][1]
            ]
            if np.median(alike or [1]) > 0.8:
                return
    for name, theirs, ours in differing:
        cause = f"{name} has {theirs:,} bases in its header, and {ours:,} in {genome.path}"
        raise InputError(f"is aligned to another assembly: {cause}", path)


def _batches(path: StrPath, genome: Genome, min_mapq: int) -> Iterator[FivePrimeEnds]:
    if is_fastq(path):
        raise InputError("holds reads that are not aligned: assay chipseq maps them", path)
    if not is_aligned(path):
        return bed_ends(path)
    check_header(path, genome)
    return aligned_ends(path, min_mapq)


def _distinct(parts: list[Integers]) -> Integers:
    places = np.concatenate(parts)
    parts.clear()
    places.sort()
    is_new = np.ones(len(places), bool)
    is_new[1:] = places[1:] != places[:-1]
    return places[is_new]
