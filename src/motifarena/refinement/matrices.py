"""Fitting a gene's matrix and dinucleotide PWM to all its experiments at once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from motifarena.genomics.prepared import Contrast, Intensities
from motifarena.genomics.sequences import Sequences, concatenate
from motifarena.genomics.shuffle import shuffle_dinucleotides
from motifarena.models.dinucleotide import DinucleotidePwm
from motifarena.models.fitting import MIN_WIDTH
from motifarena.models.fitting.objectives import (
    PAIRS,
    Objective,
    partial_pearson,
    smooth_auc,
    weighted_mean,
)
from motifarena.models.fitting.pool import Pool
from motifarena.models.fitting.refinement import information_cost, mean_odds, optimise
from motifarena.models.function import with_flanks
from motifarena.models.motif import MAX_LENGTH, Matrix, Motif
from motifarena.models.properties import information_content
from motifarena.refinement.parts import SplitExperiment, draw, residuals_of

COLLECTION = "refined"

BASES, LEAST_BASES = 4_000_000, 120_000
"""How many are learnt from in all, and at least from each experiment that has them."""
ENOUGH = 300
"""An experiment with fewer examples counts for less in proportion."""
CONTRAST_PENALTY, ARRAY_PENALTY = 0.002, 0.0005
PENALTY_FACTORS = (1, 3, 10, 30)
"""The penalty is multiplied by each in turn, until the fit is still the factor's motif."""
DINUCLEOTIDE_PENALTY = 1.5
EVALUATIONS = 25
MARGIN = 3
"""The most columns that a matrix may gain at each end."""
COLUMN_COST = 0.001
"""What an end column must add to the objective."""
PSEUDOCOUNT = 0.01
"""Of the start. A base that it rules out altogether would have no gradient."""
KEPT_SHARE, KEPT_BITS = 0.8, 8
"""A fit is held to this share of the start's information, and to this much if the start has it."""
TOLERATED = 0.85
"""The share of that aim below which a fit is refused."""
LEAST_CORRELATION = 0.85

Credible = Callable[[Motif], bool]


class Aligned(NamedTuple):
    motif: Motif
    offset: int
    """Of its first column, counted from that of the starting motif."""


class Problem(NamedTuple):
    """Sequences, and the objective of their scores."""

    sequences: Sequences
    objective: Objective
    examples: int
    penalty: float


class MatrixFitter:
    def __init__(
        self,
        gene: str,
        start: Motif,
        experiments: Sequence[SplitExperiment],
        is_credible: Credible,
        rng: np.random.Generator,
    ) -> None:
        self._gene, self._start, self._is_credible = gene, start, is_credible
        bits = information_content(start)
        self._bits = max(KEPT_SHARE * bits, min(bits, KEPT_BITS), 1)
        problems = [_problem(each, len(experiments), rng) for each in experiments]
        sets, objectives, examples, penalties = zip(*problems, strict=True)
        weights = np.minimum(examples, ENOUGH) / ENOUGH
        self._pool = Pool(concatenate(sets))
        self._objective = weighted_mean(objectives, list(map(len, sets)), weights)
        self._penalty = max(float(np.average(penalties, weights=weights)), 1 / sum(examples))

    def matrix(self) -> Aligned | None:
        """None if the data pull it away from the factor's motif however firmly it is held."""
        margin = min(MARGIN, (MAX_LENGTH - len(self._start)) // 2)
        start = np.log(4 * self._start.probabilities(PSEUDOCOUNT))
        start = np.pad(start, ((margin, margin), (0, 0)))
        for factor in PENALTY_FACTORS:
            how = self._pool, self._objective, factor * self._penalty, EVALUATIONS, self._bits
            kept = self._useful_columns(optimise(start, *how))
            odds = np.exp(optimise(start[kept], *how))
            matrix = odds / odds.sum(axis=1, keepdims=True)
            motif = Motif(f"{self._gene}.refined", matrix, self._gene, collection=COLLECTION)
            fitted = Aligned(motif, kept.start - margin)
            if self._is_faithful(fitted):
                return fitted
        return None

    def dinucleotide(self, matrix: Aligned) -> Aligned | None:
        """Of the same columns as `matrix`, from which it sets out."""
        start = DinucleotidePwm.from_motif(matrix.motif, PSEUDOCOUNT / 10).weights
        for factor in PENALTY_FACTORS:
            penalty = factor * DINUCLEOTIDE_PENALTY * self._penalty
            weights = optimise(start, self._pool, self._objective, penalty, EVALUATIONS)
            name = f"{self._gene}.dinucleotide"
            motif = DinucleotidePwm.of(name, weights, name=self._gene, collection=COLLECTION)
            fitted = Aligned(motif, matrix.offset)
            if self._is_faithful(fitted):
                return fitted
        return None

    def _useful_columns(self, log_odds: Matrix) -> slice:
        """Even a blank column does harm, since it hides the sites at a sequence's ends."""

        def merit(columns: slice) -> float:
            kept = log_odds[columns]
            value, _ = self._objective(np.log(mean_odds(kept, self._pool)))
            return (
                value - information_cost(kept, TOLERATED * self._bits)[0] - COLUMN_COST * len(kept)
            )

        best = slice(0, len(log_odds))
        highest = merit(best)
        while best.stop - best.start > MIN_WIDTH:
            shorter = slice(best.start + 1, best.stop), slice(best.start, best.stop - 1)
            merits = list(map(merit, shorter))
            if max(merits) < highest:
                break
            best, highest = shorter[np.argmax(merits)], max(merits)
        return best

    def _is_faithful(self, fitted: Aligned) -> bool:
        """Whether it is sharp, like the start column by column, and credibly the gene's."""
        motif, offset = fitted
        first = min(0, offset)
        both = np.full((2, max(len(self._start), offset + len(motif)) - first, 4), 0.25)
        both[0, -first:][: len(self._start)] = self._start.frequencies
        both[1, offset - first :][: len(motif)] = motif.frequencies
        return bool(
            information_content(motif) >= TOLERATED * self._bits
            and np.corrcoef(both.reshape(2, -1))[0, 1] >= LEAST_CORRELATION
            and self._is_credible(motif)
        )


def _problem(experiment: SplitExperiment, among: int, rng: np.random.Generator) -> Problem:
    """Composition earns little: arrays have it taken out, and positives face their shuffles."""
    data: Contrast | Intensities = experiment.training
    bases = max(BASES // among, LEAST_BASES)
    if isinstance(data, Intensities):
        rows = draw(data.probes, bases, rng)
        array = Intensities(data.probes.take(rows), data.log_intensities[rows])
        objective = partial_pearson(array.log_intensities, residuals_of(array))
        return Problem(array.probes, objective, len(rows), ARRAY_PENALTY)
    positives, controls = (
        each.take(draw(each, bases // 3, rng)) for each in (data.positives, data.controls)
    )
    sets = positives, controls, shuffle_dinucleotides(positives, rng)
    objective = smooth_auc(
        list(map(len, sets)), experiment.settings.top_fraction, rng, 2 * PAIRS // among
    )
    sequences = with_flanks(concatenate(sets), data.flank5, data.flank3)
    examples = max(1, round(experiment.settings.top_fraction * len(positives)))
    return Problem(sequences, objective, examples, CONTRAST_PENALTY)
