"""Controls made by shuffling each sequence."""

from dataclasses import replace

import numpy as np

from motifarena.kernels import _shuffle
from motifarena.sequences.encoding import Sequences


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
