"""Average precision and the AUC of best hits, from single precision, within `auc`'s tolerances.

Where only a top share is compared, only the sequences that can reach it are sorted.
"""

from collections.abc import Callable

import numpy as np

from motifarena.arrays import Floats, Integers
from motifarena.kernels._sorted import parted_pairs, walk_precision, walk_sorted
from motifarena.kernels.auc import (
    SORT_LIMIT,
    TIGHT_TOLERANCE,
    Cutoffs,
    Rescore,
    exact_aucs,
    sorted_keys,
    tolerance_at,
)
from motifarena.kernels.occupancy import SCALE, TIED_BITS, Scores
from motifarena.kernels.reads import READS_FLOOR

_NOISE = 16  # units in the last place, between single-precision products of the same factors
_SLACK = 1 - 1e-4  # far more than rounding takes from a score
_PILOT = 1024  # sequences of a side, or one in 128 if that is more


def exact_precisions(scores: Scores, cutoffs: Cutoffs, noise_bits: int = 0) -> Floats:
    """(motifs, 2): the average precision at the first cut-off, and how far ties may move it."""
    keys = sorted_keys(scores, cutoffs.sizes[0], noise_bits)
    return walk_precision(keys, cutoffs.kept[0], reach=min(noise_bits, 1))


def single_precisions(
    scores: Scores, cutoffs: Cutoffs, noise_bits: int, rescore: Rescore
) -> Floats:
    """The average precision of each motif, with those in doubt scored again."""
    if scores.shape[1] <= SORT_LIMIT:
        areas, doubt = exact_precisions(scores, cutoffs, noise_bits).T
        if len(again := np.flatnonzero(doubt > TIGHT_TOLERANCE)):
            areas[again] = exact_precisions(rescore(again, None), cutoffs)[:, 0]
        return np.asarray(areas)

    areas, (positives, kept) = np.empty(len(scores)), (cutoffs.sizes[0], cutoffs.kept[0, 0])
    for motif, row in enumerate(scores):
        lowest = _likely_cutoff(row[_pilot(0, positives)], kept / positives)
        if np.count_nonzero(row[:positives] >= lowest) < kept:
            lowest = 0
        members, fewer = _reaching(row, lowest, cutoffs)
        areas[motif], doubt = exact_precisions(row.take(members)[None], fewer, noise_bits)[0]
        if doubt > tolerance_at(areas[motif] + doubt):
            areas[motif] = exact_precisions(rescore(np.array([motif]), members), fewer)[0, 0]
    return areas


def single_best_hit_aucs(best: Scores, cutoffs: Cutoffs, rescore: Rescore) -> Floats:
    """As `exact_aucs`. Many sequences share their best site, so equal scores are not in doubt."""
    keys = sorted_keys(best, cutoffs.sizes[0], 0)
    found = walk_sorted(keys, *cutoffs, reach=_NOISE)
    lost = np.count_nonzero(best < READS_FLOOR, axis=1)
    doubt = (parted_pairs(keys, _NOISE) + lost**2 / 4) / cutoffs.kept[0].prod() / 2
    if len(again := np.flatnonzero(doubt > tolerance_at(found[:, 0, 0] + doubt))):
        found[again] = exact_aucs(rescore(again, None), cutoffs, TIED_BITS)
    return found


def top_best_hit_aucs(sums: Scores, cutoffs: Cutoffs, rescore: Rescore) -> Floats:
    """As `exact_aucs`. No window exceeds its sequence's sum, so most sequences need no search."""
    if sums.shape[1] <= SORT_LIMIT:
        return exact_aucs(rescore(np.arange(len(sums)), None), cutoffs, TIED_BITS)
    positives, controls = cutoffs.sizes.tolist()
    pilots = _pilot(0, positives), _pilot(positives, controls)
    samples = np.split(rescore(np.arange(len(sums)), np.concatenate(pilots)), [len(pilots[0])], 1)
    shares = cutoffs.kept[0] / cutoffs.sizes
    found = np.empty((len(sums), 1, 3))
    for motif, (row, *sides) in enumerate(zip(sums, *samples, strict=True)):

        def search(members: Integers, motif: int = motif) -> Scores:
            return np.asarray(rescore(np.array([motif]), members)[0])

        # A count ends where either side runs out.
        lowest = max(map(_likely_cutoff, sides, shares))
        top = _best_hit_auc(row, lowest, cutoffs, search)
        found[motif] = _best_hit_auc(row, 0, cutoffs, search) if top is None else top
    return found


def _best_hit_auc(
    sums: Scores, lowest: float, cutoffs: Cutoffs, search: Callable[[Integers], Scores]
) -> Floats | None:
    """From the best hits of at least `lowest`; None if neither side has enough of them."""
    members, fewer = _reaching(sums, lowest / SCALE[np.float64] * SCALE[np.float32], cutoffs)
    best = search(members)
    enough = [np.count_nonzero(side >= lowest) for side in np.split(best, fewer.sizes[:1])]
    if (enough < cutoffs.kept[0]).all():
        return None
    above = np.flatnonzero(best >= lowest * _SLACK)
    keys = sorted_keys(best.take(above)[None], int(above.searchsorted(fewer.sizes[0])), TIED_BITS)
    return np.asarray(walk_sorted(keys, *cutoffs, reach=1)[0])


def _pilot(first: int, count: int) -> Integers:
    return np.arange(first, first + count, min(128, max(1, count // _PILOT)))


def _likely_cutoff(sample: Scores, share: float) -> float:
    """A score that this share of the side reaches, unless the sample is three errors off."""
    rank = len(sample) * share
    rank = int(rank + 3 * rank**0.5) + 3
    return float(np.partition(sample, -rank)[-rank]) if rank < len(sample) else 0


def _reaching(scores: Scores, lowest: float, cutoffs: Cutoffs) -> tuple[Integers, Cutoffs]:
    """The sequences whose true score may be `lowest` or more, and the cut-offs among those."""
    members = np.flatnonzero(scores >= (lowest * _SLACK if lowest > 2**20 * READS_FLOOR else 0))
    positives = members.searchsorted(cutoffs.sizes[0])
    return members, cutoffs._replace(sizes=np.array([positives, len(members) - positives]))
