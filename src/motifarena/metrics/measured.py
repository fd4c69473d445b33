"""What a protocol's measurement returns."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

PASSING_AUC, PASSING_R = 0.75, 0.35
"""An experiment passes when some motif exceeds this in the metric that ranks."""


class Measured(NamedTuple):
    """One metric of one experiment: an entry for each motif, NaN where there is none."""

    value: NDArray[np.float64]
    se: NDArray[np.float64]

    @classmethod
    def null(cls, motifs: int) -> Self:
        return cls(np.full(motifs, np.nan), np.full(motifs, np.nan))
