"""How well a motif ranks bound sequences above controls: the measures of ChIP-seq and HT-SELEX."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from motifarena.arrays import Floats, Indices
from motifarena.genomics.prepared import Contrast
from motifarena.genomics.sequences import Sequences, concatenate
from motifarena.kernels.auc import Cutoffs, exact_aucs, single_aucs
from motifarena.kernels.occupancy import Scorer, Scores, Statistic, beyond_single
from motifarena.kernels.reads import ReadScorer
from motifarena.metrics.measured import Measured
from motifarena.models.motif import PSEUDOCOUNT, Matrix, Motif
from motifarena.models.pwm import Contest
from motifarena.parallel import Progress

# Windows of equal probability are tied, in whatever order their factors were multiplied.
BEST_HIT_NOISE_BITS = 20
# For fewer, double precision throughout costs no more than mending single.
FEW_BASES = 200_000


def auc_name(top_fraction: float) -> str:
    return f"auc_top{100 * top_fraction:g}"


def measure_contrast(
    motifs: Sequence[Motif],
    contrast: Contrast,
    *,
    top_fractions: Sequence[float] = (),
    further: Collection[str] = (),
    pseudocount: float = PSEUDOCOUNT,
    threads: int | None = None,
    progress: Progress | None = None,
) -> dict[str, Measured]:
    """`auc`, or an `auc_top…` for each fraction; then `further` metrics, at the first fraction."""
    contest = Contest(motifs, pseudocount, threads, progress)
    names = [auc_name(fraction) for fraction in top_fractions] or ["auc"]
    fractions = top_fractions or [1.0]
    sides = _Sides(contrast, contrast.controls, fractions)
    measured = dict(zip(names, _sum_aucs(contest, sides), strict=True))
    if "auc_best_hit" in further:
        measured["auc_best_hit"] = _best_hit_auc(contest, sides)
    if "auprc" in further:
        measured["auprc"] = _average_precision(contest, sides)
    if "centrality" in further:
        measured["centrality"] = _centrality(contest, contrast.positives)
    for name, controls in contrast.further_controls.items():
        sides = _Sides(contrast, controls, fractions[:1])
        (measured[name],) = _sum_aucs(contest, sides)
    return measured


def curves(
    motif: Motif, contrast: Contrast, *, top_fraction: float = 1.0, pseudocount: float = PSEUDOCOUNT
) -> dict[str, Floats]:
    """`fpr`, `tpr` and `precision` at each threshold, from the highest down."""
    sides = _Sides(contrast, contrast.controls, [top_fraction])
    (scores,) = sides.scorer.score(Contest([motif], pseudocount).weights([0]), np.float64)
    return sides.curves(scores)


class _Sides:
    """Positives, then controls, in one scorer; and how many of each every cut-off keeps."""

    def __init__(self, contrast: Contrast, controls: Sequences, fractions: Sequence[float]) -> None:
        both = [contrast.positives, controls]
        flanks = contrast.flank5, contrast.flank3
        self.scorer = (
            ReadScorer.of_sets(both, *flanks) if any(flanks) else Scorer(concatenate(both))
        )
        self.cutoffs = Cutoffs.at(fractions, *map(len, both))

    def curves(self, scores: Scores) -> dict[str, Floats]:
        sides = zip(np.split(scores, self.cutoffs.sizes[:1]), self.cutoffs.kept[0], strict=True)
        tops = [np.sort(np.partition(side, -kept)[-kept:]) for side, kept in sides]
        thresholds = np.unique(np.concatenate(tops))[::-1]
        true, false = (len(top) - np.searchsorted(top, thresholds) for top in tops)
        return {
            "fpr": np.append(0, false / false[-1]),
            "tpr": np.append(0, true / true[-1]),
            "precision": np.append(1, true / (true + false)),
        }


def _sum_aucs(contest: Contest, sides: _Sides) -> list[Measured]:
    found = np.full((len(contest.motifs), len(sides.cutoffs.kept), 3), np.nan)
    scorer = sides.scorer
    # Rounding errors grow with the number of windows that are summed.
    noise_bits = max(3, (scorer.longest // 16).bit_length())

    def in_single(weights: Matrix) -> Floats:
        def rescore(motifs: Indices, sequences: Indices | None) -> Scores:
            some = scorer if sequences is None else scorer.subset(sequences)
            return some.score(weights[motifs], np.float64)

        return single_aucs(scorer.score(weights, np.float32), sides.cutoffs, noise_bits, rescore)

    def work(indices: Indices, weights: Matrix) -> None:
        double = beyond_single(weights) | (scorer.bases < FEW_BASES)
        if not double.all():
            found[indices[~double]] = in_single(weights[~double])
        if double.any():
            scores = scorer.score(weights[double], np.float64)
            found[indices[double]] = exact_aucs(scores, sides.cutoffs)

    contest.in_tasks(work, scorer, np.float32, at_once=128)
    return [Measured(value, se) for value, se, _ in found.transpose(1, 2, 0).copy()]


def _best_hit_auc(contest: Contest, sides: _Sides) -> Measured:
    measured = Measured.null(len(contest.motifs))

    def work(indices: Indices, weights: Matrix) -> None:
        scores = sides.scorer.score(weights, np.float64, Statistic.BEST)
        found = exact_aucs(scores, sides.cutoffs, BEST_HIT_NOISE_BITS)[:, 0]
        measured.value[indices], measured.se[indices], _ = found.T

    contest.in_tasks(work, sides.scorer, np.float64)
    return measured


def _average_precision(contest: Contest, sides: _Sides) -> Measured:
    measured = Measured.null(len(contest.motifs))

    def work(indices: Indices, weights: Matrix) -> None:
        for index, scores in zip(indices, sides.scorer.score(weights, np.float64), strict=True):
            curve = sides.curves(scores)
            measured.value[index] = (np.diff(curve["tpr"]) * curve["precision"][1:]).sum()

    contest.in_tasks(work, sides.scorer, np.float64)
    return measured


def _centrality(contest: Contest, peaks: Sequences) -> Measured:
    """The best hit's mean closeness to the middle: 1 there, 0 at the ends, 0.5 by chance."""
    measured, scorer = Measured.null(len(contest.motifs)), Scorer(peaks)

    def work(indices: Indices, weights: Matrix) -> None:
        starts = scorer.score(weights, np.float64, Statistic.BEST_START)
        windows = peaks.lengths - weights.shape[1] + 1
        fits = windows > 0
        closeness = 1 - np.abs((2 * starts.compress(fits, axis=1) + 1) / windows[fits] - 1)
        measured.value[indices] = closeness.mean(axis=1)
        measured.se[indices] = closeness.std(axis=1) / math.sqrt(fits.sum())

    contest.in_tasks(work, scorer, np.float64)
    return measured
