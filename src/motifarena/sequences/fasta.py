"""Reading FASTA files. A record's name is the first word of its header."""

from collections.abc import Iterator
from dataclasses import replace

from motifarena.files import StrPath
from motifarena.sequences.encoding import Codes, Sequences, concatenate
from motifarena.sequences.records import iter_records


def read_fasta(path: StrPath) -> Sequences:
    """Every record of a FASTA file, compressed or not."""
    batches = list(iter_records(path, ">", named=True))
    names = [name for batch in batches for name in batch.names]
    return replace(concatenate(batches), names=names)


def iter_fasta(path: StrPath) -> Iterator[tuple[str, Codes]]:
    """The name and codes of one record at a time, for files too large to hold."""
    for batch in iter_records(path, ">", named=True):
        for index, name in enumerate(batch.names):
            yield name, batch[index]
