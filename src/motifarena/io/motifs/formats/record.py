"""A motif as its file gives it, and the steps that the text formats share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from motifarena.errors import InputError
from motifarena.io.dialect import CELL_ERROR
from motifarena.kernels._numbers import split_tables
from motifarena.models.motif import Matrix

BASES = "ACGT"

_FIELD = re.compile(r'[^\s,;:|\[\]"]+')
_NUMBER = re.compile(r"(?i)[-+]?(\.?\d[-+.\de]*|nan?|inf)")
_BASE_HEADER = re.compile(
    r"(?i)\W*(?:(?:p[o0]|pos|position|index|X|Unnamed: 0)\W+)?"
    r"([ACGTU])\W+([ACGTU])\W+([ACGTU])\W+([ACGTU])\W*"
)
_FAILED_CELL = re.compile(rf"{CELL_ERROR}(?=[\t,; ]+[-.\d#])")
_NO_MATRIX = np.empty((0, 4))


@dataclass(slots=True)
class Table:
    """Rows of numbers on consecutive lines."""

    line: int
    bases: str
    """The letter that each row starts with, if they do."""
    numbers: Matrix


@dataclass(slots=True)
class Record:
    line: int | None
    id: str = ""
    """If empty, the motif is named after its file."""
    name: str = ""
    family: str = ""
    nsites: float | None = None
    kind: str = ""
    """One of `kinds.KINDS`, where the format says what its numbers are."""
    matrix: Matrix = field(default_factory=lambda: _NO_MATRIX)
    """(length, 4) counts, probabilities or log-odds; of dinucleotides, (length - 1, 16)."""
    expects_counts: bool = False
    """Whether the format is made for counts, though tools put other numbers in it."""
    format: str = ""
    """For the statement of how it was read."""


def lines_and_tables(text: str) -> list[tuple[int, str, Matrix | None]]:
    """Each table as (line, bases, numbers), and each other line as (line, text, None)."""
    if "#" in text and (failed := _FAILED_CELL.search(text)):
        line = text.count("\n", 0, failed.start()) + 1
        raise InputError(f"expected a number, found a spreadsheet's {failed[0]}", line=line)
    return split_tables(text.encode())


def refuse_broken_row(text: str, line: int) -> None:
    """Stop at a line of text that is mostly numbers, so that no matrix loses a row unseen."""
    fields = _FIELD.findall(text)
    numbers = sum(1 for each in fields if _NUMBER.fullmatch(each))
    if numbers == len(fields) > 0 or 2 * numbers >= max(len(fields), 4):
        hint = "; write decimals with a point" if re.search(r"\d,\d", text) else ""
        raise InputError(f"expected a row of numbers, found {text[:60]!r}{hint}", line=line)


@lru_cache(maxsize=16)
def header_bases(text: str) -> str:
    """The order of the columns under a header such as `Pos A C G T`; empty for any other line."""
    match = _BASE_HEADER.fullmatch(text)
    return "".join(match.groups()).upper() if match else ""


def joined(tables: Sequence[Table]) -> Table:
    """One table from the pieces that blank lines or comments have cut it into."""
    first = tables[0]
    if len(tables) == 1:
        return first
    widths = [table.numbers.shape[1] for table in tables]
    usual = np.bincount(widths, [len(table.numbers) for table in tables]).argmax()
    for table, width in zip(tables, widths, strict=True):
        if width != usual:
            cause = f"this row has {width} numbers, and others of its matrix have {usual}"
            raise InputError(cause, line=table.line)
    bases = "".join(table.bases for table in tables)
    return Table(first.line, bases, np.concatenate([table.numbers for table in tables]))


def in_base_order(matrix: Matrix, bases: str, line: int) -> Matrix:
    """Reorder the columns of `matrix` from `bases` to ACGT."""
    order = bases.replace("U", "T")
    if order == BASES and matrix.shape[1] == 4:
        return matrix
    if sorted(order) != list(BASES) or matrix.shape[1] != 4:
        raise InputError(f"expected A, C, G and T once each, found {', '.join(bases)}", line=line)
    return matrix[:, [order.index(base) for base in BASES]]


def is_numbering(values: Matrix) -> bool:
    """Whether `values` count up from 0 or 1."""
    numbers = values.tolist()
    first = int(numbers[:1] == [1])
    return bool(numbers == [*range(first, first + len(numbers))])


def by_position(table: Table, bases: str = BASES) -> Matrix:
    """The matrix in a table with a row per position, which may start with its number."""
    numbers = table.numbers
    width = numbers.shape[1]
    if table.bases:
        raise InputError("expected a row for each position, not each base", line=table.line)
    if (
        width in (5, 6)
        and is_numbering(numbers[:, 0])
        and (width == 5 or is_numbering(numbers[:, 1]))
    ):
        numbers = numbers[:, -4:]
    elif width == 5:
        cause = "the rows have 5 numbers, but the first do not count the positions in order"
        raise InputError(cause, line=table.line)
    elif width != 4:
        cause = f"expected 4 numbers a position, for A, C, G and T, found {width}"
        raise InputError(cause, line=table.line)
    return numbers if bases == BASES else in_base_order(numbers, bases, table.line)


def by_base(table: Table) -> Matrix:
    """The matrix in a table with a row per base."""
    return in_base_order(table.numbers.T, table.bases or BASES, table.line)


def word(text: str) -> str:
    """`text` as one field of a line."""
    return "_".join(text.split())


def rows_as_text(matrix: Matrix) -> list[str]:
    """Each row between tabs, with every digit that it takes to read the same number back."""
    values = matrix.astype(np.int64) if (matrix == matrix.round()).all() else matrix
    return ["\t".join(map(repr, row)) for row in values.tolist()]
