"""The one motif type."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

MAX_LENGTH = 128
"""The longest motif. Up to here, double precision holds the worst window's probability."""

PSEUDOCOUNT = 1e-4

_Number = TypeVar("_Number", bound=np.number[Any])
_SWAPPED_PAIRS = np.arange(16).reshape(4, 4).T.ravel()


@dataclass(frozen=True, eq=False)
class Motif:
    """A position matrix, identified by its collection and its ID."""

    kind: ClassVar[str] = "pwm"

    id: str
    matrix: Matrix
    """(length, 4) for A, C, G, T: counts or probabilities, as the source gave them."""
    name: str = ""
    """The source's name for the factor, such as `FOS::JUN`."""
    nsites: float | None = None
    """How many sites the motif was built from, where the source says."""
    has_counts: bool = False
    collection: str = ""
    family: str = ""
    evalue: float = 0
    """Of a discovered motif: how many as good chance alone would give. MEME files carry it."""

    def __len__(self) -> int:
        return len(self.matrix)

    @cached_property
    def frequencies(self) -> Matrix:
        """(length, 4), each position scaled to sum 1. An empty position is uniform."""
        totals = self.matrix.sum(axis=1, keepdims=True)
        frequencies = np.full(self.matrix.shape, 0.25)
        np.divide(self.matrix, totals, out=frequencies, where=totals > 0)
        return frequencies

    def counts(self, default_nsites: float = 100) -> Matrix:
        """(length, 4) counts: the source's own, or else the frequencies times `nsites`."""
        if self.has_counts:
            return self.matrix
        return self.frequencies * (self.nsites or default_nsites)

    def probabilities(self, pseudocount: float = PSEUDOCOUNT) -> Matrix:
        """(length, 4) frequencies with `pseudocount` added to each cell, scaled again."""
        return (self.frequencies + pseudocount) / (1 + 4 * pseudocount)


def reverse_complement(matrix: NDArray[_Number]) -> NDArray[_Number]:
    """Of a (..., length, 4) matrix, or of a (..., length - 1, 16) one of dinucleotides."""
    flipped = matrix[..., ::-1, ::-1]
    return flipped[..., _SWAPPED_PAIRS] if matrix.shape[-1] == 16 else flipped
