"""What is scanned, a chunk at a time: a FASTA file, regions of it, or sequences in memory."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.arrays import Integers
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

log = logging.getLogger(__name__)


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
    pad: int = 0,
    widths: Integers | None = None,
) -> Iterator[Chunk]:
    """`cache` is where a genome is indexed. Only `regions` need it, `pad` and motifs' `widths`."""
    if pad < 0 or (pad and regions is None):
        raise InputError("`pad` widens regions: it needs some, and cannot be negative")
    if not isinstance(target, str | os.PathLike):
        if regions is not None:
            raise InputError("regions need a FASTA file, not sequences in memory")
        return map(_whole, named_batches(target))
    if regions is not None:
        from motifarena.sites.regions import Regions

        studied = Regions(target, regions, cache, pad)
        if widths is not None:
            _warn_of_narrow(studied.ends - studied.starts, widths, regions)
        return region_chunks(studied, progress)
    # A stream's length is unknown until it ends.
    size = os.path.getsize(target) if os.path.isfile(target) else 0
    guess = int(size * (GZIP_RATIO if str(target).endswith("gz") else 1))
    records = map(_whole, named_batches(target))
    return _reported(_gathered(records), guess, progress)


def _warn_of_narrow(lengths: Integers, widths: Integers, path: StrPath) -> None:
    """Summits and variants are a base long, and hold no site."""
    if narrow := int((lengths < widths.max()).sum()):
        log.warning(
            "%s: %d of %d regions are narrower than the motifs (up to %d bases), whose sites must "
            "lie within one: --pad %d finds all that overlap them",
            *(path, narrow, len(lengths), widths.max(), widths.max() - 1),
        )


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
