"""Matrices either way round, each under an optional name.

This covers JASPAR, HOCOMOCO, Cluster-Buster, UniPROBE, ENCODE, CIS-BP's single matrices, and
matrices saved by R or pandas.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from motifarena.errors import InputError
from motifarena.io.motifs.formats import dinucleotide
from motifarena.io.motifs.formats.record import (
    BASES,
    Record,
    Table,
    by_base,
    by_position,
    header_bases,
    is_numbering,
    joined,
    lines_and_tables,
    refuse_broken_row,
    rows_as_text,
    word,
)
from motifarena.models.motif import Matrix, Motif

_LABEL = re.compile(r"(?i)(?:gene:|protein:|name:|motif:?)\s+(\S+)")
_POSITIONS = re.compile(
    r"(?i)\W*(?:(?:p[o0]|pos|position|base|index|Unnamed: 0)((?:\W+\d+)+)"
    r"|((?:(?:[VX]|pos_?|column_)\d+\W*){2,}))\W*"
)
_FURTHER_ROW = re.compile(r"[A-Za-z]{2,}[=:]?((?:\s+-?[\d.]+)+)")
_BRACKETS = re.compile(r"\nA[ \t]*\[")
_ENCODE_ID = re.compile(r"(.+)_(?:known|disc)?\d+")
_DINUCLEOTIDES = re.compile(r"(?i)\W*(\w+\W+)?([ACGT]{2}\W+){3}|AA[\s:|\[]+[-.\d]+\s+[-.\d]")


@dataclass(slots=True)
class Entry:
    line: int
    heading: str = ""
    bases: str = ""
    """The order of the columns, where a header gives it."""
    pairs: tuple[str, ...] = ()
    """Likewise, of dinucleotides."""
    columns: int = 0
    """How many columns a header of mere numbers names."""
    tables: list[Table] = field(default_factory=list)


def recognises(text: str) -> bool:
    return True


def read(text: str, dinucleotides: bool = False) -> Iterator[Record]:
    """`dinucleotides` says that all the matrices are of those, whatever their shape."""
    found = [(entry, _table(entry) if entry.tables else None) for entry in entries(text)]
    paired = [True] * len(found) if dinucleotides else _which_are_dinucleotides(found)
    layouts = [
        _has_row_per_base(table, entry.bases) if table and not is_paired else None
        for (entry, table), is_paired in zip(found, paired, strict=True)
    ]
    usual, is_jaspar = set(layouts) - {None}, bool(_BRACKETS.search(text, 0, 1000))
    for (entry, table), row_per_base, is_paired in zip(found, layouts, paired, strict=True):
        record = named(entry.heading, entry.line)
        record.expects_counts = is_jaspar
        if table and is_paired:
            record.matrix = dinucleotide.by_pair(table, entry.pairs)
        elif table:
            if row_per_base is None:
                row_per_base = next(iter(usual)) if len(usual) == 1 else _orient_square(table)
            if table.bases and not row_per_base:
                table, encode = table._replace(bases=""), _ENCODE_ID.fullmatch(record.id)
                record.name = encode[1] if encode else record.name
            bases = entry.bases or BASES
            record.matrix = by_base(table) if row_per_base else by_position(table, bases)
        yield record


def _table(entry: Entry) -> Table:
    """Without the numbers that R and pandas give to rows and columns."""
    table = joined(entry.tables)
    numbers = table.numbers
    if table.bases or entry.bases:
        return table
    if entry.columns == numbers.shape[1] - 1 and is_numbering(numbers[:, 0]):
        return table._replace(numbers=numbers[:, 1:])
    if not entry.columns and numbers[0, 1] == 1 and len(numbers) > 2 and is_numbering(numbers[0]):
        total, *others = numbers.sum(axis=1)
        if numbers.shape[1] == 4 and not min(others) <= total <= max(others):
            return table._replace(numbers=numbers[1:])
        if numbers.shape[1] > 4 and len(numbers) == 5:
            return table._replace(numbers=numbers[1:])
    return table


def _which_are_dinucleotides(found: list[tuple[Entry, Table | None]]) -> list[bool]:
    """One whose shape does not tell is, if all the others in its file are."""
    told = [
        bool(entry.pairs) or (table is not None and dinucleotide.holds(table, entry.heading))
        for entry, table in found
    ]
    all_are = set(told) - {None} == {True}
    return [all_are if each is None else each for each in told]


def entries(text: str) -> list[Entry]:
    """Each heading with the rows under it. Where names are marked by `>`, only those count."""
    is_marked = text.startswith(">") or "\n>" in text
    found = [Entry(1)]
    for line, content, numbers in lines_and_tables(text):
        entry = found[-1]
        if numbers is not None and not entry.tables:
            entry.tables.append(Table(line, content, numbers))
        elif numbers is not None:
            _add_table(found, Table(line, content, numbers))
        elif content.startswith(">"):
            found.append(Entry(line, content))
        elif bases := header_bases(content):
            if entry.tables:
                found.append(Entry(line))
            found[-1].bases = bases
        elif _DINUCLEOTIDES.match(content):
            if entry.tables:
                found.append(Entry(line))
            found[-1].pairs = dinucleotide.header_pairs(content)
            if not found[-1].pairs:
                raise InputError(dinucleotide.LAYOUT, line=line)
        elif positions := _POSITIONS.fullmatch(content):
            entry.columns = len(re.findall(r"\d+", positions[1] or positions[2]))
        elif not content.startswith("#") and not _is_further_row(entry, content):
            if not content.isdigit():
                refuse_broken_row(content, line)
            if entry.heading.startswith(">") or (entry.bases and not entry.tables):
                raise InputError(f"expected a row of numbers, found {content[:60]!r}", line=line)
            if not is_marked:
                found.append(Entry(line, content))
    # Lines of text above the first matrix are a title; any later name must have its matrix.
    first = next((i for i, e in enumerate(found) if e.tables or e.heading.startswith(">")), None)
    return [] if first is None else found[first:]


def _add_table(found: list[Entry], table: Table) -> None:
    """Continue the last matrix after a blank line, unless both pieces are matrices themselves."""
    entry = found[-1]
    above = entry.tables[-1]
    is_wider = table.numbers.shape[1] == above.numbers.shape[1] + 1 and len(entry.tables) == 1
    if not above.bases and (table.bases or is_wider) and _is_ruler(above):
        entry.columns = entry.tables.pop().numbers.shape[1]
    elif _is_whole(above) and _is_whole(table) and above.line + len(above.numbers) < table.line:
        if entry.heading.startswith(">"):
            cause = "a second matrix under one name: name it, or remove the line above it"
            raise InputError(cause, line=table.line)
        found.append(Entry(table.line))
    found[-1].tables.append(table)


def _is_further_row(entry: Entry, content: str) -> bool:
    """A labelled number for each position, such as its entropy, below the rows of all the bases."""
    row = _FURTHER_ROW.fullmatch(content)
    if not row or sum(len(table.bases) for table in entry.tables) != 4:
        return False
    return len(row[1].split()) == len(entry.tables[0].numbers[0]) > 3


def _is_ruler(table: Table) -> bool:
    return len(table.numbers) == 1 and is_numbering(table.numbers[0])


def _is_whole(table: Table) -> bool:
    rows, width = table.numbers.shape
    is_continued = width in (5, 16, 17) and rows != 4
    return rows >= 4 and not is_continued


def named(heading: str, line: int) -> Record:
    """From `>ID name`, or UniPROBE's `Gene: name ...`."""
    if heading[:1] != ">" and (label := _LABEL.match(heading)):
        return Record(line, label[1])
    words = heading.removeprefix(">").rstrip(",;").split()
    # A row of a table, such as Jolma's symbol, family, clone and ligand, has no set order.
    has_name = len(words) == 2 or (len(words) > 2 and heading.startswith(">"))
    return Record(line, words[0] if words else "", words[1] if has_name else "")


def _has_row_per_base(table: Table, header: str) -> bool | None:
    """None for a bare 4 × 4 matrix, whose shape does not tell."""
    rows, width = table.numbers.shape
    if table.bases and width == 4 and _has_consensus_letters(table):
        return False
    if table.bases or header:
        return bool(table.bases)
    if rows == 16 and width not in (4, 5):
        cause = "16 rows: if they are dinucleotides, name the file .dpwm or .dpcm"
        raise InputError(cause, line=table.line)
    if rows != 4 and width not in (4, 5):
        cause = f"expected 4 rows or 4 columns, for A, C, G and T, found {rows} × {width}"
        raise InputError(cause, line=table.line)
    if (rows, width) == (4, 5) and is_numbering(table.numbers[:, 0]):
        return _are_even(table.numbers.sum(axis=0))
    return None if rows == width == 4 else rows == 4


def _has_consensus_letters(table: Table) -> bool:
    """ENCODE starts each position's probabilities with its IUPAC letter."""
    numbers = table.numbers
    if not _are_even(numbers.sum(axis=1)):
        return False
    return sorted(table.bases) != list(BASES) or not _are_even(numbers.sum(axis=0))


def _orient_square(table: Table) -> bool:
    """Positions have equal totals, so the direction in which only they do is that of the bases."""
    numbers = table.numbers
    weights = [np.exp(numbers), np.exp2(numbers)] if numbers.min() < 0 else [numbers]
    rows_even = any(_are_even(values.sum(axis=1)) for values in weights)
    columns_even = any(_are_even(values.sum(axis=0)) for values in weights)
    if rows_even == columns_even and not np.array_equal(numbers, numbers.T):
        raise InputError(
            "the orientation of this 4 × 4 matrix cannot be told: "
            "put `A C G T` above its columns, or start its rows with A, C, G and T",
            line=table.line,
        )
    return columns_even


def _are_even(totals: Matrix) -> bool:
    return bool(np.ptp(totals) <= 0.025 * totals.max())


def write(motifs: Sequence[Motif]) -> str:
    """As JASPAR does."""
    lines = []
    for motif in motifs:
        lines.append(f">{word(motif.id)}\t{word(motif.name)}".rstrip())
        rows = zip(BASES, rows_as_text(motif.counts().T), strict=True)
        lines += [f"{base} [ {row} ]".replace("\t", " ") for base, row in rows]
    return "\n".join([*lines, ""])
