"""A motif's log-odds, rounded to integers as FIMO and MCAST round them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.kernels._sites import loss_distribution, markov_loss_distribution
from motifarena.models.dinucleotide import (
    DinucleotidePwm,
    best_completions,
    pair_losses,
    stepwise_losses,
    weights_of_counts,
)
from motifarena.models.logodds import odds
from motifarena.models.motif import Matrix, Motif
from motifarena.models.scanning.background import Background

STEPS = 1000
"""The range of a matrix's integers."""

PSEUDOCOUNT = 0.1
DEFAULT_NSITES = 20

PAM1 = np.array([[4, -14, -11, -14], [-14, 4, -14, -11], [-11, -14, 4, -14], [-14, -11, -14, 4]])
"""Scores of one base against another, in half bits, at 1% divergence."""


class Weights(NamedTuple):
    matrix: NDArray[np.int64]
    """(length, 4) log-odds times `scale`; of dinucleotides, (length - 1, 16)."""
    scale: int

    @property
    def is_dinucleotide(self) -> bool:
        return len(self.matrix[0]) == 16

    @property
    def width(self) -> int:
        return len(self.matrix) + self.is_dinucleotide

    @property
    def best_score(self) -> int:
        if self.is_dinucleotide:
            return int(best_completions(self.matrix)[0].max())
        return int(self.matrix.max(axis=1).sum())

    def factors(self) -> Matrix:
        """For the occupancy loop: their product is exp((a score - the best) / scale)."""
        steps = stepwise_losses(self.matrix)
        return np.exp(-(pair_losses(steps) if self.is_dinucleotide else steps[:, 0]) / self.scale)

    def tail(self, background: Background) -> NDArray[np.float64]:
        """The exact p-value of the best score, of one unit less, and so on down to the worst.

        The background may also be the (4, 4) frequencies of dinucleotides.
        """
        if background.ndim == 2 or self.is_dinucleotide:
            pairs = background if background.ndim == 2 else np.outer(background, background)
            chances = markov_loss_distribution(stepwise_losses(self.matrix).astype(np.int64), pairs)
        else:
            losses = self.matrix.max(axis=1, keepdims=True) - self.matrix
            chances = loss_distribution(losses, background)
        return chances.cumsum().clip(max=1)


def fimo_weights(motifs: Sequence[Motif], background: Background) -> list[Weights]:
    weights = []
    for motif in motifs:
        if isinstance(motif, DinucleotidePwm):
            weights.append(_as_given(motif.weights))
            continue
        counts = (motif.nsites or DEFAULT_NSITES) * motif.frequencies
        bits = np.log2(odds(counts, background, PSEUDOCOUNT))
        weights.append(_rounded(bits, bits.min(), bits.max()))
    return weights


def mcast_weights(motifs: Sequence[Motif], background: Background) -> list[Weights]:
    """MCAST counts every motif as 20 sites, and adds one more that has mutated by PAM 1."""
    mutations = _mutations(background)
    weights = []
    for motif in motifs:
        if isinstance(motif, DinucleotidePwm):
            weights.append(_as_given(motif.weights))
            continue
        frequencies = motif.frequencies
        bits = np.log2((20 * frequencies + frequencies @ mutations) / 21 / background)
        # Its range also spans ambiguous letters, which score the sum of their bases.
        lowest, highest = bits.clip(max=0).sum(axis=1).min(), bits.clip(min=0).sum(axis=1).max()
        weights.append(_rounded(bits, lowest, highest))
    return weights


def hocomoco_weights(motif: Motif) -> Weights:
    """Frequencies count as 100 sites."""
    if isinstance(motif, DinucleotidePwm):
        return _as_given(motif.weights)
    return _as_given(
        weights_of_counts(motif.matrix if motif.has_counts else 100 * motif.frequencies)
    )


def _as_given(weights: Matrix) -> Weights:
    """Weights that are log-odds already, in their own unit."""
    return _rounded(weights, 0, min(np.ptp(weights, axis=1).max(), STEPS))


def _rounded(bits: Matrix, lowest: float, highest: float) -> Weights:
    # Only a motif that equals the background has no range.
    scale = int(STEPS / max(highest - np.floor(lowest), 1))
    return Weights(np.floor(scale * bits + 0.5).astype(np.int64), scale)


def _mutations(background: Background) -> Matrix:
    """(from, to) weights: PAM 1 as odds, in the unit at which their mean is 1 (Karlin's lambda)."""
    low, high = 0.0, 1.0
    for _ in range(50):
        unit = (low + high) / 2
        too_high = background @ np.exp(unit * PAM1) @ background > 1
        low, high = (low, unit) if too_high else (unit, high)
    mutations: Matrix = np.exp(high * PAM1) * background
    return mutations
