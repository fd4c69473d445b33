"""The benchmark's metrics as smooth functions of the sequences' log occupancies.

An objective returns its value, and its gradient with respect to each sequence's score.
"""

from collections.abc import Callable, Sequence

import numpy as np

from motifarena.arrays import Floats, Indices
from motifarena.kernels.auc import share_size

Objective = Callable[[Floats], tuple[float, Floats]]

SOFTNESS = 0.25
"""How many standard deviations of the scores a win takes to count for most of one."""
PAIRS = 16_000
"""How many pairs of a positive and a negative stand for all of them."""


def smooth_auc(
    sizes: Sequence[int], fraction: float, rng: np.random.Generator, pairs: int = PAIRS
) -> Objective:
    """The mean AUC of the first set of scores against each other one, on the best share of each."""
    if fraction < 1:
        shares = [share_size(size, fraction) for size in sizes]
        return _of_best(smooth_auc(shares, 1, rng, pairs), sizes, shares)
    positives, *negatives = sizes
    pairs = -(-pairs // positives) * positives
    ours = np.arange(pairs * len(negatives)) % positives
    theirs = np.concatenate(
        [
            start + rng.permutation(max(pairs, size))[:pairs] % size
            for start, size in zip(np.cumsum(sizes), negatives, strict=False)
        ]
    )

    def objective(scores: Floats) -> tuple[float, Floats]:
        wins = np.tanh((scores[ours] - scores[theirs]) / (2 * SOFTNESS))
        slopes = (1 - wins**2) / (4 * SOFTNESS * len(wins))
        gradient = np.bincount(ours, slopes, len(scores)) - np.bincount(theirs, slopes, len(scores))
        return (1 + float(wins.mean())) / 2, gradient.astype(np.float64)

    return _standardised(objective)


def pearson(log_intensities: Floats) -> Objective:
    centred = log_intensities - log_intensities.mean()
    gradient = centred / (centred.std() * len(centred))
    return _standardised(lambda scores: (float((scores * gradient).sum()), gradient))


def partial_pearson(log_intensities: Floats, residuals: Callable[[Floats], Floats]) -> Objective:
    """`residuals` takes from some values their least-squares fit to the covariates."""
    of_residuals = pearson(residuals(log_intensities))
    # The gradient is made of residuals already, so the projection leaves it as it is.
    return lambda scores: of_residuals(residuals(scores))


def weighted_mean(
    objectives: Sequence[Objective], sizes: Sequence[int], weights: Floats
) -> Objective:
    """Of objectives that each take the next so many scores."""
    shares, ends = weights / weights.sum(), np.cumsum(sizes)[:-1]

    def objective(scores: Floats) -> tuple[float, Floats]:
        parts = zip(objectives, np.split(scores, ends), strict=True)
        values, gradients = zip(*(each(part) for each, part in parts), strict=True)
        return float(shares @ values), np.concatenate(gradients) * np.repeat(shares, sizes)

    return objective


def _of_best(objective: Objective, sizes: Sequence[int], shares: Sequence[int]) -> Objective:
    """`objective` of each set's best scores. Which those are changes with the matrix."""

    def of_all(scores: Floats) -> tuple[float, Floats]:
        best = np.concatenate(
            [
                end - size + _highest(scores[end - size : end], share)
                for end, size, share in zip(np.cumsum(sizes), sizes, shares, strict=True)
            ]
        )
        gradient = np.zeros_like(scores)
        value, gradient[best] = objective(scores[best])
        return value, gradient

    return of_all


def _highest(scores: Floats, count: int) -> Indices:
    """Their indices, by rank, so that the pairs stay alike from one matrix to the next."""
    best = np.argpartition(scores, -count)[-count:]
    return best[np.argsort(scores[best])]


def _standardised(objective: Objective) -> Objective:
    """`objective` of z-scores, so that a matrix gains nothing by only growing sharper."""

    def of_scores(scores: Floats) -> tuple[float, Floats]:
        spread = scores.std() + 1e-12
        standard = (scores - scores.mean()) / spread
        value, slopes = objective(standard)
        return value, (slopes - standard * (slopes * standard).mean()) / spread

    return of_scores
