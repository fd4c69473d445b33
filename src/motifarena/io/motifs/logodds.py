"""Recovering probabilities from a matrix of scores."""

import math

import numpy as np

from motifarena.models.motif import Matrix

_UNITS = np.array([1, math.log(2), math.log(10), math.log(2) / 100])
"""Nats in one unit of score: natural, binary and decimal logarithms, and hundredths of a bit."""

_CLOSE, _TOLERABLE = 0.005, 0.05
"""Root mean square departures of the positions' totals from 1; files round their scores."""


def from_log_odds(scores: Matrix) -> Matrix | None:
    """The (length, 4) probabilities behind log-odds or log-probabilities; None if they are neither.

    Files state neither the logarithm's base nor the background. Only the right ones make every
    position's probabilities add up to 1.
    """
    if ((scores.min(axis=1) >= 0) & (scores.max(axis=1) > 0.1)).any() or scores.max() > 1000:
        return None
    if _has_free_offsets(scores):
        return None
    units = _UNITS if scores.min() < -100 else _UNITS[:-1]
    odds = np.exp(np.minimum(scores * units[:, None, None], 20))
    candidates = np.concatenate([odds / 4, odds])
    misfits = _misfits(candidates)
    # Four more unknowns need several more positions, or anything would fit.
    if misfits.min() > _CLOSE and len(scores) >= 6:
        fitted = np.array([_with_fitted_background(each) for each in odds])
        candidates = np.concatenate([candidates, fitted])
        misfits = np.concatenate([misfits, 4 * _misfits(fitted)])
    if misfits.min() > _TOLERABLE:
        return None
    best: Matrix = candidates[misfits.argmin()]
    best /= best.sum(axis=1, keepdims=True)
    return best


def _has_free_offsets(scores: Matrix) -> bool:
    """Each position is measured from its best base, or from its mean: no total tells the base."""
    from_best = not scores.max(axis=1).any() and bool(((scores < 0) & (scores > -10)).any())
    return from_best or bool(np.abs(scores.sum(axis=1)).max() < 0.01 * np.abs(scores).max())


def _misfits(candidates: Matrix) -> Matrix:
    misfits: Matrix = np.sqrt(((candidates.sum(axis=2) - 1) ** 2).mean(axis=1))
    return misfits


def _with_fitted_background(odds: Matrix) -> Matrix:
    background = np.linalg.lstsq(odds, np.ones(len(odds)))[0].clip(0.01)
    probabilities: Matrix = odds * background / background.sum()
    return probabilities
