"""Dinucleotide PWMs: a window scores the sum of the weights of its overlapping pairs of bases."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from motifarena.models.motif import PSEUDOCOUNT, Matrix, Motif
from motifarena.wording import first_few

MAX_SPAN = 1200
"""Between the best window's score and the worst's. Double precision holds that ratio of odds."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class DinucleotidePwm(Motif):
    """Its `matrix` only describes it: how often each base occurs in the sites that it favours."""

    kind: ClassVar[str] = "dinucleotide"

    dinucleotides: Matrix = field(kw_only=True)
    """(length - 1, 16) for AA, AC … TT: counts if it `has_counts`, or else weights."""

    @classmethod
    def of(
        cls, id: str, dinucleotides: Matrix, has_counts: bool = False, **described: Any
    ) -> "DinucleotidePwm":
        """From weights in natural logarithms, or from counts. `described` are a motif's fields."""
        dinucleotides = np.ascontiguousarray(dinucleotides, np.float64)
        matrix = _marginals(weights_of_counts(dinucleotides) if has_counts else dinucleotides)
        if has_counts:
            described["nsites"] = round(float(dinucleotides.sum(axis=1).max()), 6)
            matrix *= described["nsites"]
        return cls(id, matrix, has_counts=has_counts, dinucleotides=dinucleotides, **described)

    @classmethod
    def from_motif(cls, motif: Motif, pseudocount: float = PSEUDOCOUNT) -> "DinucleotidePwm":
        """A PWM of two or more positions, rewritten: its log-odds against a uniform background."""
        if isinstance(motif, DinucleotidePwm):
            return motif
        weights = as_pairs(np.log(4 * motif.probabilities(pseudocount)))
        described = {key: getattr(motif, key) for key in ("name", "collection", "family")}
        return cls.of(motif.id, weights, **described)

    @cached_property
    def weights(self) -> Matrix:
        """(length - 1, 16) in natural logarithms."""
        return weights_of_counts(self.dinucleotides) if self.has_counts else self.dinucleotides

    @cached_property
    def best_score(self) -> float:
        return float(best_completions(self.weights)[0].max())

    @property
    def worst_score(self) -> float:
        return -float(best_completions(-self.weights)[0].max())

    @cached_property
    def factors(self) -> Matrix:
        """(length - 1, 16) of at most 1, whose product is exp(a window's score - `best_score`)."""
        return np.exp(-pair_losses(stepwise_losses(self.weights)))


def as_pwms(motifs: Sequence[Motif]) -> list[Motif]:
    """For what knows only bases: each dinucleotide PWM as the PWM of its `matrix`."""
    if paired := [motif.id for motif in motifs if isinstance(motif, DinucleotidePwm)]:
        log.warning("only the frequencies of single bases count here, in %s", first_few(paired, 5))
    shared = [each.name for each in fields(Motif)]
    return [
        Motif(*(getattr(motif, name) for name in shared))
        if isinstance(motif, DinucleotidePwm)
        else motif
        for motif in motifs
    ]


def as_pairs(weights: Matrix) -> Matrix:
    """The (length - 1, 16) weights that score every window as these (length, 4) do."""
    pairs = np.tile(weights[1:], 4)
    pairs[0] += np.repeat(weights[0], 4)
    return pairs


def weights_of_counts(counts: Matrix) -> Matrix:
    """As HOCOMOCO makes them, of bases too: log-odds against a uniform background.

    The pseudocount is ln N, for a row's total N.
    """
    totals = counts.sum(axis=1, keepdims=True)
    pseudocount = np.log(np.maximum(totals, 2))
    return np.asarray(np.log((counts.shape[1] * counts + pseudocount) / (totals + pseudocount)))


def best_completions(weights: NDArray[Any], merge: np.ufunc = np.maximum) -> Matrix:
    """(length, 4): the most that the rest of a window can score after each base at each position.

    With `np.logaddexp` to `merge`, it is the logarithm of the sum over all ways to go on.
    """
    steps = weights.reshape(-1, 4, 4)
    ahead = np.zeros((len(steps) + 1, 4))
    for position in reversed(range(len(steps))):
        ahead[position] = merge.reduce(steps[position] + ahead[position + 1], axis=1)
    return ahead


def stepwise_losses(weights: NDArray[Any]) -> Matrix:
    """(length, 4, 4): what each base, after each other, takes off the best score still in reach.

    They are never negative, and add up to how far a window falls short of the best. The first
    base's do not depend on the one before. `weights` may also be a PWM's (length, 4).
    """
    if weights.shape[1] == 4:
        losses = weights.max(axis=1, keepdims=True) - weights
        return np.repeat(losses[:, None], 4, axis=1).astype(np.float64)
    # The rows' own maxima would not do, since no one window need hold all of those pairs.
    ahead = best_completions(weights)
    later = ahead[:-1, :, None] - (weights.reshape(-1, 4, 4) + ahead[1:, None, :])
    return np.concatenate([np.tile(ahead[0].max() - ahead[0], (1, 4, 1)), later])


def pair_losses(steps: Matrix) -> Matrix:
    """`stepwise_losses` as (length - 1, 16): the first pair also bears the first base's."""
    pairs = steps[1:].copy()
    pairs[0] += steps[0, 0, :, None]
    return pairs.reshape(-1, 16)


def _marginals(weights: Matrix) -> Matrix:
    """(length, 4) probabilities of the bases, among all words taken in proportion to exp(score)."""
    backwards = weights.reshape(-1, 4, 4)[::-1].swapaxes(1, 2)
    logs = best_completions(weights, np.logaddexp) + best_completions(backwards, np.logaddexp)[::-1]
    return np.asarray(np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True)))
