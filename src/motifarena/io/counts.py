"""Tables of reads: a row for each, and a column of counts for each cycle, if any."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from motifarena.errors import InputError
from motifarena.genomics.sequences import Sequences, encode
from motifarena.io.columns import named_columns, parse_columns
from motifarena.io.dialect import is_number
from motifarena.io.fields import MISSING, Table, find_table
from motifarena.io.files import StrPath
from motifarena.io.interval_formats import counts_up
from motifarena.io.records import IUPAC, is_dna
from motifarena.io.select import pick

_UNNAMED = re.compile(r"(?:V|X|column_)?\d+")
"""What R, pandas and polars call the columns of a table that had no header."""
_ROW_LABELS = re.compile(r"(?i)|X|\.\.\.1|Unnamed: 0|index|id|rank")


class CountTable(NamedTuple):
    table: Table
    read_column: int
    cycles: dict[str, int]
    """The column of each: named by the header, or else numbered from 0."""

    def pick(self, select: str, exclude: str) -> list[str]:
        path, names = self.table.path, list(self.cycles)
        excluded = pick(names, exclude, path, "cycle") if exclude else []
        allowed = [name for name in names if name not in excluded]
        picked = pick(names if select else allowed, select, path, "cycle")
        picked = [name for name in picked if name in allowed]
        if names and not picked:
            raise InputError("`select` picks no cycle besides the control", path)
        return picked

    def batches(self, cycles: list[str]) -> Iterator[tuple[Sequences, int]]:
        """Reads that these cycles hold, each batch with its total count."""
        table, total = self.table, 0
        for rows in table.chunks():
            reads = rows[str(self.read_column)]
            is_read = reads.str.contains(f"(?i)^[{IUPAC}.]+$").fill_null(False)
            table.refuse(rows, ~is_read, self.read_column, "read", "is not DNA")
            counts = [self._counts(rows, cycle).to_numpy() for cycle in cycles]
            copies = np.sum(counts or [np.ones(len(rows))], 0)
            total += copies.sum()
            reads = reads.filter(copies > 0)
            offsets = np.r_[0, reads.str.len_bytes().to_numpy().cumsum(dtype=np.int64)]
            yield Sequences(encode(reads.str.join().item()), offsets), int(copies.sum())
        if not total:
            raise InputError(f"has no reads in cycle {', '.join(cycles)}", table.path)

    def filled(self) -> dict[str, bool]:
        """Whether each cycle has any reads."""
        filled = dict.fromkeys(self.cycles, False)
        for rows in self.table.chunks():
            filled = {c: seen or self._counts(rows, c).max() != 0 for c, seen in filled.items()}
            if all(filled.values()):
                break
        return filled

    def _counts(self, rows: pl.DataFrame, cycle: str) -> pl.Series:
        """Joining the cycles' lists leaves a blank or NA where a cycle lacks a read."""
        column = self.cycles[cycle]
        try:
            return self.table.integers(rows, column, "count")
        except InputError:
            if self.table.separator == " " and rows[str(column)].has_nulls():
                raise  # Which of the row's cells is the blank one cannot be told.
        cell = pl.col(str(column)).fill_null("")
        zeroed = pl.when(cell.str.to_lowercase().is_in(MISSING)).then(pl.lit("0")).otherwise(cell)
        return self.table.integers(rows.with_columns(zeroed.alias(str(column))), column, "count")


def find_counts(path: StrPath, stated_columns: str = "") -> CountTable:
    table = find_table(path, lambda row: bool(_reads_in(row)))
    if table is None:
        raise InputError("is not FASTQ, FASTA, one read a line, or a table of read counts", path)
    return counts_in(table, stated_columns)


def counts_in(table: Table, stated_columns: str = "") -> CountTable:
    read_column = _read_column(table, stated_columns)
    header, path = table.header, table.path
    is_named = bool(header) and not _UNNAMED.fullmatch(header[read_column])
    columns = [
        column
        for column in range(table.width)
        if column != read_column and _holds_counts(table, column, read_column)
    ]
    while not is_named and columns and _is_blank(table, columns[-1]):
        columns.pop()
    if is_named:
        columns = [column for column in columns if header[column]]
    cycles = {header[c] if is_named else str(cycle): c for cycle, c in enumerate(columns)}
    numbers = [int(name) for name in cycles if name.isdecimal()]
    if numbers != sorted(numbers) and len(header[read_column]) >= len(table.first_row[read_column]):
        raise InputError("has a row whose read is not DNA", path, table.first_line - 1)
    if len(cycles) < len(columns):
        raise InputError("has two columns of counts under one name", path)
    return CountTable(table, read_column, cycles)


def _read_column(table: Table, stated_columns: str) -> int:
    """A table may also have a column of barcodes or flanks."""
    stated = parse_columns(stated_columns, ["read"], table.header, table.width, table.path)
    if (column := stated.get("read")) is not None:
        return column
    candidates = _reads_in(table.first_row)
    if len(candidates) == 1:
        return candidates[0]
    named = named_columns(table.header, {"read": "insert reads? seq(uence)?s? probe kmer"})
    if named.get("read") in candidates:
        return named["read"]
    cause = "has several columns of DNA, so `columns` must say which holds the reads"
    raise InputError(f"{cause}, as in read={candidates[-1] + 1}", table.path)


def _reads_in(row: list[str]) -> list[int]:
    return [column for column, field in enumerate(row) if is_dna(field)]


def _first_cells(table: Table, column: int) -> list[str]:
    return [row[column] for row in table.first_rows if len(row) == table.width]


def _holds_counts(table: Table, column: int, read_column: int) -> bool:
    """Not text, nor the row numbers that R and pandas put first."""
    if column > read_column and is_number(table.first_row[column]):
        return True
    cells = _first_cells(table, column)
    if column < read_column and table.header and _ROW_LABELS.fullmatch(table.header[column]):
        return False
    if column < read_column and cells[0] in ("0", "1") and counts_up(table.first_rows, column):
        return False
    return any(map(is_number, cells)) or all(cell.lower() in MISSING for cell in cells)


def _is_blank(table: Table, column: int) -> bool:
    """A separator at the end of every line makes no cycle."""
    return not (table.first_row[column] or any(_first_cells(table, column))) and not any(
        rows[str(column)].count() for rows in table.chunks()
    )
