"""Motifs learnt from known sites, so that no site is judged by a motif that has seen it.

The genome is cut into tiles that are dealt to the folds in turn. A fold's motif predicts on the
fold's tiles only, and is learnt from the sites that are nowhere near them.
"""

import numpy as np

from motifarena.genomics.intervals import Spans
from motifarena.genomics.sequences import Codes, reverse_complement
from motifarena.genomics.splits import FOLDS, clear_of_fold
from motifarena.models.motif import MAX_LENGTH, Motif
from motifarena.sites.background import Background
from motifarena.sites.regions import Regions

FEWEST_SITES = 2
MOST_SITES = 1000
ROUNDS = 20


def learn_by_fold(known: Spans, regions: Regions, background: Background) -> list[Motif]:
    """A motif for each fold, or none if some fold has too few sites to learn from."""
    width = int(np.clip(np.median(known.ends - known.starts), 4, MAX_LENGTH))
    flank = width // 2 + width // 4 + 1
    stride = -(-len(known.starts) // MOST_SITES)
    starts, ends = known.starts[::stride], known.ends[::stride]
    stretches = np.array([regions.around(centre, flank) for centre in (starts + ends) // 2])
    motifs = []
    for fold in range(FOLDS):
        far = clear_of_fold(Spans(starts - 2 * flank, ends + 2 * flank), fold)
        if far.sum() < FEWEST_SITES:
            return []
        motifs.append(align(stretches[far], width, background))
    return motifs


def align(stretches: Codes, width: int, background: Background) -> Motif:
    """Expectation-maximisation with one site, on either strand, in each row of codes."""
    both = np.stack([stretches, reverse_complement(stretches)], axis=1)
    windows = np.lib.stride_tricks.sliding_window_view(both, width, axis=2)
    placements = windows.shape[2]
    # Cells of a (width, 5) table, whose last column takes the unknown bases.
    cells = windows.reshape(len(stretches), -1, width) + 5 * np.arange(width)
    beliefs = np.zeros(cells.shape[:2])
    beliefs[:, placements // 2] = 1
    for _ in range(ROUNDS):
        seen = np.bincount(cells.ravel(), beliefs.repeat(width), 5 * width)
        counts = background + seen.reshape(-1, 5)[:, :4]
        log_odds = np.log(counts / counts.sum(axis=1, keepdims=True) / background)
        scores = np.pad(log_odds, ((0, 0), (0, 1))).ravel()[cells].sum(axis=2)
        beliefs = np.exp(scores - scores.max(axis=1, keepdims=True))
        beliefs /= beliefs.sum(axis=1, keepdims=True)
    return Motif("learnt", counts, nsites=len(stretches))
