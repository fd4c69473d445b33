"""The first round of selection: mild tests of where sites differ from negatives."""

import numpy as np
from scipy.special import chdtrc, kolmogorov, xlogy
from scipy.stats import false_discovery_control, mannwhitneyu

from motifarena.arrays import Floats, Mask
from motifarena.genomics.sequences import LETTERS, Codes
from motifarena.models.forest.features import (
    BASES,
    DINUCLEOTIDES,
    DISTANT_PAIRS,
    Describer,
    Feature,
)

FDR = 0.1
MEAN_PVALUE = 0.05


def filter_structure(describer: Describer, characteristic: str, labels: Mask) -> list[Feature]:
    """Kolmogorov-Smirnov at each position, and Wilcoxon's rank test of the mean."""
    k = describer.tables[characteristic].ndim
    if k > len(describer.bases):
        return []
    levels, level_of_word = np.unique(describer.lookup(characteristic), return_inverse=True)
    ranks = level_of_word[describer.words(k)]
    cells = ranks + len(levels) * np.arange(len(ranks))[:, None]
    sites, negatives = labels.sum(), (~labels).sum()
    weights = np.tile(np.where(labels, 1 / sites, -1 / negatives), len(ranks))
    excess = np.bincount(cells.ravel(), weights, len(ranks) * len(levels)).reshape(len(ranks), -1)
    distances = abs(excess.cumsum(axis=1)).max(axis=1)
    differ = _discoveries(kolmogorov(distances * np.sqrt(sites * negatives / len(labels))))
    kept = [
        Feature(characteristic, tuple(range(at, at + k))) for at in differ.nonzero()[0].tolist()
    ]
    mean = Feature(characteristic)
    [means] = describer.values([mean])
    if mannwhitneyu(means[labels], means[~labels], method="asymptotic").pvalue < MEAN_PVALUE:
        kept.append(mean)
    return kept


def filter_dependencies(describer: Describer, labels: Mask) -> list[list[Feature]]:
    """The bases, dinucleotides and distant pairs whose proportions differ."""
    sites, negatives = (_pair_counts(describer.bases[:, side]) for side in (labels, ~labels))
    with_word = np.stack([sites, negatives], axis=-1)
    pvalues = _g_test(np.stack([with_word, [labels.sum(), (~labels).sum()] - with_word], axis=-1))
    first, second, first_base, second_base = np.indices(sites.shape)
    # Of the thousands of distant pairs, only those that depend on each other within the sites.
    distant = np.triu(np.ones(sites.shape[:2], bool), 2)
    distant[distant] = _discoveries(_g_test(sites[distant]))
    tested = {
        BASES: (first == second) & (first_base == second_base),
        DINUCLEOTIDES: second == first + 1,
        DISTANT_PAIRS: distant[first, second],
    }
    return [
        [_dependency(name, *cell) for cell in np.argwhere(cells)[_discoveries(pvalues[cells])]]
        for name, cells in tested.items()
    ]


def _dependency(name: str, first: int, second: int, first_base: int, second_base: int) -> Feature:
    if first == second:
        return Feature(name, (int(first),), LETTERS[first_base])
    return Feature(name, (int(first), int(second)), LETTERS[first_base] + LETTERS[second_base])


def _pair_counts(bases: Codes) -> Floats:
    """(place, place, base, base): how many windows have the two bases at the two places."""
    has = (bases[:, None] == np.arange(4)[:, None]).reshape(4 * len(bases), -1).astype(np.float32)
    return np.asarray((has @ has.T).reshape(len(bases), 4, len(bases), 4).swapaxes(1, 2), float)


def _g_test(counts: Floats) -> Floats:
    """P-values of independence in (..., rows, columns) tables."""

    def entropy(axes: tuple[int, ...]) -> Floats:
        margins = counts.sum(axis=axes, keepdims=True)
        return np.asarray(xlogy(margins, margins).sum(axis=(-2, -1)))

    statistic = 2 * (entropy(()) + entropy((-2, -1)) - entropy((-2,)) - entropy((-1,)))
    return np.asarray(chdtrc((counts.shape[-2] - 1) * (counts.shape[-1] - 1), statistic.clip(0)))


def _discoveries(pvalues: Floats) -> Mask:
    return np.asarray(false_discovery_control(pvalues) <= FDR)
