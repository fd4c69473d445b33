"""Reads from FASTQ, FASTA, bare-read files and count tables, and an even sample of them."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.errors import InputError
from motifarena.files import StrPath
from motifarena.kernels._shuffle import fingerprint
from motifarena.sequences.encoding import Codes, Sequences
from motifarena.sequences.records import DNA, iter_records, record_marker

if TYPE_CHECKING:
    from motifarena.sequences.fields import Table

MAX_READ_LENGTH = 1000


class Sample(NamedTuple):
    reads: Sequences
    """Distinct, of one length, of ACGT only, in an order that the seed alone decides."""
    length: int
    n_read: int
    n_usable: int
    """Duplicates included."""


def sample_reads(
    paths: Sequence[StrPath],
    size: int,
    *,
    length: int | None = None,
    select: str = "",
    exclude: str = "",
    seed: int = 0,
) -> Sample:
    """At most `size` distinct reads of `length` bases, or else of the commonest length.

    They are the reads with the lowest hashes, so neither the order of the reads nor their
    duplicates matter, and memory is bounded by `size`. `select` and `exclude` name cycles.
    """
    key = int(np.random.default_rng(seed).integers(2**63))
    by_length = np.zeros(MAX_READ_LENGTH + 2, np.int64)
    pool, n_read = None, 0
    for path in paths:
        for reads, copies in _batches(path, select, exclude):
            if length is None:
                lengths = np.minimum(reads.lengths, MAX_READ_LENGTH + 1)
                by_length += np.bincount(lengths, minlength=len(by_length))
            pool = pool or _Pool(size, length or _commonest(by_length), key)
            pool.add(reads)
            n_read += copies
    assert pool is not None
    if length is None and (commonest := _commonest(by_length)) != pool.length:
        return sample_reads(
            paths, size, length=commonest, select=select, exclude=exclude, seed=seed
        )
    if pool.length > MAX_READ_LENGTH:
        raise InputError(f"holds reads over the limit of {MAX_READ_LENGTH:,} bases", paths[0])
    return Sample(Sequences.from_rows(pool.shrink()), pool.length, n_read, pool.n_usable)


def _commonest(by_length: NDArray[np.int64]) -> int:
    return 1 + int(by_length[1:].argmax())


class _Pool:
    """The `size` distinct reads with the lowest hashes so far."""

    def __init__(self, size: int, length: int, key: int) -> None:
        self.size, self.length, self.key = size, length, key
        self.ceiling = 2**64 - 1
        self.n_usable = self.n_held = 0
        self.hashes: list[NDArray[np.uint64]] = []
        self.rows: list[Codes] = []

    def add(self, reads: Sequences) -> None:
        usable, hashes, rows = fingerprint(
            reads.codes, reads.offsets, self.length, self.key, self.ceiling
        )
        self.hashes.append(hashes)
        self.rows.append(rows)
        self.n_usable += usable
        self.n_held += len(hashes)
        if self.n_held > 2 * self.size:
            self.shrink()

    def shrink(self) -> Codes:
        hashes = np.concatenate(self.hashes)
        order = np.argsort(hashes)
        hashes = hashes[order]
        is_first = np.ones(len(hashes), bool)
        is_first[1:] = hashes[1:] != hashes[:-1]
        kept = np.flatnonzero(is_first)[: self.size]
        self.hashes, self.rows = [hashes[kept]], [np.concatenate(self.rows).take(order[kept], 0)]
        self.n_held = len(kept)
        if self.n_held == self.size:
            self.ceiling = int(self.hashes[0][-1])
        return self.rows[0]


def is_counted_read(fields: list[str]) -> bool:
    return len(fields) > 1 and bool(re.fullmatch(DNA, fields[0])) and fields[1].isdigit()


def cycles_in(path: StrPath) -> list[str]:
    """The columns of a count table: its header's names, or else numbers from 0."""
    return [] if record_marker(path) is not None else _cycles(_count_table(path))


def _batches(path: StrPath, select: str, exclude: str) -> Iterator[tuple[Sequences, int]]:
    """Batches of reads, each with the number of reads that it stands for."""
    marker = record_marker(path)
    if marker is None:
        yield from _counted_batches(_count_table(path), select, exclude)
    elif select:
        raise InputError(f"is not a count table, so has no cycle {select!r} to select", path)
    else:
        for reads in iter_records(path, marker):
            yield reads, len(reads)


def _count_table(path: StrPath) -> "Table":
    from motifarena.sequences.fields import find_table

    table = find_table(path, is_counted_read)
    if table is None:
        raise InputError("is not FASTQ, FASTA, one read a line, or a table of read counts", path)
    return table


def _cycles(table: "Table") -> list[str]:
    names = table.header[1:] or [str(cycle) for cycle in range(table.width - 1)]
    return [name for name, first in zip(names, table.first_row[1:], strict=True) if first]


def _counted_batches(table: "Table", select: str, exclude: str) -> Iterator[tuple[Sequences, int]]:
    from motifarena.sequences.fields import pick

    cycles = _cycles(table)
    excluded = pick(cycles, exclude, table.path, "cycle") if exclude else []
    picked = [name for name in pick(cycles, select, table.path, "cycle") if name not in excluded]
    if not picked:
        raise InputError("`select` picks no cycle besides the control", table.path)
    for rows in table.chunks():
        texts = rows["0"]
        table.refuse(
            rows, ~texts.str.contains(r"^[A-Za-z.]+$").fill_null(False), 0, "read", "is not DNA"
        )
        copies = sum(
            table.integers(rows, 1 + cycles.index(name), "count").to_numpy() for name in picked
        )
        yield Sequences.from_strings(texts.filter(copies > 0).to_list()), int(np.sum(copies))
