"""The AUC, in a form that lets two models be compared example by example."""

from typing import NamedTuple

import numpy as np

from motifarena.arrays import Floats, Mask


class Standings(NamedTuple):
    """For each example, the share of the other class that it outscores; a tie counts half."""

    sites: Floats
    negatives: Floats

    @property
    def auc(self) -> float:
        return float(self.sites.mean())

    def beats(self, other: "Standings", errors: float) -> bool:
        """Whether the AUC is higher by so many standard errors, as DeLong estimates them."""
        pairs = zip(self, other, strict=True)
        variance = sum((ours - theirs).var() / len(ours) for ours, theirs in pairs)
        return bool(self.auc - other.auc > errors * np.sqrt(variance))


def standings(scores: Floats, labels: Mask) -> Standings:
    sites, negatives = scores[labels], scores[~labels]
    return Standings(_outscored(sites, np.sort(negatives)), _outscored(negatives, np.sort(sites)))


def _outscored(scores: Floats, rivals: Floats) -> Floats:
    beaten = rivals.searchsorted(scores, "left") + rivals.searchsorted(scores, "right")
    return beaten / (2 * len(rivals))
