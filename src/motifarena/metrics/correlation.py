"""Correlations of many models' scores with one set of measurements.

Scores are (models, sequences), and results (2, models): each value and its standard error.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from motifarena.arrays import Floats, Integers, Mask
from motifarena.kernels._pearson import AXES_AT_ONCE, MOTIFS_AT_ONCE, correlate, project
from motifarena.kernels.backends import active_backend, aligned_empty
from motifarena.kernels.occupancy import SINGLE_FLOOR, Scores
from motifarena.metrics.paired import Influences

# Log occupancies that vary less than this are too close together for single precision.
_SINGLE_DEVIATION = 0.05
# Where covariates leave less than this share of a variance, what is left is mostly rounding.
_LEAST_RESIDUAL = 1e-3


def pearson(x: Floats, y: Floats) -> Floats:
    """For each row of `x`, over the columns where it is finite."""
    found, finite = np.full((2, len(x)), np.nan), np.isfinite(x)
    whole = finite.all(axis=1)
    together = np.split(np.flatnonzero(whole), range(MOTIFS_AT_ONCE, whole.sum(), MOTIFS_AT_ONCE))
    for models in filter(len, [*together, *np.flatnonzero(~whole)[:, None]]):
        rows = np.flatnonzero(finite[models[0]])
        if len(rows) > 2:
            moments = correlate(
                active_backend().number, _side_by_side(x[models]), rows, standardised(y[rows])
            )
            found[:, models] = moments[:2, : len(models)]
    return found


def pearson_influences(x: Floats, y: Floats) -> Influences:
    """The delta method's. A column where a row of `x` is not finite has none on that row."""
    found = Influences.null(*x.shape)
    for model, finite in enumerate(np.isfinite(x)):
        if (count := finite.sum()) > 2:
            ours, theirs = standardised(x[model][finite]), standardised(y[finite])
            found.value[model] = r = ours @ theirs / count
            found.terms[model] = 0 * r
            found.terms[model][finite] = (ours * theirs - r * (ours**2 + theirs**2) / 2) / count
    return found


def spearman(x: Scores, y: Floats) -> Floats:
    from scipy.stats import rankdata

    return pearson(rankdata(x, axis=1), rankdata(y))


class ApproximatePearson:
    """The fast case: the logarithms of a few models' single-precision occupancies."""

    AT_ONCE = MOTIFS_AT_ONCE

    def __init__(self, occupancies: Scores) -> None:
        """Overwrites them."""
        occupancies[occupancies < SINGLE_FLOOR] = np.nan
        self._count = len(occupancies)
        self._logs = _side_by_side(np.log(occupancies, out=occupancies))

    def against(self, sequences: Integers, standard: Floats) -> tuple[Floats, Mask]:
        """With some sequences' `standardised` measurements. Also says which results to trust."""
        moments = correlate(active_backend().number, self._logs, sequences, standard)[
            :, : self._count
        ]
        return moments[:2], moments[2] > _SINGLE_DEVIATION

    def partially(self, sequences: Integers, given: "PartialPearson") -> Floats:
        """NaN where a score has underflowed."""
        products = project(active_backend().number, self._logs, sequences, given.axes)
        return given.of_products(products[:-1].T, products[-1])[:, : self._count]


class PartialPearson:
    """Correlation with `y`, once a linear fit to (sequences, k) covariates is taken from both."""

    def __init__(self, y: Floats, covariates: Integers | Floats) -> None:
        basis = _orthonormal_basis(covariates)
        residual = _residuals(basis, y)
        has_residual = residual.var() > _LEAST_RESIDUAL * y.var()
        unit = residual / np.linalg.norm(residual) if has_residual else np.zeros(len(y))
        spare = np.zeros((len(y), -(basis.shape[1] + 1) % AXES_AT_ONCE))
        self.axes = np.column_stack([basis, spare, unit]).astype(np.float32)
        """The basis, zeros to fill the kernel's rows, and what the basis leaves of `y`."""
        self._freedom = len(y) - basis.shape[1] - 1

    def of(self, x: Scores) -> Floats:
        """To about four decimals. A score that is not finite counts as the model's mean."""
        x, finite = x.copy(), np.isfinite(x)
        for model in np.flatnonzero(~finite.all(axis=1)):
            known = x[model, finite[model]]
            x[model, ~finite[model]] = known.mean() if len(known) else 0
        x -= x[:, :1].copy()
        x = x.astype(np.float32, copy=False)
        return self.of_products((x @ self.axes).astype(np.float64), np.vecdot(x, x))

    def of_products(self, along: Floats, total: Scores) -> Floats:
        """From each model's (models, axes) products with the `axes`, and its sum of squares."""
        if self._freedom < 2:
            return np.full((2, len(total)), np.nan)
        left = total - np.square(along[:, :-1]).sum(axis=1)
        left[left <= _LEAST_RESIDUAL * (total - along[:, 0] ** 2)] = np.inf
        r = (along[:, -1] / np.sqrt(left)).clip(-1, 1)
        return np.array([r, (1 - r**2) / np.sqrt(self._freedom)])


def residuals_given(covariates: Integers | Floats) -> Callable[[Floats], Floats]:
    """Takes a linear fit to (sequences, k) covariates from (..., sequences) values."""
    return partial(_residuals, _orthonormal_basis(covariates))


def _residuals(basis: Floats, values: Floats) -> Floats:
    return values - values @ basis @ basis.T


def _orthonormal_basis(covariates: Integers | Floats) -> Floats:
    """It spans the covariates and a constant."""
    centred = covariates - covariates.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    kept = variances > 1e-9 * variances.max()
    basis = centred @ (axes[:, kept] / np.sqrt(variances[kept]))
    return np.column_stack([np.full(len(basis), len(basis) ** -0.5), basis])


def standardised(values: Floats) -> Floats:
    if values.min() == values.max():
        return np.full(len(values), np.nan)
    return np.asarray((values - values.mean()) / values.std())


def _side_by_side(rows: Scores) -> Scores:
    columns = aligned_empty((rows.shape[1], MOTIFS_AT_ONCE), rows.dtype)
    columns[:, : len(rows)], columns[:, len(rows) :] = rows.T, 0
    return columns
