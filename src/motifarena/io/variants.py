"""Reading a table of variants, each with the allele that is bound more strongly."""

import re
from typing import NamedTuple

from motifarena.errors import InputError
from motifarena.io.delimited import Row, read_delimited
from motifarena.io.files import StrPath

_COLUMNS = {
    "chrom": ("chr", "chromosome", "contig", "seqnames"),
    "pos": ("position",),
    "ref": ("reference", "ref_allele"),
    "alt": ("alternative", "alternate", "alt_allele"),
    "preferred": ("preferred_allele", "stronger", "stronger_allele"),
}
_BOTH_ALLELES = re.compile(r"(?m)^(?=.*\bref(erence|.allele)?\b).*\balt(ernat(iv)?e|.allele)?\b")


class Variant(NamedTuple):
    line: int
    contig: str
    start: int
    """Of the reference allele, from 0."""
    ref: str
    alt: str
    prefers_ref: bool


def names_alleles(head: str) -> bool:
    """Whether a table that starts so has columns for both alleles."""
    text = head.lower()
    return "ref" in text and "alt" in text and bool(_BOTH_ALLELES.search(text))


def read_variants(path: StrPath) -> list[Variant]:
    """Positions and alleles are as in VCF. `preferred` is `ref`, `alt` or that allele's bases."""
    synonyms = {other: name for name, others in _COLUMNS.items() for other in others}
    rows = read_delimited(path, list(_COLUMNS), synonyms=synonyms)
    if not rows:
        raise InputError("lists no variants", path)
    return [_variant(row, path) for row in rows]


def _variant(row: Row, path: StrPath) -> Variant:
    position, ref, alt, preferred = (row.cells[name].upper() for name in list(_COLUMNS)[1:])
    if not re.fullmatch(r"[0-9]{1,12}(\.0+|(\.[0-9]+)?E\+0?[0-9])?", position):
        raise InputError(f"the position {row.cells['pos']!r} is no whole number", path, row.line)
    if not row.cells["chrom"]:
        raise InputError("the chromosome is missing", path, row.line)
    for name, allele in {"ref": ref, "alt": alt}.items():
        if not re.fullmatch("[ACGT]+", allele):
            hint = "write one variant a row, and an indel with the base before it, as VCF does"
            cause = f"{name} {row.cells[name]!r} is not made of A, C, G and T: {hint}"
            raise InputError(cause, path, row.line)
    prefers_ref = preferred in {ref, "REF", "REFERENCE"}
    if not prefers_ref and preferred not in {alt, "ALT", "ALTERNATIVE", "ALTERNATE"}:
        cause = f"preferred is {row.cells['preferred']!r}, and must be ref, alt, {ref} or {alt}"
        raise InputError(cause, path, row.line)
    return Variant(row.line, row.cells["chrom"], int(float(position)) - 1, ref, alt, prefers_ref)
