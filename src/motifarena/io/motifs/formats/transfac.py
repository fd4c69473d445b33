"""TRANSFAC, with the dialects of JASPAR, RSAT, PRODORIC and STAMP."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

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

_SIGNATURE = re.compile(r"\n[ \t]*+(?:(?:XX|//)[ \t]*\n|(?:AC|ID)[ \t]+\S+\s+(?:P[0O]|BF|DE|NA)\s)")
_NOTE = re.compile(r"CC\s+(tf_family|sites):\s*(.*)")
_ENDS_ENTRY = {"//", "AC", "ID", "P0", "DE"}
_DIGITS = frozenset(range(10))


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
    above = ""
    for line, content, numbers in lines_and_tables(text):
        if content == "XX":
            continue
        if numbers is not None:
            width = numbers.shape[1]
            if width == 4:
                raise InputError("expected a position and 4 numbers, found 4 in all", line=line)
            # PRODORIC has rows whose consensus letter is a digit.
            if width == 6 and _DIGITS.issuperset(numbers[:, 5].tolist()):
                numbers = numbers[:, :5]
            # A bare tag below the matrix, such as mCross's XL, heads numbers of its own.
            if width > 4 or not (tables and len(above) == 2 and above.isalpha()):
                tables.append(Table(line, content, numbers))
            start = start or line
            continue
        above, tag = content, _tag(content[:3])
        if tag in _ENDS_ENTRY and (
            tag == "//"
            or (tag in fields and (tag != "DE" or tables))
            or (tables and tag in ("AC", "ID"))
        ):
            yield start, fields, tables
            start, fields, tables = 0, {}, []
            if tag == "//":
                continue
        start = start or line
        if tag == "P0":
            fields[tag] = header_bases(content)
        elif note := tag == "CC" and _NOTE.match(content):
            fields[note[1]] = note[2]
        elif tag and tag not in fields:
            fields[tag] = content[2:].strip()
        elif not tag and not content.startswith("#"):
            refuse_broken_row(content, line)
    yield start, fields, tables


@lru_cache(maxsize=256)
def _tag(start: str) -> str:
    """From a line's first three characters; empty if it has no tag."""
    tag = start[:2].upper().replace("PO", "P0")
    return tag if not start[2:].strip() and (tag.isalpha() or tag in ("P0", "//")) else ""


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
