"""What sequences are made of."""

import numpy as np

from motifarena.arrays import Floats, Integers
from motifarena.genomics.sequences import Sequences
from motifarena.kernels._composition import count_dinucleotides


def dinucleotide_counts(sequences: Sequences) -> Integers:
    """(sequences, 16) counts of AA, AC ... TT."""
    return count_dinucleotides(np.ascontiguousarray(sequences.codes), sequences.offsets)


def dinucleotide_frequencies(sequences: Sequences) -> Floats:
    """(4, 4), over both strands. None is quite zero."""
    counts = dinucleotide_counts(sequences).sum(axis=0).reshape(4, 4) + 1e-6
    return np.asarray((counts + counts[::-1, ::-1].T) / (2 * counts.sum()))
