"""Finding the random insert of untrimmed reads, between their constant bases and barcodes.

Every function takes distinct reads in random order, as (reads, length) codes.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motifarena.genomics.sequences import UNKNOWN, Codes, Sequences, decode

SAMPLE = 2000
"""This many reads tell a position's rate of errors to within 1%."""
SHORTEST_INSERT = 8
LONGER_THAN_A_MOTIF = 16
"""Selection alone does not fix so many bases."""
SEQUENCING_ERRORS, WORST_ERRORS = 0.03, 0.2
"""The shares of reads that depart from a constant base: usually at most, and in a poor run."""

_FEWEST_READS = 30


@dataclass(frozen=True, eq=False)
class Layout:
    """Where the insert lies in a read, and what stands around it."""

    start: int
    end: int
    patterns: Codes
    """(barcodes, read length), the commonest first. What varies from read to read is UNKNOWN."""

    @classmethod
    def of(cls, rows: Codes, start: int, end: int) -> "Layout":
        outside = np.r_[:start, end : rows.shape[1]]
        words = _barcodes(rows[:, outside]) if len(outside) else np.empty((1, 0), np.uint8)
        patterns = np.full((len(words), rows.shape[1]), UNKNOWN, np.uint8)
        patterns[:, outside] = words
        return cls(start, end, patterns)

    @property
    def n_constant(self) -> int:
        return len(self.patterns[0]) - (self.end - self.start)

    @property
    def flanks(self) -> list[tuple[str, str]]:
        """The constant bases that adjoin the insert, for each barcode."""
        reads = map(decode, self.patterns)
        return [
            (r[: self.start].rpartition("N")[2], r[self.end :].partition("N")[0]) for r in reads
        ]

    def mismatches(self, rows: Codes) -> NDArray[np.int64]:
        """(reads, barcodes)."""
        known = np.flatnonzero(self.patterns[0] != UNKNOWN)
        bases = rows[:, known]
        return np.stack([(bases != each[known]).sum(axis=1) for each in self.patterns], axis=1)

    def inserts(self, reads: Sequences, barcodes: list[int]) -> Sequences:
        """Of the reads that have one of these barcodes, and no shift in their constant bases."""
        length = self.patterns.shape[1]
        whole = reads.lengths == length
        rows = (reads.codes if whole.all() else reads.codes[whole.repeat(reads.lengths)]).reshape(
            -1, length
        )
        mismatches = self.mismatches(rows)
        wanted = np.isin(np.arange(len(self.patterns)), barcodes)
        nearest = mismatches[:, wanted].min(axis=1)
        kept = nearest <= 1 + WORST_ERRORS * self.n_constant
        kept &= nearest < mismatches[:, ~wanted].min(axis=1, initial=2 * length)
        return Sequences.from_rows(rows[kept, self.start : self.end])


def find_insert(rows: Codes, *, is_selected: bool) -> Layout | None:
    """None unless the reads' ends are constant, or hold one of a few barcodes.

    Selection can hold a motif at an end of the insert, but not as exactly as synthesis does.
    So a short stretch of selected reads is constant only if sequencing explains its errors.
    """
    length = rows.shape[1]
    if len(rows) < _FEWEST_READS:
        return None
    before, after = _predictable(rows), _predictable(rows[:, ::-1])
    if not before + after or length - before - after < SHORTEST_INSERT // 2:
        return None
    widest = Layout.of(rows, before, length - after)
    nearest = widest.patterns[widest.mismatches(rows).argmin(axis=1)]
    errors = (rows != nearest).mean(axis=0)
    noise = float(np.quantile(errors[np.r_[:before, length - after : length]], 0.25))
    is_certain = not is_selected or (errors <= WORST_ERRORS / 2).sum() >= LONGER_THAN_A_MOTIF
    tolerance = (
        min(SEQUENCING_ERRORS + 2 * noise, WORST_ERRORS) if is_certain else SEQUENCING_ERRORS
    )
    exact = np.flatnonzero(errors <= (tolerance if is_selected else WORST_ERRORS))
    start = int(exact[exact < before].max(initial=-1)) + 1
    end = int(exact[exact >= length - after].min(initial=length))
    if end - start < SHORTEST_INSERT or (not is_certain and noise > SEQUENCING_ERRORS):
        return None
    return Layout.of(rows, start, end)


def place_insert(rows: Codes, length: int, flank5: str, flank3: str) -> Layout | None:
    """An insert of known length in longer reads, where it varies most and its flanks match.

    None if no place has only constant bases around it.
    """
    surplus = rows.shape[1] - length
    if surplus <= 0 or len(rows) < _FEWEST_READS:
        return None
    bases, errors = _consensus(rows)
    read = decode(bases)

    def fit(start: int) -> float:
        before = zip(read[:start][::-1], flank5[::-1], strict=False)
        after = zip(read[start + length :], flank3, strict=False)
        matches = sum(seen == expected for seen, expected in (*before, *after))
        return matches + float(errors[start : start + length].sum())

    first = max(surplus - _predictable(rows[:, ::-1]), 0)
    start = max(range(first, min(_predictable(rows), surplus) + 1), key=fit, default=None)
    return None if start is None else Layout.of(rows, start, start + length)


def departures(rows: Codes) -> NDArray[np.float64]:
    """For each position, the share of reads that lack its commonest base; 1 if they are too few."""
    return _consensus(rows)[1] if len(rows) >= _FEWEST_READS else np.ones(rows.shape[1])


def _consensus(rows: Codes) -> tuple[Codes, NDArray[np.float64]]:
    """Each position's commonest base, and the share of reads that have another."""
    counts = np.bincount((rows + 4 * np.arange(rows.shape[1])).ravel(), minlength=4 * rows.shape[1])
    counts = counts.reshape(-1, 4)
    return counts.argmax(axis=1).astype(np.uint8), 1 - counts.max(axis=1) / len(rows)


def _common(count: int) -> int:
    """The fewest of `count` reads that make a word common: a plate has 96 barcodes."""
    return max(5, count // 250)


def _predictable(rows: Codes) -> int:
    """How far the reads' first bases follow from those before them.

    A barcode's first bases look random, but its last follow from them. In the insert, the reads
    soon scatter over too many words to tell anything.
    """
    total, extent = len(rows), 0
    reads, words = np.arange(total), np.zeros(total, np.int64)
    for position in range(rows.shape[1]):
        words = 4 * words + rows[reads, position]
        counts = np.bincount(words, minlength=4 * (words.max() // 4 + 1))
        if counts.reshape(-1, 4).max(axis=1).sum() >= (1 - WORST_ERRORS) * len(reads):
            extent = position + 1
        elif extent and position >= extent + SHORTEST_INSERT:
            break
        is_common = counts >= _common(total)
        # Each constant base costs the reads that have an error in it.
        if counts[is_common].sum() < total / 2 * (1 - SEQUENCING_ERRORS) ** extent:
            break
        kept = is_common[words]
        reads, words = reads[kept], (is_common.cumsum() - 1)[words[kept]]
    return extent


def _barcodes(rows: Codes) -> Codes:
    """The common words, without their misreadings; or else the one that the constant bases make."""
    words, counts = np.unique(rows, axis=0, return_counts=True)
    found: list[Codes] = []
    for index in np.argsort(-counts, kind="stable"):
        if counts[index] < max(_common(len(rows)), counts.max() / 20):
            break
        if all((words[index] != word).sum() > 1 for word in found):
            found.append(words[index])
    explained = np.zeros(len(rows), bool)
    for word in found:
        explained |= (rows != word).sum(axis=1) <= max(1, WORST_ERRORS / 2 * rows.shape[1])
    if explained.mean() > 0.5:
        return np.array(found)
    bases, errors = _consensus(rows)
    return np.where(errors <= WORST_ERRORS, bases, UNKNOWN).astype(np.uint8)[None]
