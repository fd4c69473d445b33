"""Motifs learnt from known sites, so that no site is predicted by a motif that has seen it.

The genome is cut into tiles that are dealt to the folds in turn. A fold's motif predicts on the
fold's tiles only, and is learnt from the sites that are nowhere near them.
"""

from functools import partial

import numpy as np

from motifarena.genomics.intervals import Spans
from motifarena.genomics.sequences import Codes, reverse_complement
from motifarena.genomics.splits import FOLDS, clear_of_fold
from motifarena.models.fitting.one_site import counts_by_group, fit_one_site
from motifarena.models.logodds import log_odds
from motifarena.models.motif import MAX_LENGTH, Motif
from motifarena.models.scanning.background import Background
from motifarena.sites.regions import Regions

FEWEST_SITES = 2
MOST_SITES = 1000


def learn_by_fold(known: Spans, regions: Regions, background: Background) -> list[Motif]:
    """A motif for each fold, or none if some fold has too few sites to learn from."""
    width = int(np.clip(np.median(known.ends - known.starts), 4, MAX_LENGTH))
    flank = width // 2 + width // 4 + 1
    stride = -(-len(known.starts) // MOST_SITES)
    starts, ends = known.starts[::stride], known.ends[::stride]
    # A motif of odd width needs a row of odd length, to lie in the middle on both strands.
    stretches = np.array([regions.around(centre, flank) for centre in (starts + ends) // 2])
    stretches = stretches[:, width % 2 :]
    motifs = []
    for fold in range(FOLDS):
        far = clear_of_fold(Spans(starts - 2 * flank, ends + 2 * flank), fold)
        if far.sum() < FEWEST_SITES:
            return []
        motifs.append(align(stretches[far], width, background))
    return motifs


def align(stretches: Codes, width: int, background: Background) -> Motif:
    """The motif of one site in each row of codes, starting from the sites in their middles."""
    reach = (stretches.shape[1] - width) // 2
    strands = np.stack([stretches, reverse_complement(stretches)], axis=1)
    reaches, one_group = np.full(len(stretches), reach), np.zeros(len(stretches), np.int64)
    weights_of = partial(log_odds, background=background)
    as_given = counts_by_group(stretches[:, reach : reach + width], one_group, 1)
    (counts,) = fit_one_site(strands, reaches, one_group, weights_of(as_given), weights_of)
    return Motif("learnt", counts + background, nsites=len(stretches))
