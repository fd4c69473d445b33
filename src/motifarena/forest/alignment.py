"""Placing a motif in sites and negatives alike, and the PWM of the sites so aligned.

A matrix scores the sites that it was built from better than new ones, and a forest would learn
to trust that. So each training example is placed and scored by a matrix that lacks its own group.
"""

from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from motifarena.arrays import Floats, Integers
from motifarena.forest.examples import Examples
from motifarena.genomics.sequences import Codes
from motifarena.metrics.roc import DeLongPlacements
from motifarena.models.fitting.one_site import counts_by_group, fit_one_site
from motifarena.models.forest.aligner import Aligned, Aligner, place
from motifarena.models.logodds import log_odds
from motifarena.models.motif import Matrix

SEEDS, SEED_LENGTH = 2, 6
CLEAR_GAIN = 2


def fit_aligner(examples: Examples) -> tuple[Aligner, Aligned, Floats]:
    """Also gives the examples aligned, and the motif's score of each."""
    bases = np.bincount(examples.strands[~examples.labels].ravel(), minlength=4)[:4] + 1
    background, groups = bases / bases.sum(), examples.groups
    if examples.motif is None:
        motif, windows, scores = _build_motif(examples, background)
    else:
        motif = examples.motif.counts()
        windows, scores = _place(examples, log_odds(motif[None], background), np.zeros_like(groups))
    columns = np.arange(examples.width)
    cores = windows[:, examples.flank + columns]
    counts = counts_by_group(cores[examples.labels], groups[examples.labels], groups.max() + 1)
    pwm_scores = _without_each(counts, background)[groups[:, None], columns, cores].sum(axis=1)
    aligner = Aligner(motif, counts.sum(axis=0), background, examples.flank)
    return aligner, Aligned(windows, pwm_scores), scores


def _place(examples: Examples, weights: Floats, matrices: Integers) -> tuple[Codes, Floats]:
    return place(examples.strands, examples.reaches, examples.flank, weights, matrices)


def _build_motif(examples: Examples, background: Floats) -> tuple[Matrix, Codes, Floats]:
    """Expectation-maximisation from the sites as they are given, and from a few enriched words."""
    sites, count = examples.take(examples.labels), examples.groups.max() + 1
    middle = (sites.rows.shape[1] - sites.width) // 2
    as_given = counts_by_group(sites.rows[:, middle : middle + sites.width], sites.groups, count)
    seeds = [np.tile(log_odds(seed, background), (count, 1, 1)) for seed in _seeds(examples)]
    weights_of, found = partial(_without_each, background=background), []
    for weights in (weights_of(as_given), *seeds):
        counts = fit_one_site(sites.strands, sites.reaches, sites.groups, weights, weights_of)
        found.append((counts.sum(axis=0), *_place(examples, weights_of(counts), examples.groups)))
    ranks = [DeLongPlacements.of_labelled(scores, examples.labels) for _, _, scores in found]
    best = int(np.argmax([each.auc for each in ranks]))
    # The given frame is the one that users know: only a clear gain is worth leaving it.
    return found[best if ranks[best].beats(ranks[0], CLEAR_GAIN) else 0]


def _seeds(examples: Examples) -> list[Matrix]:
    """A matrix for each of the most enriched words, with the word in its middle."""
    k, length = min(SEED_LENGTH, examples.width), examples.rows.shape[1]
    searched = examples.strands[..., examples.flank : length - examples.flank]
    words = sliding_window_view(searched, k, axis=2)
    indices = np.einsum("...k,k", words, 5 ** np.arange(k, dtype=np.int16)[::-1])
    in_sites, in_negatives = (
        np.bincount(indices[side].ravel(), minlength=5**k).reshape((5,) * k)[(slice(4),) * k]
        for side in (examples.labels, ~examples.labels)
    )
    expected = (in_negatives + 1) * examples.labels.sum() / (~examples.labels).sum()
    surprise = (in_sites - expected) / np.sqrt(expected + 1)
    seeds = []
    # Each word ties with its reverse complement.
    for index in np.argsort(-surprise, axis=None, kind="stable")[: 2 * SEEDS : 2]:
        seed = np.zeros((examples.width, 4))
        seed[(examples.width - k) // 2 + np.arange(k), np.unravel_index(index, surprise.shape)] = 10
        seeds.append(seed)
    return seeds


def _without_each(counts: Matrix, background: Floats) -> Floats:
    """For each group's counts, the weights of all the other groups together."""
    return np.ascontiguousarray(log_odds(counts.sum(axis=0) - counts, background))
