"""Numbers and words that describe a motif."""

from dataclasses import replace

import numpy as np

from motifarena.models.motif import Matrix, Motif

_IUPAC = np.frombuffer(b"NACMGRSVTWYHKDBN", dtype=np.uint8)
"""The letter for a set of bases, where A, C, G and T are bits 0 to 3."""


def position_information(motif: Motif) -> Matrix:
    """(length,) bits at each position, against a uniform background."""
    frequencies = motif.frequencies
    bits: Matrix = 2 + (frequencies * np.log2(np.maximum(frequencies, 1e-300))).sum(axis=1)
    return bits


def information_content(motif: Motif) -> float:
    """In bits, over all positions."""
    return float(position_information(motif).sum())


def gc_content(motif: Motif) -> float:
    """The mean share of C and G in a position."""
    return float(motif.frequencies[:, 1:3].sum() / len(motif))


def consensus(motif: Motif) -> str:
    """In IUPAC letters: at each position, the bases at least half as frequent as the commonest."""
    matrix = motif.matrix
    is_common = 2 * matrix >= matrix.max(axis=1, keepdims=True)
    return bytes(_IUPAC[is_common @ (1, 2, 4, 8)]).decode()


def trimmed(motif: Motif, bits: float, shortest: int = 1) -> Motif:
    """Without the ends that hold fewer bits than this; whole, if under `shortest` would be left."""
    kept = np.flatnonzero(position_information(motif) >= bits)
    if not len(kept) or np.ptp(kept) + 1 < shortest:
        return motif
    return replace(motif, matrix=motif.matrix[kept[0] : kept[-1] + 1])
