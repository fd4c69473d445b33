"""What the columns of a table of intervals mean: by their names, or else by a format's order."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from motifarena.errors import InputError
from motifarena.io.columns import Columns
from motifarena.io.dialect import is_number
from motifarena.io.fields import MISSING

STRANDS = {"+", "-", ".", "*", "?"}

_POSITION = re.compile(r"\d+(\.0+|(\.\d+)?[eE]\+?\d+)?")

LOCUS = r"^([^\s:]+?)(?::(\d+)(?:-(\d+))?|[-_](\d+)[-_](\d+))(?::[-+*])?$"
"""`chr1:100`, `chr1:100-200`, `chr1_100_200` or `chr1-100-200`."""

NAMES = {
    "sequence": "chr(om(osome)?)?(name|id)? seq(uence)?(names?|id) contig scaffold sequence",
    "start": "(chr|chrom|peak|region)?(start|begin)(pos(ition)?|bp)?",
    "end": "(chr|chrom|peak|region)?(end|stop)(pos(ition)?|bp)?",
    "name": "name motif(id|name)? patternname gene",
    "alias": "motifaltid",
    "experiment": "experiment(id)? sample(id|name)? (experiment)?target",
    "factor": "tf(title|name)? (transcription)?factor antigen protein uniprotid",
    "strand": "strand",
    "score": "(peak)?score findpeaksscore",
    "signal": "signal(value)? foldenrich(ment)? coefficientar ip",
    "pvalue": "x?(neg|minus)?(10)?(log(10)?)?p(val(ue)?)? plg10",
    "qvalue": "x?(neg|minus)?(log(10)?)?(q(val(ue)?)?|fdr|padj(ust(ed)?)?|adjpval(ue)?) qlg10",
    "summit": "abssummit (peak)?summit(pos(ition)?|offset)? peak",
    "attributes": "attributes?",
    "thick_start": "thickstart",
    "thick_end": "thickend",
}
"""Each role's names in a header, in lower case and without punctuation. Others mean nothing."""

ROLES = (*NAMES, "locus")


class Format(NamedTuple):
    name: str
    columns: Columns
    first_base: int = 0
    first_offset: int = 0
    """What a summit on the peak's first base is called, where it counts from there."""


def _in_order(roles: str) -> Columns:
    return {role: column for column, role in enumerate(roles.split())}


_SPAN = {"sequence": 0, "start": 1, "end": 2}
_BED = _SPAN | {"name": 3, "score": 4, "strand": 5}
_GFF = {"sequence": 0, "start": 3, "end": 4, "score": 5, "strand": 6, "attributes": 8}

BED = Format("BED", _BED)
THICK_BED = Format("BED", _BED | {"thick_start": 6, "thick_end": 7})
BED_GRAPH = Format("bedGraph", _SPAN | {"score": 3})
NARROW_PEAK = Format("narrowPeak", _BED | {"signal": 6, "pvalue": 7, "qvalue": 8, "summit": 9})
BROAD_PEAK = Format("broadPeak", _BED | {"signal": 6, "pvalue": 7, "qvalue": 8})
GAPPED_PEAK = Format("gappedPeak", _BED | {"signal": 12, "pvalue": 13, "qvalue": 14})
SEACR = Format("SEACR", _SPAN | {"signal": 3, "summit": 5})
SWEMBL = Format("SWEMBL", _SPAN | {"score": 6, "summit": 9})
GFF = Format("GFF", _GFF, 1)
MACS = Format("MACS", _SPAN | {"summit": 4, "pvalue": 6, "signal": 7}, 1, 1)
HOMER = Format("HOMER", _in_order("name sequence start end strand score"), 1)
FIMO = Format("FIMO", _in_order("name alias sequence start end strand score pvalue"), 1)
GEM = Format("GEM", {"locus": 0, "signal": 1})
LOCI = Format("loci", {"locus": 0}, 1)

FORMATS = {
    each.name.lower(): each
    for each in (
        *(BED, BED_GRAPH, NARROW_PEAK, BROAD_PEAK, GAPPED_PEAK, GFF),
        *(MACS, HOMER, SEACR, SWEMBL, GEM, FIMO, LOCI),
    )
}

_SIGNS_OF_TOOLS = {
    r"^peakid chr start end|\b(peakid|name)?cmd|\b(findpeaksscore|focusratio)": HOMER,
    r"\blength (abssummit |summit )?(pileup|tags)\b": MACS,
    r"\buniquepos\b": SWEMBL,
    r"\b(motifid|patternname|sequencename)\b": FIMO,
    r"\bsource (type|feature) start end": GFF,
    r"^position ip\b": GEM,
    r"^geneid chr start end strand$": Format("SAF", {}, 1),
    r"\bseqnames\b": Format("GenomicRanges", {}, 1),
}


def format_named(name: str) -> Format:
    if name.lower() not in FORMATS:
        known = ", ".join(each.name for each in FORMATS.values())
        raise InputError(f"the format {name!r} is none of {known}")
    return FORMATS[name.lower()]


def tool_of(keys: Sequence[str]) -> Format | None:
    """The program that writes such a header, which tells how it counts bases."""
    header = " ".join(filter(None, keys))
    return next((tool for sign, tool in _SIGNS_OF_TOOLS.items() if re.search(sign, header)), None)


def format_of(rows: Sequence[list[str]]) -> Format:
    """Of rows with no header. By majority, so that one bad value is reported as such."""
    guesses = [_format_of_row(row) for row in rows]
    found = max(guesses, key=guesses.count)
    if found.columns.get("score") == 3 and counts_up(rows, 3):
        return found._replace(name="BED", columns=_without(found.columns, "score") | {"name": 3})
    return found


def _format_of_row(row: list[str]) -> Format:
    if len(row) >= 8 and has_span(row, 3) and not row[2].isdigit() and row[6] in STRANDS:
        return GFF
    if has_span(row, 1):
        return _bed_like(row)
    if len(row) >= 8 and has_span(row, 3) and row[5] in STRANDS:
        return FIMO
    if has_span(row, 2) and "".join(row[4:5]) in STRANDS:
        return HOMER
    return LOCI if re.match(LOCUS, row[0]) else BED


def _bed_like(row: list[str]) -> Format:
    """After the third, BED's columns hold what each tool wants: their values tell which tool."""
    start, end = float(row[1]), float(row[2])
    if len(row) > 3 and row[3] in {"+", "-"}:
        return Format("BED", _SPAN | {"strand": 3})
    if not any(row[4:]) or row[4] in {"+", "-"} or not _are_numbers(row[4:5]):
        strand = {"strand": 4} if row[4:5] in (["+"], ["-"]) else {}
        fourth = "score" if is_number("".join(row[3:4])) else "name"
        return Format("BED", _SPAN | {fourth: 3} | strand)
    if len(row) > 5 and row[5] not in {"", *STRANDS}:
        if re.match(LOCUS, row[5]) and is_number(row[3]):
            return SEACR
        is_swembl = len(row) == 10 and row[4] == f"{end - start + 1:.0f}" and is_number(row[9])
        return SWEMBL if is_swembl else Format("BED", _without(_BED, "strand"))
    if has_span(row, 6) and re.fullmatch(r"\d+,\d+,\d+|[0.]?", "".join(row[8:9])):
        is_inside = start <= float(row[6]) <= float(row[7]) <= end
        if is_inside or len(row) in {12, 15}:
            return GAPPED_PEAK if len(row) == 15 else THICK_BED
    if len(row) >= 9 and _are_numbers(row[6:9]):
        return NARROW_PEAK if len(row) > 9 and _are_numbers(row[9:10]) else BROAD_PEAK
    return BED


def counts_up(rows: Sequence[list[str]], column: int) -> bool:
    """Whether a column numbers the rows, and so measures nothing."""
    cells = [row[column] for row in rows if len(row) > column]
    if len(cells) < 4 or not all(map(str.isdecimal, cells)):
        return False
    return all(int(after) == int(before) + 1 for before, after in pairwise(cells))


def has_span(fields: list[str], column: int) -> bool:
    is_inside = len(fields) > column + 1
    return is_inside and is_position(fields[column]) and is_position(fields[column + 1])


def is_position(text: str) -> bool:
    return bool(_POSITION.fullmatch(text))


def _are_numbers(fields: list[str]) -> bool:
    return all(is_number(field) or field.lower() in [*MISSING, "inf"] for field in fields)


def _without(columns: Columns, role: str) -> Columns:
    return {each: column for each, column in columns.items() if each != role}
