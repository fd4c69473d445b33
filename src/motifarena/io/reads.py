"""Reads from FASTQ, FASTA, bare-read files and count tables, and an even sample of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.errors import InputError
from motifarena.genomics.sequences import Codes, Sequences
from motifarena.io.files import MAX_LINE, StrPath, first_bytes
from motifarena.io.records import iter_records, record_marker
from motifarena.kernels._shuffle import fingerprint

MAX_READ_LENGTH = 1000

_CLUSTER = re.compile(rb"@([DES]RR\d+\.\d+|[^\s:]+(:[\w-]+){4,})")
_FORMATS = {"@": "FASTQ", "+": "FASTQ", ">": "FASTA", "": "one read a line"}


class Sample(NamedTuple):
    reads: Sequences
    """Distinct, of one length, of ACGT only, in an order that the seed alone decides."""
    length: int
    n_read: int
    format: str


def sample_reads(
    paths: Sequence[StrPath],
    size: int,
    *,
    length: int | None = None,
    select: str = "",
    exclude: str = "",
    columns: str = "",
    seed: int = 0,
    cut: Callable[[Sequences], Sequences] | None = None,
) -> Sample:
    """At most `size` distinct reads of `length` bases, or else of the commonest length.

    They are the reads with the lowest hashes, so neither the order of the reads nor their
    duplicates matter, and memory is bounded by `size`. `select` and `exclude` name cycles.
    `cut` turns a batch of reads into the inserts to sample.
    """
    key = int(np.random.default_rng(seed).integers(2**63))
    by_length = np.zeros(MAX_READ_LENGTH + 2, np.int64)
    pool, n_read, formats = None, 0, set()
    for path in paths:
        format, batches = _open(path, select, exclude, columns)
        formats.add(format)
        for batch, copies in batches:
            reads = cut(batch) if cut else batch
            if pool and len(reads.codes) == pool.length * len(reads):  # Far the usual case.
                by_length[min(pool.length, MAX_READ_LENGTH + 1)] += len(reads)
            elif length is None:
                lengths = np.minimum(reads.lengths, MAX_READ_LENGTH + 1)
                by_length += np.bincount(lengths, minlength=len(by_length))
            pool = pool or _Pool(size, length or _commonest(by_length), key)
            pool.add(reads)
            n_read += copies
    assert pool is not None
    if length is None and (commonest := _commonest(by_length)) != pool.length:
        return sample_reads(
            paths,
            size,
            length=commonest,
            select=select,
            exclude=exclude,
            columns=columns,
            seed=seed,
            cut=cut,
        )
    if pool.length > MAX_READ_LENGTH:
        raise InputError(f"holds reads over the limit of {MAX_READ_LENGTH:,} bases", paths[0])
    reads = Sequences.from_rows(pool.shrink())
    return Sample(reads, pool.length, n_read, " and ".join(sorted(formats)))


def _commonest(by_length: NDArray[np.int64]) -> int:
    return 1 + int(by_length[1:].argmax())


class _Pool:
    """The `size` distinct reads with the lowest hashes so far."""

    def __init__(self, size: int, length: int, key: int) -> None:
        self.size, self.length, self.key = size, length, key
        self.ceiling = 2**64 - 1
        self.n_held = 0
        self.hashes: list[NDArray[np.uint64]] = []
        self.rows: list[Codes] = []

    def add(self, reads: Sequences) -> None:
        hashes, rows = fingerprint(reads.codes, reads.offsets, self.length, self.key, self.ceiling)
        self.hashes.append(hashes)
        self.rows.append(rows)
        self.n_held += len(hashes)
        if self.n_held > 2 * self.size:
            self.shrink()

    def shrink(self) -> Codes:
        hashes = np.concatenate(self.hashes)
        order = _nearly_argsort(hashes)
        ordered = hashes[order]
        if (ordered[1:] < ordered[:-1]).any():
            order = order[np.argsort(ordered, kind="stable")]
            ordered = hashes[order]
        first = np.flatnonzero(np.r_[len(ordered) > 0, ordered[1:] != ordered[:-1]])[: self.size]
        kept = order[first]
        self.hashes, self.rows = [ordered[first]], [np.concatenate(self.rows).take(kept, 0)]
        self.n_held = len(kept)
        if self.n_held == self.size:
            self.ceiling = int(self.hashes[0][-1])
        return self.rows[0]


def _nearly_argsort(hashes: NDArray[np.uint64]) -> NDArray[np.int64]:
    """Sorting values is many times faster than `argsort`, so indices ride in their low bits."""
    low_bits = np.uint64(2 ** len(hashes).bit_length() - 1)
    keys = hashes & ~low_bits
    keys |= np.arange(len(hashes), dtype=np.uint64)
    keys.sort()
    keys &= low_bits
    return keys.view(np.int64)


def cycles_in(path: StrPath) -> dict[str, bool]:
    """A count table's columns, by name or else by number from 0, and whether each has reads."""
    if record_marker(path) is not None:
        return {}
    from motifarena.io.counts import find_counts

    return find_counts(path).filled()


def are_mates(first: StrPath, second: StrPath) -> bool:
    """Whether two FASTQ files start with the same cluster, as a sequencer or archive names it."""
    names = [_CLUSTER.match(first_bytes(path, 200)) for path in (first, second)]
    return bool(names[0] and names[1] and names[0][0] == names[1][0])


def _open(
    path: StrPath, select: str, exclude: str, columns: str
) -> tuple[str, Iterator[tuple[Sequences, int]]]:
    """The file's format, and its batches, each with the number of reads that it stands for."""
    marker = record_marker(path)
    if marker is None:
        from motifarena.io.counts import find_counts

        table = find_counts(path, columns)
        cycles = table.pick(select, exclude)
        format = f"a count table (cycles {', '.join(cycles)})" if cycles else "a table of reads"
        return format, table.batches(cycles)
    if select:
        raise InputError(f"is not a count table, so has no cycle {select!r} to select", path)
    batches = iter_records(path, marker, longest=MAX_LINE)
    return _FORMATS[marker], ((reads, len(reads)) for reads in batches)
