"""What is scanned, a piece at a time: a FASTA file, regions of it, or sequences in memory."""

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
    from motifarena.sites.territory import Territory

PIECE_BASES = 1 << 23
"""Short sequences are gathered up to this size, to give every thread work."""

GZIP_RATIO = 3.6


class Piece(NamedTuple):
    """Whole sequences or regions, each named after the contig that it lies on."""

    sequences: Sequences
    origins: NDArray[np.int64]
    """Where each one starts on its contig."""


def read_pieces(
    target: SequenceSource,
    regions: StrPath | None = None,
    cache: StrPath | None = None,
    progress: Progress | None = None,
) -> Iterator[Piece]:
    """`cache` is where a genome is indexed, which only `regions` need."""
    if not isinstance(target, str | os.PathLike):
        if regions is not None:
            raise InputError("regions need a FASTA file, not sequences in memory")
        return map(_whole, named_batches(target))
    if regions is not None:
        from motifarena.sites.territory import Territory

        return territory_pieces(Territory(target, regions, cache), progress)
    # A stream's length is unknown until it ends.
    size = os.path.getsize(target) if os.path.isfile(target) else 0
    guess = int(size * (GZIP_RATIO if str(target).endswith("gz") else 1))
    records = map(_whole, named_batches(target))
    return _reported(_gathered(records), guess, progress)


def territory_pieces(territory: "Territory", progress: Progress | None = None) -> Iterator[Piece]:
    parts = (Piece(*part) for part in territory.sequences())
    return _reported(_gathered(parts), territory.size, progress)


def _reported(pieces: Iterable[Piece], total: int, progress: Progress | None) -> Iterator[Piece]:
    done = 0
    for piece in pieces:
        yield piece
        done += len(piece.sequences.codes)
        if progress:
            progress(done, max(done, total))


def _whole(sequences: Sequences) -> Piece:
    return Piece(sequences, np.zeros(len(sequences), np.int64))


def _gathered(pieces: Iterable[Piece]) -> Iterator[Piece]:
    held: list[Piece] = []
    size = 0
    for piece in pieces:
        size += len(piece.sequences.codes)
        if held and size > PIECE_BASES:
            yield _joined(held)
            held, size = [], len(piece.sequences.codes)
        held.append(piece)
        if size > PIECE_BASES:
            yield held.pop()
            size = 0
    if held:
        yield _joined(held)


def _joined(pieces: Sequence[Piece]) -> Piece:
    names = [name for piece in pieces for name in piece.sequences.names]
    sequences = replace(concatenate([piece.sequences for piece in pieces]), names=names)
    return Piece(sequences, np.concatenate([piece.origins for piece in pieces]))
