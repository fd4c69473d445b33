"""HOCOMOCO's dinucleotide matrices: under a name, a row of 16 numbers for each pair of positions.

They are laid out as plain matrices are, so `plain` finds them and passes their tables here.
"""

import re
from collections.abc import Sequence
from itertools import product

import numpy as np

from motifarena.errors import InputError
from motifarena.io.motifs.formats.record import (
    BASES,
    Record,
    Table,
    is_numbering,
    rows_as_text,
    word,
)
from motifarena.models.dinucleotide import MAX_SPAN, DinucleotidePwm
from motifarena.models.motif import Matrix, Motif

PAIRS = tuple(first + second for first, second in product(BASES, repeat=2))
SUFFIX = re.compile(r"(?i)\.dp([wcpf])m(\.(gz|bz2|xz|zst|txt))*$")
LAYOUT = "a dinucleotide matrix needs a row of 16 numbers, AA to TT, for each pair of positions"

_HEADER = re.compile(r"(?i)\W*(?:\w+\W+)?((?:[ACGT]{2}\b\W*){16})")
_NSITES = 100  # of a matrix of frequencies


def header_pairs(text: str) -> tuple[str, ...]:
    """The order of the columns under a header such as `Pos AA AC … TT`; empty for another line."""
    match = _HEADER.fullmatch(text)
    pairs = tuple(re.findall(r"\w+", match[1].upper())) if match else ()
    return pairs if sorted(pairs) == list(PAIRS) else ()


def by_pair(table: Table, header: tuple[str, ...]) -> Matrix:
    """(length - 1, 16), from a row for each pair of positions or, as ChIPMunk has it, of bases."""
    numbers = table.numbers
    if numbers.shape[1] == 17 and is_numbering(numbers[:, 0]):
        numbers = numbers[:, 1:]
    elif numbers.shape[1] != 16 and len(numbers) == 16 and not header:
        numbers = numbers.T
    if numbers.shape[1] != 16 or table.bases:
        raise InputError(f"{LAYOUT}; found {numbers.shape[1]}", line=table.line)
    return numbers[:, [header.index(pair) for pair in PAIRS]] if header else numbers


def motif_of(record: Record, file_name: str, **described: str) -> DinucleotidePwm:
    """Counts are never negative. In a `.dpwm`, they must also have one total in every row."""
    values, suffix = record.matrix, SUFFIX.search(file_name)
    if not np.abs(values.max()) < 1e15:
        raise InputError("has a value that is too large or not a number")
    if record.kind:
        raise InputError(
            "is of dinucleotides, whose kind is stated by the extension .dpwm or .dpcm"
        )
    totals, stated = values.sum(axis=1), suffix[1].lower() if suffix else ""
    if values.min() < 0 and stated not in ("", "w"):
        raise InputError("has negative counts: if they are weights, name the file .dpwm")
    are_even = np.ptp(totals) < 0.025 * totals.max() and len(values) > 1
    has_counts = values.min() >= 0 and (are_even or (stated != "w" and totals.max() > 0))
    if has_counts and totals.max() < 1.5:
        values = values * _NSITES
    motif = DinucleotidePwm.of(record.id, values, bool(has_counts), **described)
    worst, best = motif.worst_score, motif.best_score
    if max(best - worst, 2 * abs(best)) > MAX_SPAN:
        cause = f"scores from {worst:.0f} to {best:.0f}: its weights must be natural logarithms"
        raise InputError(cause)
    record.kind = f"dinucleotide {'counts' if has_counts else 'weights'}"
    return motif


def write_weights(motifs: Sequence[Motif]) -> str:
    """A PWM is rewritten, and scores as it did."""
    if single := next((motif for motif in motifs if len(motif) < 2), None):
        raise InputError(f"motif {single.id} has one position, and so no dinucleotides")
    return "".join(_text(motif, DinucleotidePwm.from_motif(motif).weights) for motif in motifs)


def write_counts(motifs: Sequence[Motif]) -> str:
    texts = []
    for motif in motifs:
        if not (isinstance(motif, DinucleotidePwm) and motif.has_counts):
            raise InputError(f"motif {motif.id} has no counts of dinucleotides: write a .dpwm")
        texts.append(_text(motif, motif.dinucleotides))
    return "".join(texts)


def _text(motif: Motif, values: Matrix) -> str:
    heading = f">{word(motif.id)}\t{word(motif.name)}".rstrip()
    return "\n".join([heading, *rows_as_text(values), ""])
