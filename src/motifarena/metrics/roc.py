"""How well scores rank positives above controls: AUCs, their paired differences, and curves.

A `fraction` below 1 compares only that best-scoring share of each set.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from motifarena.arrays import Floats, Mask
from motifarena.kernels.auc import Cutoffs, Rescore, exact_aucs, share_size, single_aucs
from motifarena.kernels.further import (
    exact_precisions,
    single_best_hit_aucs,
    single_precisions,
    top_best_hit_aucs,
)
from motifarena.kernels.occupancy import Scores
from motifarena.metrics.paired import Difference, Influences


def auc_name(top_fraction: float) -> str:
    return f"auc_top{100 * top_fraction:g}"


def auc(positives: Floats, controls: Floats, fraction: float = 1.0) -> float:
    scores = np.concatenate([positives, controls])[None]
    return float(aucs(scores, len(positives), [fraction])[0, 0, 0])


def aucs(
    scores: Scores, positives: int, fractions: Sequence[float] = (1.0,), noise_bits: int = 0
) -> Floats:
    """(fractions, 2, models) AUCs and standard errors, from (models, sequences) scores.

    The first `positives` sequences are the positives. Scores that differ only in their last
    `noise_bits` tie. A model with a NaN among its scores gets NaN.
    """
    cutoffs = Cutoffs.at(fractions, positives, scores.shape[1] - positives)
    scores, missing = _sortable(scores)
    found = exact_aucs(scores, cutoffs, noise_bits)
    found[missing] = np.nan
    return _by_fraction(found)


def approximate_aucs(
    scores: Scores, positives: int, fractions: Sequence[float], noise_bits: int, rescore: Rescore
) -> Floats:
    """The fast case of `aucs`: from single precision, with near-ties scored again in double."""
    cutoffs = Cutoffs.at(fractions, positives, scores.shape[1] - positives)
    return _by_fraction(single_aucs(scores, cutoffs, noise_bits, rescore))


def approximate_best_hit_aucs(
    sums: Scores, best: Scores | None, positives: int, fraction: float, rescore: Rescore
) -> Floats:
    """(2, models), from `best` hits in single precision or else from those that `rescore` finds."""
    cutoffs = Cutoffs.at([fraction], positives, sums.shape[1] - positives)
    if best is None:
        return np.asarray(_by_fraction(top_best_hit_aucs(sums, cutoffs, rescore))[0])
    return np.asarray(_by_fraction(single_best_hit_aucs(best, cutoffs, rescore))[0])


def average_precisions(scores: Scores, positives: int, fraction: float = 1.0) -> Floats:
    """Each model's area under the precision-recall curve, by steps. The scores are as in `aucs`."""
    cutoffs = Cutoffs.at([fraction], positives, scores.shape[1] - positives)
    scores, missing = _sortable(scores)
    return np.where(missing, np.nan, exact_precisions(scores, cutoffs)[:, 0])


def approximate_average_precisions(
    scores: Scores, positives: int, fraction: float, noise_bits: int, rescore: Rescore
) -> Floats:
    cutoffs = Cutoffs.at([fraction], positives, scores.shape[1] - positives)
    return single_precisions(scores, cutoffs, noise_bits, rescore)


def _sortable(scores: Scores) -> tuple[Floats, Mask]:
    """The kernels sort by bits, which a sign or a NaN would upset. Also says who has a NaN."""
    doubles, missing = np.asarray(scores, np.float64), np.zeros(len(scores), bool)
    if doubles.size and doubles.view(np.uint64).max() > np.float64(np.inf).view(np.uint64):
        missing |= np.isnan(doubles).any(axis=1)
        doubles = np.array([np.unique(row, return_inverse=True)[1] for row in doubles], np.float64)
    return doubles, missing


def _by_fraction(found: Floats) -> Floats:
    return found[..., :2].transpose(1, 2, 0)


def auc_influences(scores: Scores, positives: int, fraction: float = 1.0) -> Influences:
    """DeLong's, from (models, sequences) scores. The first `positives` are the positives."""
    found = Influences.null(*scores.shape)
    for model in np.flatnonzero(~np.isnan(scores).any(axis=1)):
        sides, terms = (
            np.split(scores[model], [positives]),
            np.split(found.terms[model], [positives]),
        )
        kept = [_best(side, share_size(len(side), fraction)) for side in sides]
        found.value[model] = _outscored(*kept).mean()
        for side, out, own, other, sign in zip(
            sides, terms, kept, kept[::-1], (1, -1), strict=True
        ):
            # A sequence below its side's cut-off only lets in another that lies on it.
            above = np.flatnonzero(side > own[0])
            gains = (_outscored(side[above], other) - _outscored(own[:1], other)) * sign / len(own)
            mean = gains.sum() / len(side)
            out[:], out[above] = -mean, gains - mean
    return found


class DeLongPlacements(NamedTuple):
    """For each example, the share of the other class that it outscores; a tie is half.

    They are each example's influence on the AUC, so two models can be compared example by example.
    """

    positives: Floats
    controls: Floats

    @classmethod
    def of(cls, positives: Floats, controls: Floats) -> Self:
        return cls(_outscored(positives, controls), _outscored(controls, positives))

    @classmethod
    def of_labelled(cls, scores: Floats, is_positive: Mask) -> Self:
        return cls.of(scores[is_positive], scores[~is_positive])

    @property
    def auc(self) -> float:
        return float(self.positives.mean())

    def minus(self, other: "DeLongPlacements") -> Difference:
        """This AUC less another model's on the same examples, with its paired standard error."""
        pairs = zip(self, other, strict=True)
        variance = sum((ours - theirs).var() / len(ours) for ours, theirs in pairs)
        return Difference(self.auc - other.auc, math.sqrt(variance))

    def beats(self, other: "DeLongPlacements", errors: float) -> bool:
        """Whether the AUC is higher by so many standard errors."""
        difference = self.minus(other)
        return difference.value > errors * difference.se


def _outscored(scores: Scores, others: Scores) -> Floats:
    # Searching is several times as quick for scores in order.
    others, order = np.sort(others), scores.argsort()
    scores, beaten = scores.take(order), np.empty(len(scores))
    beaten[order] = others.searchsorted(scores, "left") + others.searchsorted(scores, "right")
    return beaten / (2 * len(others))


def curves(positives: Scores, controls: Scores, fraction: float = 1.0) -> dict[str, Floats]:
    """`fpr`, `tpr` and `precision` at each threshold, from above the highest score down."""
    tops = [_best(scores, share_size(len(scores), fraction)) for scores in (positives, controls)]
    thresholds = np.unique(np.concatenate(tops))[::-1]
    true, false = (len(top) - np.searchsorted(top, thresholds) for top in tops)
    return {
        "fpr": np.append(0, false / false[-1]),
        "tpr": np.append(0, true / true[-1]),
        "precision": np.append(1, true / (true + false)),
    }


def average_precision(positives: Scores, controls: Scores, fraction: float = 1.0) -> float:
    scores = np.concatenate([positives, controls])[None]
    return float(average_precisions(scores, len(positives), fraction)[0])


def _best(scores: Scores, count: int) -> Scores:
    return np.sort(np.partition(scores, -count)[-count:])
