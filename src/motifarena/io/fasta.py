"""Reading FASTA and 2bit files. A record's name is the first word of its header."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from motifarena.errors import InputError
from motifarena.genomics.sequences import Codes, Sequences, concatenate
from motifarena.io.files import StrPath, open_bytes, starts_with
from motifarena.io.foreign import TWO_BIT
from motifarena.io.records import iter_records

SequenceSource = StrPath | Sequences | Mapping[str, str] | Sequence[str]
"""A FASTA file, or sequences with or without names."""


def read_fasta(path: StrPath) -> Sequences:
    """Every record of a FASTA file, compressed or not."""
    batches = list(named_batches(path))
    names = [name for batch in batches for name in batch.names]
    return replace(concatenate(batches) if batches[1:] else batches[0], names=names)


def iter_fasta(path: StrPath) -> Iterator[tuple[str, Codes]]:
    """The name and codes of one record at a time, for files too large to hold."""
    for batch in named_batches(path):
        for index, name in enumerate(batch.names):
            yield name, batch[index]


def named_batches(source: SequenceSource) -> Iterable[Sequences]:
    """A file's records a batch at a time, or else one batch. Nameless sequences go by number."""
    if isinstance(source, str | os.PathLike):
        if starts_with(source, TWO_BIT):
            return _two_bit(source)
        return iter_records(source, ">", named=True)
    if isinstance(source, Mapping):
        return [Sequences.from_strings(source.values(), list(source))]
    given = source if isinstance(source, Sequences) else Sequences.from_strings(source)
    return [replace(given, names=given.names or list(map(str, range(len(given)))))]


def iter_headers(path: StrPath) -> Iterator[str]:
    """Each record's whole header, without parsing the sequences."""
    if starts_with(path, TWO_BIT):
        return
    with open_bytes(path) as stream:
        while block := stream.read(1 << 20):
            for header in re.findall(rb">([^\r\n]+)", block + stream.readline(1000)):
                yield header.decode(errors="replace")


def _two_bit(path: StrPath) -> Iterator[Sequences]:
    import py2bit

    damaged = InputError("is a truncated or corrupt 2bit file", path)
    try:
        genome = py2bit.open(os.fspath(path), True)
        lengths, size = genome.chroms(), 16
        for name, length in lengths.items():
            masks = (genome.hardMaskedBlocks, genome.softMaskedBlocks) if length else ()
            size += len(name) + 21 + 8 * sum(len(of(name)) for of in masks) + (length + 3) // 4
        # Past the end of a file that is cut short, py2bit reads T.
        if size > os.path.getsize(path):
            raise damaged
        for name, length in lengths.items():
            yield Sequences.from_strings([genome.sequence(name) if length else ""], [name])
    except RuntimeError:
        raise damaged from None
