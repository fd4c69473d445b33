"""Submissions to the IBIS challenge: `>FACTOR tag`, then a row of frequencies for each position.

Elsewhere a heading's first word is the ID and its second the factor, so only the words can tell.
"""

import re
from collections.abc import Iterator

from motifarena.io.motifs.formats import plain
from motifarena.io.motifs.formats.record import Record
from motifarena.io.motifs.names import named_genes

_HEADING = re.compile(r"(?m)^>.*\n")
_FACTOR_AND_TAG = re.compile(r">[ \t]*([A-Z][A-Z\d-]+)[ \t]+(\S+)\s*\n")
_FREQUENCIES = re.compile(r"\s*(?:[01](?:\.\d+)?(?:[eE]-\d+)?[ \t,;]*){4}\n")


def recognises(text: str) -> bool:
    """Each first word is a gene's symbol, and either comes again or has a tag that is none."""
    pairs: list[tuple[str, ...]] = []
    for heading in _HEADING.finditer(text) if ">" in text else ():
        words = _FACTOR_AND_TAG.fullmatch(heading[0])
        if not words or not named_genes("", words[1]):
            return False
        if not pairs and not _FREQUENCIES.match(text, heading.end()):
            return False
        pairs.append(words.groups())
    if not pairs:
        return False
    factors, tags = map(set, zip(*pairs, strict=True))
    return len(factors) < len(tags) or all(
        tag.startswith((f"{factor}_", f"{factor}.")) or not named_genes(tag)
        for factor, tag in pairs
    )


def read(text: str) -> Iterator[Record]:
    for record in plain.read(text):
        record.id, record.name = record.name or record.id, record.id
        yield record
