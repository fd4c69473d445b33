"""Refining a grown matrix on the benchmark's own objective."""

import numpy as np

from motifarena.arrays import Floats
from motifarena.models.fitting import MIN_WIDTH
from motifarena.models.fitting.lbfgs import maximise
from motifarena.models.fitting.objectives import Objective
from motifarena.models.fitting.pool import Pool
from motifarena.models.motif import Matrix, Motif
from motifarena.models.properties import trimmed

MARGIN = 2
"""Blank columns added at each end, for the objective to fill."""
LEAST_BITS = 0.03
"""An end column that holds less than this afterwards is cut."""
EVALUATIONS = 15


def refine(
    matrix: Matrix, pool: Pool, objective: Objective, stiffness: float, max_width: int
) -> Matrix:
    """Maximise `objective`, less `stiffness` times half the squared change in the log-odds.

    The penalty stops a few sequences from being learnt by heart, and a motif from fading into
    a description of their composition.
    """
    margin = min(MARGIN, (max_width - len(matrix)) // 2)
    start = np.pad(np.log(4 * matrix), ((margin, margin), (0, 0)))

    def penalised(change: Floats) -> tuple[float, Floats]:
        value, gradient = evaluate(start + change, pool, objective)
        return value - stiffness / 2 * float((change**2).sum()), gradient - stiffness * change

    odds = np.exp(start + maximise(penalised, np.zeros_like(start), EVALUATIONS))
    refined = Motif("", odds / odds.sum(axis=1, keepdims=True))
    return trimmed(refined, LEAST_BITS, MIN_WIDTH).matrix


def evaluate(log_odds: Matrix, pool: Pool, objective: Objective) -> tuple[float, Matrix]:
    """The objective, and its gradient with respect to the log-odds."""
    means = pool.score(np.exp(log_odds))
    # A sequence with no window ties with the worst, which keeps it from being an outlier.
    means = np.maximum(means, means.min(where=means > 0, initial=1))
    value, slopes = objective(np.log(means))
    return value, pool.count_bases(slopes / means)
