"""Reading FASTA files. A record's name is the first word of its header."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from motifarena.genomics.sequences import Codes, Sequences, concatenate
from motifarena.io.files import StrPath
from motifarena.io.records import iter_records

SequenceSource = StrPath | Sequences | Mapping[str, str] | Sequence[str]
"""A FASTA file, or sequences with or without names."""


def read_fasta(path: StrPath) -> Sequences:
    """Every record of a FASTA file, compressed or not."""
    batches = list(named_batches(path))
    names = [name for batch in batches for name in batch.names]
    return replace(concatenate(batches), names=names)


def iter_fasta(path: StrPath) -> Iterator[tuple[str, Codes]]:
    """The name and codes of one record at a time, for files too large to hold."""
    for batch in named_batches(path):
        for index, name in enumerate(batch.names):
            yield name, batch[index]


def named_batches(source: SequenceSource) -> Iterable[Sequences]:
    """A file's records a batch at a time, or else one batch. Nameless sequences go by number."""
    if isinstance(source, str | os.PathLike):
        return iter_records(source, ">", named=True)
    if isinstance(source, Mapping):
        return [Sequences.from_strings(source.values(), list(source))]
    given = source if isinstance(source, Sequences) else Sequences.from_strings(source)
    return [replace(given, names=given.names or list(map(str, range(len(given)))))]
