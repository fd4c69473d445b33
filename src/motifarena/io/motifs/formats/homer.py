"""HOMER: `>consensus`, the motif's name and a score threshold, above a row per position."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from motifarena.io.motifs.formats import plain
from motifarena.io.motifs.formats.record import Record, by_position, joined, rows_as_text, word
from motifarena.models.motif import Motif
from motifarena.models.properties import consensus

_HEADING = re.compile(r">[ \t]*[ACGTURYKMSWBDHVN]+[ \t]+\S[^\t\n]*?[ \t]+[-+]?[.\d]+(?=[\se]|$)")
_BASE_ROW = re.compile(r"\n\s*A[\s:|\[]")
_FLOOR = 0.001
"""The least probability that HOMER scores with."""


def recognises(text: str) -> bool:
    return bool(_HEADING.match(text, max(text.find(">"), 0))) and not _BASE_ROW.search(text)


def read(text: str) -> Iterator[Record]:
    for entry in plain.entries(text):
        fields = entry.heading.split("\t" if "\t" in entry.heading else None)
        record = plain.named(f">{fields[1]}" if len(fields) > 1 else entry.heading, entry.line)
        if entry.tables:
            record.matrix = by_position(joined(entry.tables))
        yield record


def write(motifs: Sequence[Motif]) -> str:
    lines = []
    for motif in motifs:
        name = f"{word(motif.id)} {word(motif.name)}".rstrip()
        lines.append(f">{consensus(motif)}\t{name}\t{_threshold(motif):.6f}")
        lines += rows_as_text(motif.frequencies)
    return "\n".join([*lines, ""])


def _threshold(motif: Motif) -> float:
    """The score that most of the motif's own sites reach: their mean less one deviation."""
    frequencies = motif.frequencies
    scores = np.log(4 * np.maximum(frequencies, _FLOOR))
    means = (frequencies * scores).sum(axis=1, keepdims=True)
    return float(means.sum()) - math.sqrt((frequencies * (scores - means) ** 2).sum())
