"""Refining a matrix on the benchmark's own objective."""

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
INFORMATION_COST = 4.0
"""Lacking a twentieth of the bits then costs 0.01 in AUC."""


def refine(
    matrix: Matrix, pool: Pool, objective: Objective, penalty: float, max_width: int
) -> Matrix:
    """`optimise` from some probabilities, with room to grow."""
    margin = min(MARGIN, (max_width - len(matrix)) // 2)
    start = np.pad(np.log(4 * matrix), ((margin, margin), (0, 0)))
    odds = np.exp(optimise(start, pool, objective, penalty))
    refined = Motif("", odds / odds.sum(axis=1, keepdims=True))
    return trimmed(refined, LEAST_BITS, MIN_WIDTH).matrix


def optimise(
    start: Matrix,
    pool: Pool,
    objective: Objective,
    penalty: float,
    evaluations: int = EVALUATIONS,
    least_bits: float = 0,
) -> Matrix:
    """Maximise `objective`, less `penalty` times half the squared change in the log-odds.

    The penalty stops a few sequences from being learnt by heart, and a motif from fading into
    a description of their composition. A matrix of bases also pays for falling below `least_bits`.
    """

    def penalised(change: Floats) -> tuple[float, Floats]:
        value, gradient = evaluate(start + change, pool, objective)
        if least_bits:
            cost, slopes = information_cost(start + change, least_bits)
            value, gradient = value - cost, gradient - slopes
        return value - penalty / 2 * float((change**2).sum()), gradient - penalty * change

    return start + maximise(penalised, np.zeros_like(start), evaluations)


def information_cost(log_odds: Matrix, least_bits: float) -> tuple[float, Matrix]:
    """The cost of the share of `least_bits` that a matrix lacks, and its gradient."""
    logs = log_odds - np.logaddexp.reduce(log_odds, axis=1, keepdims=True)
    probabilities, bits = np.exp(logs), 2 + logs / np.log(2)
    columns = (probabilities * bits).sum(axis=1, keepdims=True)
    lacking = max(0.0, 1 - float(columns.sum()) / least_bits)
    slope = -2 * INFORMATION_COST * lacking / least_bits
    return INFORMATION_COST * lacking**2, slope * probabilities * (bits - columns)


def evaluate(log_odds: Matrix, pool: Pool, objective: Objective) -> tuple[float, Matrix]:
    """The objective, and its gradient with respect to the log-odds."""
    means = mean_odds(log_odds, pool)
    value, slopes = objective(np.log(means))
    return value, pool.count_bases(slopes / means)


def mean_odds(log_odds: Matrix, pool: Pool) -> Floats:
    """A sequence with no window ties with the worst, which keeps it from being an outlier."""
    means = pool.score(np.exp(log_odds))
    return np.asarray(np.maximum(means, means.min(where=means > 0, initial=1)))
