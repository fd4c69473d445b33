"""What a measurement returns, and how to read it."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray


class Scale(NamedTuple):
    """The landmarks of a metric."""

    chance: float
    good: float
    """A motif is good for a gene from this mean on (the paper's Fig. 6)."""
    passing: float
    """An experiment passes if some motif exceeds this."""
    noun: str
    """For a sentence such as `exceeded an AUC of 0.75`."""
    perfect: float = 1.0


AUC_SCALE = Scale(0.5, 0.75, 0.75, "an AUC")
CORRELATION_SCALE = Scale(0.0, 0.3, 0.35, "an r")


class Measured(NamedTuple):
    """One metric of one experiment: an entry for each model, NaN where there is none."""

    value: NDArray[np.float64]
    se: NDArray[np.float64]

    @classmethod
    def null(cls, models: int) -> Self:
        return cls(np.full(models, np.nan), np.full(models, np.nan))


Measures = dict[str, Measured]
"""Of one experiment, by metric."""
