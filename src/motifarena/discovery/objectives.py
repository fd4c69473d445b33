"""The benchmark's metrics as smooth functions of the sequences' log occupancies.

An objective returns its value, and its gradient with respect to each sequence's score.
"""

from collections.abc import Callable, Sequence

import numpy as np

from motifarena.discovery.pool import Floats

Objective = Callable[[Floats], tuple[float, Floats]]

SOFTNESS = 0.25
"""How many standard deviations of the scores a win takes to count for most of one."""
PAIRS = 16_000
"""How many pairs of a positive and a rival stand for all of them."""


def smooth_auc(positives: int, rivals: Sequence[int], rng: np.random.Generator) -> Objective:
    """The mean AUC of the first `positives` scores against each of the sets that follow them."""
    rounds = -(-PAIRS // positives)
    starts = positives + np.cumsum([0, *rivals[:-1]])
    ours = np.tile(np.arange(positives), rounds * len(rivals))
    theirs = np.concatenate(
        [
            start + rng.permutation(max(rounds * positives, size))[: rounds * positives] % size
            for start, size in zip(starts, rivals, strict=True)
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


def _standardised(objective: Objective) -> Objective:
    """`objective` of z-scores, so that a matrix gains nothing by only growing sharper."""

    def of_scores(scores: Floats) -> tuple[float, Floats]:
        spread = scores.std() + 1e-12
        standard = (scores - scores.mean()) / spread
        value, slopes = objective(standard)
        return value, (slopes - standard * (slopes * standard).mean()) / spread

    return of_scores
