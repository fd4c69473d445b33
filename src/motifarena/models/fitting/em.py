"""Growing a word into a matrix: expectation-maximisation, and the choice of the width.

The model is one site or none in each sequence, on a second-order Markov background that is fitted
to the same sequences. Composition is therefore explained before the motif is asked to.
"""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from motifarena.arrays import Floats
from motifarena.genomics.sequences import UNKNOWN, Codes, Sequences, reverse_complement
from motifarena.models.fitting import MIN_WIDTH
from motifarena.models.fitting.pool import Pool, Sites
from motifarena.models.logodds import odds
from motifarena.models.motif import Matrix

REACH = 12
"""How far beyond its ends a motif looks for further columns, such as a second half-site."""
COLUMN_COST = 3.0
"""The log-likelihood that a column must gain, in nats: twice what noise does."""
COLUMN_COST_PER_SITE = 0.02
"""What it must gain besides for each site, so that big data does not buy idle columns."""


class Model(NamedTuple):
    matrix: Matrix
    bound: float
    """The share of sequences that hold a site."""


class Grower:
    def __init__(self, pool: Pool, max_width: int) -> None:
        self.pool, self.max_width = pool, max_width
        surprise, self._composition = _background(pool)
        self._priors = lru_cache(4)(partial(_window_priors, surprise))

    def from_word(self, word: Codes) -> Model:
        """A first, rough model."""
        matrix = np.vstack([0.04 + 0.84 * np.eye(4), self._composition])[word]
        return self._alternate(Model(matrix, 0.3), steps=(1, 3, 3))

    def settle(self, model: Model) -> Model:
        return self._alternate(model, steps=(2, 4))

    def _alternate(self, model: Model, steps: tuple[int, ...]) -> Model:
        """Take each number of `steps` in turn, and choose the width anew in between."""
        for count in steps[:-1]:
            model = self._resize(self._fit(model, count))
        return self._fit(model, steps[-1])

    def _fit(self, model: Model, steps: int) -> Model:
        priors = self._priors(len(model.matrix))
        for _ in range(steps):
            counts = self.pool.count_bases(self._expect(model, priors), negligible=1e-3)
            share = counts[0].sum() / len(self.pool)
            model = Model(self._smooth(counts), float(np.clip(share, 1e-3, 0.99)))
        return model

    def _expect(self, model: Model, priors: Floats) -> Floats:
        """The weights under which each window counts by its chance of being a site."""
        ratios = self.pool.score(model.matrix, priors)
        return model.bound / (1 - model.bound + model.bound * ratios)

    def _resize(self, model: Model) -> Model:
        width = len(model.matrix)
        sites = self.pool.sites(self._expect(model, self._priors(width)), least=0.05)
        if not len(sites.start):
            return model
        counts = _count_around(self.pool.sequences, sites, width)
        # The sites' own surroundings are the yardstick: near a GC-rich site, GC is no news.
        nearby = counts[:REACH].sum(axis=0) + counts[-REACH:].sum(axis=0) + self._composition
        matrix = self._smooth(counts)
        gains = (counts * np.log(matrix * nearby.sum() / nearby)).sum(axis=1)
        gains -= COLUMN_COST + COLUMN_COST_PER_SITE * sites.weight.sum()
        return Model(matrix[best_stretch(gains, self.max_width)], model.bound)

    def _smooth(self, counts: Matrix) -> Matrix:
        return odds(counts, self._composition) * self._composition


def best_stretch(gains: Floats, max_width: int) -> slice:
    """The run of `MIN_WIDTH` to `max_width` columns that gains the most."""
    sums = np.concatenate([[0], np.cumsum(gains)])
    starts, ends = np.indices((len(sums), len(sums)))
    allowed = (ends - starts >= MIN_WIDTH) & (ends - starts <= max_width)
    best = np.where(allowed, sums[ends] - sums[starts], -np.inf).argmax()
    return slice(*divmod(int(best), len(sums)))


def _background(pool: Pool) -> tuple[Floats, Floats]:
    """The running sum of each base's surprise after the two before it, and the bases' shares."""
    codes = np.concatenate([[UNKNOWN, UNKNOWN], pool.sequences.codes])
    triplets = codes[:-2] * 25 + codes[1:-1] * 5 + codes[2:]
    seen = np.bincount(triplets, minlength=125).reshape(5, 5, 5)[:4, :4, :4]
    counts = np.zeros((5, 5, 4))
    counts[:4, :4] = seen + seen[::-1, ::-1, ::-1].T + 1
    counts[UNKNOWN] = counts.sum(axis=0)
    counts[:, UNKNOWN] = counts[UNKNOWN].sum(axis=0)
    chances = counts / counts.sum(axis=2, keepdims=True)
    surprise = np.pad(-np.log(chances), ((0, 0), (0, 0), (0, 1))).ravel()
    return np.concatenate([[0], np.cumsum(surprise[triplets])]), chances[UNKNOWN, UNKNOWN]


def _window_priors(surprise: Floats, width: int) -> Floats:
    """One over each window's probability under the background."""
    return np.exp(surprise[width:] - surprise[:-width])


def _count_around(sequences: Sequences, sites: Sites, width: int) -> Matrix:
    """(width + 2 REACH, 4) counts of the bases in and around the sites."""
    columns = np.arange(width + 2 * REACH)
    places = sites.start[:, None] + columns - REACH
    first, end = (sequences.offsets[sites.sequence + edge, None] for edge in (0, 1))
    inside = (places >= first) & (places < end)
    codes = np.where(inside, sequences.codes.take(places, mode="clip"), np.uint8(UNKNOWN))
    codes[sites.reverse] = reverse_complement(codes[sites.reverse])
    weights = np.repeat(sites.weight, len(columns))
    counts = np.bincount((5 * columns + codes).ravel(), weights, 5 * len(columns))
    return counts.reshape(-1, 5)[:, :4].astype(np.float64)
