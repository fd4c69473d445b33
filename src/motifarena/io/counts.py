"""Count tables: a row for each distinct read, and a column of counts for each cycle."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from motifarena.errors import InputError
from motifarena.genomics.sequences import Sequences
from motifarena.io.dialect import is_number
from motifarena.io.fields import Table, find_table
from motifarena.io.files import StrPath
from motifarena.io.records import DNA, IUPAC
from motifarena.io.select import pick


class CountTable(NamedTuple):
    table: Table
    read_column: int
    cycles: dict[str, int]
    """The column of each: named by the header, or else numbered from 0."""

    def batches(self, select: str, exclude: str) -> Iterator[tuple[Sequences, int]]:
        """Reads that the selected cycles hold, each batch with its total count."""
        table, names = self.table, list(self.cycles)
        excluded = pick(names, exclude, table.path, "cycle") if exclude else []
        allowed = [name for name in names if name not in excluded]
        picked = pick(names if select else allowed, select, table.path, "cycle")
        columns = [self.cycles[name] for name in picked if name in allowed]
        if not columns:
            raise InputError("`select` picks no cycle besides the control", table.path)
        for rows in table.chunks():
            reads = rows[str(self.read_column)]
            is_dna = reads.str.contains(f"(?i)^[{IUPAC}.]+$").fill_null(False)
            table.refuse(rows, ~is_dna, self.read_column, "read", "is not DNA")
            copies = np.sum([table.integers(rows, each, "count").to_numpy() for each in columns], 0)
            yield Sequences.from_strings(reads.filter(copies > 0).to_list()), int(copies.sum())


def find_counts(path: StrPath) -> CountTable:
    table = find_table(path, lambda row: bool(_reads_in(row)) and any(map(is_number, row)))
    if table is None:
        raise InputError("is not FASTQ, FASTA, one read a line, or a table of read counts", path)
    columns = [column for column, field in enumerate(table.first_row) if is_number(field)]
    cycles = {
        table.header[column] if table.header else str(cycle): column
        for cycle, column in enumerate(columns)
    }
    if len(cycles) < len(columns):
        raise InputError("has two columns of counts under one name", path)
    cycles.pop("", None)
    return CountTable(table, _reads_in(table.first_row)[0], cycles)


def _reads_in(row: list[str]) -> list[int]:
    return [column for column, field in enumerate(row) if re.fullmatch(DNA, field)]
