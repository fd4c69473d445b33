"""When a metric's value is evidence that a motif is bound."""

from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from motifarena.arrays import Floats
from motifarena.metrics.measured import Measured, Scale

ALPHA = 0.01
"""The chance, in an experiment with no binding, that any of the motifs tried is significant."""


class Evidence(NamedTuple):
    """What counts as a sign of binding in an assay. A value must be significant, too."""

    chance: float
    weak: float
    """The least value that counts. With many sequences, slight biases are significant."""
    strong: float
    finding: str
    """Completes `The motif ...`."""
    metric: str = ""
    """Empty for the one that ranks."""

    @classmethod
    def of_scale(cls, scale: Scale) -> Self:
        halfway = (scale.chance + scale.good) / 2
        return cls(scale.chance, halfway, scale.passing, "predicts binding")

    def z(self, measured: Measured) -> Floats:
        """Standard errors over chance. A perfect value has no error, and is infinitely many."""
        value, se = measured
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.metric != "partial_r":
                return (value - self.chance) / se
            # Its error shrinks as it grows, which in a few dozen sequences would make noise
            # significant. This is Student's test on the normal scale, by Wallace's approximation.
            freedom = ((1 - value**2) / se) ** 2
            z = np.sign(value) * np.sqrt(-(freedom - 0.5) * np.log1p(-(value**2)))
            return np.where(se == 0, value / se, z)


def critical_z(motifs_tried: int) -> float:
    """One-sided, with Bonferroni's correction."""
    return -NormalDist().inv_cdf(ALPHA / motifs_tried)
