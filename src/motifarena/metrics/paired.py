"""Paired tests: models that are measured on the same examples err together.

A metric's sampling error is, to first order, a sum of one term for each example: its influence.
The error of two models' difference comes from the differences of their terms.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motifarena.arrays import Floats

LEVEL = 0.05
CRITICAL_Z = NormalDist().inv_cdf(1 - LEVEL / 2)
_EXAMPLES_AT_ONCE = 8192


class Difference(NamedTuple):
    value: float
    se: float

    @property
    def z(self) -> float:
        return float(z_scores(self.value, self.se))

    def interval(self) -> tuple[float, float]:
        return self.value - CRITICAL_Z * self.se, self.value + CRITICAL_Z * self.se


class Influences(NamedTuple):
    """One metric of some models on the same examples. A model with no value has NaN throughout."""

    value: Floats
    terms: NDArray[np.float32]
    """(models, examples): centred, and scaled so that their squares add up to the variance."""

    @classmethod
    def null(cls, models: int, examples: int) -> Self:
        return cls(np.full(models, np.nan), np.full((models, examples), np.nan, np.float32))

    @classmethod
    def concatenate(cls, parts: Sequence["Influences"]) -> Self:
        values, terms = zip(*parts, strict=True)
        return cls(np.concatenate(values), np.concatenate(terms))

    def minus(self, first: int, second: int) -> Difference:
        gaps = np.subtract(self.terms[first], self.terms[second], dtype=np.float64)
        return Difference(float(self.value[first] - self.value[second]), math.sqrt(gaps @ gaps))

    def errors_against(self, other: "Influences") -> Floats:
        """(these models, the other's): the standard error of each pair's difference."""
        variances = np.zeros((len(self.value), len(other.value)))
        for start in range(0, self.terms.shape[1], _EXAMPLES_AT_ONCE):
            block = slice(start, start + _EXAMPLES_AT_ONCE)
            ours, theirs = (each.terms[:, block].astype(np.float64) for each in (self, other))
            variances += np.add.outer(*(np.einsum("ij,ij->i", x, x) for x in (ours, theirs)))
            variances -= 2 * (ours @ theirs.T)
        return np.asarray(np.sqrt(variances.clip(min=0)))


def z_scores(differences: ArrayLike, errors: ArrayLike) -> Floats:
    """No difference is none, even where there is no error either."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios: Floats = np.where(np.equal(differences, 0), 0.0, np.divide(differences, errors))
    return ratios


def critical_z(rivals: int) -> float:
    """How far the best of so many equal rivals may lead by chance; for one, as in a usual test."""
    return max(CRITICAL_Z, NormalDist().inv_cdf(1 - LEVEL / max(1, rivals)))


def critical_shortfall(z: Floats, tests: int = 1) -> float:
    """The z from which a model is worse than a winner that was picked on the same data.

    `z` has the shortfall of each other model, as the largest of so many `tests`. Any of them could
    have won by luck, so the level is shared among them, less those ruled out already (Holm).
    """
    left = z[~np.isnan(z)]
    while (kept := left < (critical := critical_z(len(left) * tests))).sum() < len(left):
        left = left[kept]
    return critical


def mean_interval(sample: Floats, level: float = LEVEL) -> tuple[float, float, float]:
    """The mean and Student's confidence interval; NaN where the sample is too small."""
    from scipy.special import stdtrit

    if len(sample) < 2:
        return float(sample[0]) if len(sample) else math.nan, math.nan, math.nan
    mean, se = float(sample.mean()), sample.std(ddof=1) / math.sqrt(len(sample))
    reach = float(stdtrit(len(sample) - 1, 1 - level / 2) * se)
    return mean, mean - reach, mean + reach
