"""Placing a forest's motif in a sequence, which gives the window that its trees see."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from motifarena.arrays import Floats, Integers
from motifarena.genomics.sequences import UNKNOWN, Codes, reverse_complement
from motifarena.kernels._forest import best_placements
from motifarena.models.logodds import log_odds
from motifarena.models.motif import Matrix


class Aligned(NamedTuple):
    windows: Codes
    """(examples, flank + width + flank), all in the motif's orientation."""
    pwm_scores: Floats


@dataclass(frozen=True, eq=False)
class Aligner:
    motif: Matrix
    """(width, 4) counts of the motif that places a window."""
    pwm: Matrix
    """(width, 4) counts of the training sites, so placed."""
    background: Floats
    flank: int

    def align(self, strands: Codes, reaches: Integers) -> Aligned:
        """Rows that the aligner has not seen, each searched so far from its middle."""
        weights = log_odds(self.motif[None], self.background)
        return self.score(place(strands, reaches, self.flank, weights, np.zeros_like(reaches))[0])

    def align_anywhere(self, rows: Codes) -> Aligned:
        """At the motif's best place in each row. What lies beyond a row is unknown."""
        spare = rows.shape[1] - len(self.motif)
        reach = (max(spare, 0) + 1) // 2
        margins = self.flank, self.flank + 2 * reach - spare
        both = np.stack([rows, reverse_complement(rows)], axis=1)
        strands = np.pad(both, ((0, 0), (0, 0), margins), constant_values=UNKNOWN)
        return self.align(strands, np.full(len(rows), reach))

    def score(self, windows: Codes) -> Aligned:
        weights, columns = log_odds(self.pwm, self.background), np.arange(len(self.pwm))
        return Aligned(windows, weights[columns, windows[:, self.flank + columns]].sum(axis=1))


def place(
    strands: Codes, reaches: Integers, flank: int, weights: Floats, matrices: Integers
) -> tuple[Codes, Floats]:
    """Each row's best window and its score. The search is never told which rows are sites."""
    strand, start, scores = best_placements(strands, reaches, weights, matrices)
    windows = sliding_window_view(strands, weights.shape[1] + 2 * flank, axis=2)
    return windows[np.arange(len(start)), strand, start - flank], scores
