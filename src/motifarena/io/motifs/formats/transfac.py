"""TRANSFAC, with the dialects of JASPAR, RSAT, PRODORIC and STAMP."""

import re
from collections.abc import Iterator, Sequence

from motifarena.errors import InputError
from motifarena.io.motifs.formats.record import (
    BASES,
    Record,
    Table,
    by_position,
    header_bases,
    joined,
    lines_and_tables,
    refuse_broken_row,
    rows_as_text,
    word,
)
from motifarena.models.motif import Motif
from motifarena.models.properties import consensus

_SIGNATURE = re.compile(r"\n[ \t]*(?:(?:XX|//)[ \t]*\n|(?:AC|ID)[ \t]+\S+\s+(?:P[0O]|BF|DE|NA)\s)")
_NOTE = re.compile(r"CC\s+(tf_family|sites):\s*(.*)")


def recognises(text: str) -> bool:
    return bool(_SIGNATURE.search(f"\n{text}\n"))


def read(text: str) -> Iterator[Record]:
    for line, fields, tables in _entries(text):
        identifier = fields.get("AC") or fields.get("ID") or fields.get("NA", "")
        if not identifier and (description := fields.get("DE")):
            identifier = description.split()[0]
        if not identifier and not tables:
            continue  # The file's own header.
        name = fields.get("NA") or fields.get("ID", "")
        record = Record(line, identifier, name if name != identifier else "", expects_counts=True)
        record.family = fields.get("tf_family", "")
        if fields.get("sites", "").isdecimal():
            record.nsites = float(fields["sites"])
        if tables:
            record.matrix = by_position(joined(tables), fields.get("P0") or BASES)
        yield record


def _entries(text: str) -> Iterator[tuple[int, dict[str, str], list[Table]]]:
    """Each entry's first line, fields and rows. The `//` between two entries may be missing."""
    start, fields, tables = 0, dict[str, str](), list[Table]()
    is_other_block = False
    for line, content, numbers in lines_and_tables(text):
        if content == "XX" or (is_other_block and numbers is not None and numbers.shape[1] < 4):
            continue
        # A bare tag below the matrix, such as mCross's XL, heads numbers of its own.
        is_other_block = len(content) == 2 and content.isalpha() and bool(tables)
        tag = content[:2].upper() if content[2:3].strip() == "" else ""
        tag = "P0" if tag == "PO" else tag
        repeats = tag in fields and (tag in ("AC", "ID", "P0") or (tag == "DE" and bool(tables)))
        if tag == "//" or repeats or (tables and tag in ("AC", "ID")):
            yield start, fields, tables
            start, fields, tables = 0, {}, []
        if tag == "//":
            continue
        start = start or line
        if numbers is not None:
            if numbers.shape[1] == 4:
                raise InputError("expected a position and 4 numbers, found 4 in all", line=line)
            # PRODORIC has rows whose consensus letter is a digit.
            has_letter = numbers.shape[1] == 6 and set(numbers[:, 5]) <= set(range(10))
            tables.append(Table(line, content, numbers[:, :5] if has_letter else numbers))
        elif tag == "P0":
            fields[tag] = header_bases(content)
        elif note := tag == "CC" and _NOTE.match(content):
            fields[note[1]] = note[2]
        elif tag.isalpha():
            fields.setdefault(tag, content[2:].strip())
        elif not content.startswith("#"):
            refuse_broken_row(content, line)
    yield start, fields, tables


def write(motifs: Sequence[Motif]) -> str:
    lines = []
    for motif in motifs:
        lines += [f"AC  {word(motif.id)}", "XX", f"ID  {word(motif.name or motif.id)}", "XX"]
        lines.append("P0  A\tC\tG\tT")
        rows = zip(rows_as_text(motif.counts()), consensus(motif), strict=True)
        lines += [f"{at:02}  {row}\t{letter}" for at, (row, letter) in enumerate(rows, 1)]
        lines.append("XX")
        if motif.family:
            lines += [f"CC  tf_family:{' '.join(motif.family.split())}", "XX"]
        lines.append("//")
    return "\n".join([*lines, ""])
