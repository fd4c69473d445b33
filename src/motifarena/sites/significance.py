"""How often chance gives a cluster's score, learnt from the clusters of the scan itself."""

from typing import NamedTuple

import numpy as np

from motifarena.arrays import Floats

FEWEST_CLUSTERS = 200
ROUNDS = 40


class Null(NamedTuple):
    """Chance clusters pass the least score by an exponential amount, whose mean follows GC."""

    intercept: float
    slope: float
    share: float
    """Of the scan's clusters."""
    least_mean: float

    def means(self, gc: Floats) -> Floats:
        return np.maximum(self.intercept + self.slope * gc, self.least_mean)

    def pvalues(self, excess: Floats, gc: Floats) -> Floats:
        return np.exp(-excess / self.means(gc))


def fit_null(excess: Floats, gc: Floats) -> Null:
    """Fit it by expectation-maximisation, beside a Gaussian of real clusters."""
    typical = float(np.median(excess) / np.log(2))
    null = Null(typical, 0, 0.99, typical / 4)
    centre, spread = float(np.quantile(excess, 0.999)), 2 * typical
    for _ in range(ROUNDS):
        means = null.means(gc)
        # Kept wide and in the tail, or the Gaussian would settle on one much repeated score.
        centre, spread = max(centre, 5 * typical), max(spread, typical)
        log_odds_real = (
            np.log((1 - null.share) / null.share * means / (spread * np.sqrt(2 * np.pi)))
            + excess / means
            - ((excess - centre) / spread) ** 2 / 2
        )
        real = 1 / (1 + np.exp(-log_odds_real.clip(-30, 30)))
        centre = float(np.average(excess, weights=real))
        spread = float(np.sqrt(np.average((excess - centre) ** 2, weights=real)))
        intercept, slope = _line(gc, excess, (1 - real) / means**2)
        null = Null(intercept, slope, 1 - float(real.mean()), null.least_mean)
    return null


def _line(x: Floats, y: Floats, weights: Floats) -> tuple[float, float]:
    """Weighted least squares. Where x hardly varies, the slope tends to 0."""
    mean_x, mean_y = np.average(x, weights=weights), np.average(y, weights=weights)
    variance = np.average((x - mean_x) ** 2, weights=weights) + 1e-6
    slope = np.average((x - mean_x) * (y - mean_y), weights=weights) / variance
    return float(mean_y - slope * mean_x), float(slope)
