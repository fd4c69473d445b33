"""Controls made by shuffling each sequence."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from motifarena.genomics.sequences import UNKNOWN, Sequences
from motifarena.kernels import _shuffle


def shuffle_bases(sequences: Sequences, rng: np.random.Generator) -> Sequences:
    """Each sequence keeps its count of every base."""
    codes = sequences.codes.copy()
    _shuffle.shuffle_bases(codes, sequences.offsets, int(rng.integers(2**63)))
    return replace(sequences, codes=codes)


def shuffle_dinucleotides(sequences: Sequences, rng: np.random.Generator) -> Sequences:
    """Each sequence keeps its count of every dinucleotide, with N as a fifth letter."""
    codes = sequences.codes.copy()
    _shuffle.shuffle_dinucleotides(codes, sequences.offsets, int(rng.integers(2**63)))
    return replace(sequences, codes=codes)


def shuffle_known(
    shuffle: Callable[[Sequences, np.random.Generator], Sequences],
    sequences: Sequences,
    rng: np.random.Generator,
) -> Sequences:
    """Unknown bases stay in place: scattered, they would spoil most of the windows."""
    known = sequences.codes != UNKNOWN
    offsets = sequences.offsets - np.flatnonzero(~known).searchsorted(sequences.offsets)
    codes = sequences.codes.copy()
    codes[known] = shuffle(Sequences(codes[known], offsets), rng).codes
    return replace(sequences, codes=codes)
