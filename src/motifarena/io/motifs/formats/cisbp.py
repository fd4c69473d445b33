"""CIS-BP's PWM.txt: `TF Name`, `Motif` and `Family` lines above each matrix."""

import re
from collections.abc import Iterator

from motifarena.errors import InputError
from motifarena.io.motifs.formats.record import (
    Record,
    Table,
    by_position,
    header_bases,
    joined,
    lines_and_tables,
    refuse_broken_row,
)

_FIELD = re.compile(r"(?i)(TF Name|Motif|Family)\b\s*(.*)")
_SIGNATURE = re.compile(r"\n[ \t]*+(?i:TF Name)\b")


def recognises(text: str) -> bool:
    return bool(_SIGNATURE.search(f"\n{text}"))


def read(text: str) -> Iterator[Record]:
    entries: list[tuple[int, dict[str, str], str, list[Table]]] = []
    fields: dict[str, str] = {}
    for line, content, numbers in lines_and_tables(text):
        if numbers is not None:
            if fields or not entries:
                raise InputError("these rows have no `Pos A C G T` line above them", line=line)
            entries[-1][3].append(Table(line, content, numbers))
        elif bases := header_bases(content):
            entries.append((line, fields, bases, []))
            fields = {}
        elif field := _FIELD.match(content):
            if field[1].lower() in fields:
                raise InputError("the motif above this line has no matrix", line=line)
            fields[field[1].lower()] = field[2]
        elif not fields and not content.startswith(("#", "TF")):
            refuse_broken_row(content, line)
    if fields:
        entries.append((line, fields, "", []))
    for line, fields, bases, tables in entries:
        record = Record(line, fields.get("motif", ""), fields.get("tf name", ""))
        record.family = fields.get("family", "")
        if tables:
            record.matrix = by_position(joined(tables), bases)
        yield record
