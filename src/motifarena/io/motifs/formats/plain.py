"""Matrices either way round, each under an optional name.

This covers JASPAR, HOCOMOCO, Cluster-Buster, UniPROBE, ENCODE, CIS-BP's single matrices, and
matrices saved by R or pandas.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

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
_HOCOMOCO_DI = re.compile(r"\.H\d+DI\.")
_TITLE = re.compile(r"[^\W\d_]+ [a-z]+\b")
"""Words, as above a spreadsheet's header. They name no motif."""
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
    tables: tuple[Table, ...] = ()


def recognises(text: str) -> bool:
    return True


def read(text: str, dinucleotides: bool = False) -> list[Record]:
    """`dinucleotides` says that all the matrices are of those, whatever their shape."""
    records, open_ended, layouts = [], [], set()
    is_jaspar = bool(_BRACKETS.search(text, 0, 1000))
    for entry in entries(text):
        records.append(record := named(entry.heading, entry.line))
        record.expects_counts = is_jaspar
        if entry.tables:
            table = _table(entry)
            layouts.add(layout := "pairs" if dinucleotides else _layout(entry, table))
            if layout in ("4 × 4", "4 × 16"):
                open_ended.append((record, entry, table, layout))
            else:
                _fill(record, entry, table, layout)
    if len(records) == 1 and (entry.bases or entry.pairs) and _TITLE.match(entry.heading):
        records[0].id = records[0].name = ""
    # A matrix whose shape does not tell is laid out as all the others in its file are.
    for record, entry, table, layout in open_ended:
        if layout == "4 × 16":
            layout = "pairs" if layouts == {"pairs", layout} else "bases"
        elif ("positions" in layouts) == bool(layouts & {"bases", "4 × 16"}):
            layout = _orient_square(table)
        else:
            layout = "positions" if "positions" in layouts else "bases"
        _fill(record, entry, table, layout)
    return records


def _fill(record: Record, entry: Entry, table: Table, layout: str) -> None:
    """`layout` says what the rows stand for."""
    if layout == "pairs":
        record.matrix = dinucleotide.by_pair(table, entry.pairs)
    elif layout == "bases":
        record.matrix = by_base(table)
    else:
        if table.bases:
            table, encode = replace(table, bases=""), _ENCODE_ID.fullmatch(record.id)
            record.name = encode[1] if encode else record.name
        record.matrix = by_position(table, entry.bases or BASES)


def _table(entry: Entry) -> Table:
    """Without the numbers that R and pandas give to rows and columns."""
    table = joined(entry.tables)
    if table.bases or entry.bases:
        return table
    numbers = table.numbers
    if entry.columns and entry.columns == numbers.shape[1] - 1 and is_numbering(numbers[:, 0]):
        return replace(table, numbers=numbers[:, 1:])
    if not entry.columns and numbers.item(1) == 1 and len(numbers) > 2 and is_numbering(numbers[0]):
        total, *others = numbers.sum(axis=1)
        if numbers.shape[1] == 4 and not min(others) <= total <= max(others):
            return replace(table, numbers=numbers[1:])
        if numbers.shape[1] > 4 and len(numbers) == 5:
            return replace(table, numbers=numbers[1:])
    return table


def entries(text: str) -> list[Entry]:
    """Each heading with the rows under it. Where names are marked by `>`, only those count."""
    is_marked = text.startswith(">") or "\n>" in text
    found = [Entry(1)]
    for line, content, numbers in lines_and_tables(text):
        entry = found[-1]
        if numbers is not None and not entry.tables:
            entry.tables = (Table(line, content, numbers),)
        elif numbers is not None:
            _add_table(found, Table(line, content, numbers))
        elif content[:1] == ">":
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
    return list(dropwhile(lambda entry: not (entry.tables or entry.heading[:1] == ">"), found))


def _add_table(found: list[Entry], table: Table) -> None:
    """Continue the last matrix after a blank line, unless both pieces are matrices themselves."""
    entry = found[-1]
    above = entry.tables[-1]
    is_wider = table.numbers.shape[1] == above.numbers.shape[1] + 1 and len(entry.tables) == 1
    if not above.bases and (table.bases or is_wider) and _is_ruler(above):
        entry.columns, entry.tables = above.numbers.shape[1], entry.tables[:-1]
    elif _is_whole(above) and _is_whole(table) and above.line + len(above.numbers) < table.line:
        if entry.heading.startswith(">"):
            cause = "a second matrix under one name: name it, or remove the line above it"
            raise InputError(cause, line=table.line)
        found.append(Entry(table.line))
    found[-1].tables += (table,)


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
    is_marked = heading.startswith(">")
    if not is_marked and (label := _LABEL.match(heading)):
        return Record(line, label[1])
    words = heading.removeprefix(">").rstrip(",;").split()
    # A row of a table, such as Jolma's symbol, family, clone and ligand, has no set order.
    has_name = len(words) == 2 or (len(words) > 2 and is_marked)
    return Record(line, words[0] if words else "", words[1] if has_name else "")


def _layout(entry: Entry, table: Table) -> str:
    """Whether the rows are `bases`, `positions` or `pairs`; or the shape, if that does not tell."""
    rows, width = table.numbers.shape
    if entry.pairs or (
        not table.bases and "DI." in entry.heading and _HOCOMOCO_DI.search(entry.heading)
    ):
        return "pairs"
    if table.bases:
        return "positions" if width == 4 and _has_consensus_letters(table) else "bases"
    if width == 4:
        return "4 × 4" if rows == 4 and not entry.bases else "positions"
    if width == 16 or (width == 17 and is_numbering(table.numbers[:, 0])):
        return "4 × 16" if rows == 4 and not entry.bases else "pairs"
    if entry.bases or (width == 5 and rows != 4):
        return "positions"
    if rows == 16:
        cause = "16 rows: if they are dinucleotides, name the file .dpwm or .dpcm"
        raise InputError(cause, line=table.line)
    if rows != 4:
        cause = f"expected 4 rows or 4 columns, for A, C, G and T, found {rows} × {width}"
        raise InputError(cause, line=table.line)
    is_numbered = width == 5 and is_numbering(table.numbers[:, 0])
    return "positions" if is_numbered and not _are_even(table.numbers.sum(axis=0)) else "bases"


def _has_consensus_letters(table: Table) -> bool:
    """ENCODE starts each position's probabilities with its IUPAC letter."""
    numbers = table.numbers
    if not _are_even(numbers.sum(axis=1)):
        return False
    return sorted(table.bases) != list(BASES) or not _are_even(numbers.sum(axis=0))


def _orient_square(table: Table) -> str:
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
    return "bases" if columns_even else "positions"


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
