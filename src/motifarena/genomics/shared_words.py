"""Telling which sequences overlap or repeat some others, without coordinates."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from motifarena.arrays import Integers, Mask
from motifarena.genomics.sequences import UNKNOWN, Sequences, reverse_complement

WORD = 48
_BASE = 0x9E3779B97F4A7C15


class SharedWords:
    """The words that tile some sequences, on both strands.

    A sequence that shares twice `WORD` bases with one of them always holds such a word.
    """

    def __init__(self, sets: Iterable[Sequences]) -> None:
        found = [np.empty(0, np.uint64)]
        for each in sets:
            for strand in (each, _other_strand(each)):
                words, _, starts = _words(strand)
                found.append(words[starts % WORD == 0])
        self._words = np.unique(np.concatenate(found))

    def found_in(self, sequences: Sequences) -> Mask:
        words, owners, _ = _words(sequences)
        places = self._words.searchsorted(words)
        inside = places < len(self._words)
        shared = owners[inside][self._words[places[inside]] == words[inside]]
        return np.bincount(shared, minlength=len(sequences)) > 0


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


def _other_strand(sequences: Sequences) -> Sequences:
    """The last sequence comes first."""
    codes = sequences.codes
    return Sequences(reverse_complement(codes), len(codes) - sequences.offsets[::-1])


def _words(sequences: Sequences) -> tuple[NDArray[np.uint64], Integers, Integers]:
    """A rolling hash of each word of ACGT, with its sequence and its start in that."""
    codes = sequences.codes
    owners = np.repeat(np.arange(len(sequences)), sequences.lengths)
    at = np.flatnonzero(np.arange(len(codes)) + WORD <= sequences.offsets[1:][owners])
    unknown = np.concatenate([[0], np.cumsum(codes == UNKNOWN)])
    at = at[unknown[at + WORD] == unknown[at]]
    up, down = (
        np.full(len(codes), pow(_BASE, sign, 2**64), np.uint64).cumprod() for sign in (1, -1)
    )
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(codes * up)])
    return (sums[at + WORD] - sums[at]) * down[at], owners[at], at - sequences.offsets[owners[at]]
