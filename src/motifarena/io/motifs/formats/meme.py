"""MEME's minimal format, and the text output of MEME, STREME and DREME."""

import re
from collections.abc import Iterator, Sequence

from motifarena.errors import InputError
from motifarena.io.motifs.formats.record import (
    Record,
    Table,
    by_position,
    joined,
    lines_and_tables,
    refuse_broken_row,
    rows_as_text,
    word,
)
from motifarena.models.motif import Motif

_SIGNATURE = re.compile(r"\n[ \t]*(MEME version|letter-probability matrix|log-odds matrix)")
_WIDTH = re.compile(r"w(?<!\ww)\s*=\s*(\d+)")
_NSITES = re.compile(r"nsites\s*=\s*(\d+\.?\d*(?:[eE][-+]?\d+)?)")
_ALPHABET = re.compile(r'ALPHABET\s*(=\s*ACG[TU]$|.*[DR]NA|"?$)', re.IGNORECASE)
_TITLE = re.compile(r"(?i) (description|p-value|diagrams|format|matrix|expression)$")
"""A full report has titles such as `Motif 1 Description`, which start no motif."""
_HEADER = """MEME version 4

ALPHABET= ACGT

strands: + -

Background letter frequencies
A 0.25 C 0.25 G 0.25 T 0.25
"""


def recognises(text: str) -> bool:
    return ("MEME" in text or " matrix" in text) and bool(_SIGNATURE.search(f"\n{text}"))


def read(text: str) -> Iterator[Record]:
    for record, matrices in _sections(text):
        # A full report gives each motif twice; the probabilities are the more precise.
        kind = "letter-probability" if "letter-probability" in matrices else "log-odds"
        record.kind = "log-odds" if kind == "log-odds" else "probabilities"
        line, heading, tables = matrices.get(kind, (0, "", []))
        if not tables:
            raise InputError(f"motif {record.id} has no matrix", line=record.line)
        record.matrix = by_position(joined(tables))
        if (width := _WIDTH.search(heading)) and int(width[1]) != len(record.matrix):
            cause = f"motif {record.id} has w= {width[1]}, but {len(record.matrix)} rows"
            raise InputError(cause, line=line)
        if nsites := _NSITES.search(heading):
            record.nsites = float(nsites[1])
        yield record


def _sections(text: str) -> list[tuple[Record, dict[str, tuple[int, str, list[Table]]]]]:
    """Each motif with its matrices by kind: their line, heading and rows."""
    sections = []
    matrices: dict[str, tuple[int, str, list[Table]]] | None = None
    tables: list[Table] | None = None
    for line, content, numbers in lines_and_tables(text):
        if numbers is not None:
            if tables is not None:
                tables.append(Table(line, content, numbers))
            elif matrices and numbers.shape[1] >= 4:
                raise InputError("these rows belong to no matrix", line=line)
            continue
        first = content.split(None, 1)[0] if content else ""
        if first in ("letter-probability", "log-odds"):
            if matrices is None or first in matrices:
                raise InputError("this matrix has no MOTIF line of its own", line=line)
            tables = []
            matrices[first] = (line, content, tables)
        elif first == "MOTIF" or (first.upper() == "MOTIF" and not _TITLE.search(content)):
            matrices, tables = {}, None
            sections.append((_heading(content, line), matrices))
        elif first.startswith("#"):
            continue
        elif tables is not None:
            if first != "URL":
                refuse_broken_row(content, line)
            tables = None
        elif first.startswith("ALPHABET") and not _ALPHABET.match(content):
            raise InputError("only DNA and RNA motifs can be read: see the alphabet", line=line)
    return sections


def _heading(content: str, line: int) -> Record:
    """From `MOTIF id [name] [key = value ...]`."""
    identifier, name, after = [*content.split(None, 4), "", "", ""][1:4]
    if not identifier:
        raise InputError("the MOTIF line has no ID", line=line)
    is_key = "=" in name or after.startswith("=")
    return Record(line, identifier, "" if is_key else name)


def write(motifs: Sequence[Motif]) -> str:
    lines = [_HEADER]
    for motif in motifs:
        # Some readers take only whole numbers, which the total of weighted counts is not.
        sites = round(motif.nsites or 0) if motif.has_counts else motif.nsites
        nsites = f" nsites= {sites:.15g}" if sites else ""
        lines += [
            f"MOTIF {word(motif.id)} {word(motif.name)}".rstrip(),
            f"letter-probability matrix: alength= 4 w= {len(motif)}{nsites} E= {motif.evalue:.2g}",
            *rows_as_text(motif.frequencies),
            "",
        ]
    return "\n".join(lines)
