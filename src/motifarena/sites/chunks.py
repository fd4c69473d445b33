"""What is scanned, a chunk at a time: a FASTA file, regions of it, or sequences in memory."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.errors import InputError
from motifarena.genomics.sequences import Sequences, concatenate
from motifarena.io.fasta import SequenceSource, named_batches
from motifarena.io.files import StrPath
from motifarena.parallel import Progress

if TYPE_CHECKING:
    from motifarena.sites.regions import Regions

CHUNK_BASES = 1 << 23
"""Short sequences are gathered up to this size, to give every thread work."""

GZIP_RATIO = 3.6


class Chunk(NamedTuple):
    """Whole sequences or regions, each named after the contig that it lies on."""

    sequences: Sequences
    origins: NDArray[np.int64]
    """Where each one starts on its contig."""


def read_chunks(
    target: SequenceSource,
    regions: StrPath | None = None,
    cache: StrPath | None = None,
    progress: Progress | None = None,
) -> Iterator[Chunk]:
    """`cache` is where a genome is indexed, which only `regions` need."""
    if not isinstance(target, str | os.PathLike):
        if regions is not None:
            raise InputError("regions need a FASTA file, not sequences in memory")
        return map(_whole, named_batches(target))
    if regions is not None:
        from motifarena.sites.regions import Regions

        return region_chunks(Regions(target, regions, cache), progress)
    # A stream's length is unknown until it ends.
    size = os.path.getsize(target) if os.path.isfile(target) else 0
    guess = int(size * (GZIP_RATIO if str(target).endswith("gz") else 1))
    records = map(_whole, named_batches(target))
    return _reported(_gathered(records), guess, progress)


def region_chunks(regions: "Regions", progress: Progress | None = None) -> Iterator[Chunk]:
    parts = (Chunk(*part) for part in regions.sequences())
    return _reported(_gathered(parts), regions.size, progress)


def _reported(chunks: Iterable[Chunk], total: int, progress: Progress | None) -> Iterator[Chunk]:
    done = 0
    for chunk in chunks:
        yield chunk
        done += len(chunk.sequences.codes)
        if progress:
            progress(done, max(done, total))


def _whole(sequences: Sequences) -> Chunk:
    return Chunk(sequences, np.zeros(len(sequences), np.int64))


def _gathered(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    held: list[Chunk] = []
    size = 0
    for chunk in chunks:
        size += len(chunk.sequences.codes)
        if held and size > CHUNK_BASES:
            yield _joined(held)
            held, size = [], len(chunk.sequences.codes)
        held.append(chunk)
        if size > CHUNK_BASES:
            yield held.pop()
            size = 0
    if held:
        yield _joined(held)


def _joined(chunks: Sequence[Chunk]) -> Chunk:
    names = [name for chunk in chunks for name in chunk.sequences.names]
    sequences = replace(concatenate([chunk.sequences for chunk in chunks]), names=names)
    return Chunk(sequences, np.concatenate([chunk.origins for chunk in chunks]))
