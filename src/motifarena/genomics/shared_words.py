"""Telling which sequences overlap or repeat some others, without coordinates."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from motifarena.arrays import Indices, Integers, Mask
from motifarena.genomics.sequences import UNKNOWN, Sequences, reverse_complement

WORD, SHORT_WORD = 48, 24
_BASES_AT_ONCE = 1_000_000
_BASE = 0x9E3779B97F4A7C15


class SharedWords:
    """The words that tile some sequences, on both strands.

    A sequence that shares twice `WORD` bases with one of them always holds such a word. Sets of
    short sequences have short words, set so closely that half of a sequence is enough.
    """

    def __init__(self, sets: Iterable[Sequences]) -> None:
        found = defaultdict(list)
        for each in filter(len, sets):
            half = int(np.median(each.lengths)) // 2
            size = WORD if half >= 2 * WORD else SHORT_WORD
            step = int(np.clip(half - size + 1, 1, size))
            for some in map(each.take, _batches(each)):
                for strand in (some, _other_strand(some)):
                    words, _, starts = _words(strand, size)
                    found[size].append(words[starts % step == 0])
        self._words = {size: np.unique(np.concatenate(each)) for size, each in found.items()}

    def found_in(self, sequences: Sequences) -> Mask:
        found = np.zeros(len(sequences), bool)
        for (size, known), rows in product(self._words.items(), _batches(sequences)):
            words, owners, _ = _words(sequences.take(rows), size)
            places = known.searchsorted(words)
            inside = places < len(known)
            found[rows[owners[inside][known[places[inside]] == words[inside]]]] = True
        return found

    def absent_from(self, sequences: Sequences) -> Sequences:
        """Those that hold none of the words."""
        return sequences.take(np.flatnonzero(~self.found_in(sequences)))


def overlaps_earlier(sequences: Sequences) -> Mask:
    """Those that hold one of the words that tile an earlier sequence, on either strand."""
    words, owners, starts = _words(sequences)
    other_words, reversed_owners, other_starts = _words(_other_strand(sequences))
    tiles = np.concatenate([starts, other_starts]) % WORD == 0
    if not tiles.any():
        return np.zeros(len(sequences), bool)
    tile_words = np.concatenate([words, other_words])[tiles]
    tile_owners = np.concatenate([owners, len(sequences) - 1 - reversed_owners])[tiles]
    order = np.lexsort((tile_owners, tile_words))
    tile_words, tile_owners = tile_words[order], tile_owners[order]
    places = tile_words.searchsorted(words).clip(max=len(order) - 1)
    shared = (tile_words[places] == words) & (tile_owners[places] < owners)
    return np.bincount(owners[shared], minlength=len(sequences)) > 0


def _batches(sequences: Sequences) -> list[Indices]:
    """Of rows. Hashing takes some fifty bytes a base."""
    numbers = sequences.offsets[:-1] // _BASES_AT_ONCE
    return np.split(np.arange(len(sequences)), np.flatnonzero(np.diff(numbers)) + 1)


def _other_strand(sequences: Sequences) -> Sequences:
    """The last sequence comes first."""
    codes = sequences.codes
    return Sequences(reverse_complement(codes), len(codes) - sequences.offsets[::-1])


def _words(sequences: Sequences, size: int = WORD) -> tuple[NDArray[np.uint64], Integers, Integers]:
    """A rolling hash of each word of ACGT, with its sequence and its start in that."""
    codes = sequences.codes
    owners = np.repeat(np.arange(len(sequences)), sequences.lengths)
    at = np.flatnonzero(np.arange(len(codes)) + size <= sequences.offsets[1:][owners])
    unknown = np.concatenate([[0], np.cumsum(codes == UNKNOWN)])
    at = at[unknown[at + size] == unknown[at]]
    up, down = (
        np.full(len(codes), pow(_BASE, sign, 2**64), np.uint64).cumprod() for sign in (1, -1)
    )
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(codes * up)])
    return (sums[at + size] - sums[at]) * down[at], owners[at], at - sequences.offsets[owners[at]]
