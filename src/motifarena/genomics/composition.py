"""What sequences are made of."""

import numpy as np

from motifarena.arrays import Floats, Integers
from motifarena.genomics.sequences import UNKNOWN, Sequences


def dinucleotide_counts(sequences: Sequences) -> Integers:
    """(sequences, 16) counts of AA, AC ... TT."""
    codes, owners = sequences.codes, np.repeat(np.arange(len(sequences)), sequences.lengths)
    counted = (owners[:-1] == owners[1:]) & (np.maximum(codes[:-1], codes[1:]) < UNKNOWN)
    cells = 16 * owners[1:] + (4 * codes[:-1] + codes[1:])
    return np.bincount(cells[counted], minlength=16 * len(sequences)).reshape(-1, 16)


def dinucleotide_frequencies(sequences: Sequences) -> Floats:
    """(4, 4), over both strands. None is quite zero."""
    counts = dinucleotide_counts(sequences).sum(axis=0).reshape(4, 4) + 1e-6
    return np.asarray((counts + counts[::-1, ::-1].T) / (2 * counts.sum()))
