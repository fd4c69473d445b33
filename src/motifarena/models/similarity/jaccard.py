"""Motifs as sets of accepted words, whose Jaccard similarity MACRO-APE defined."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from motifarena.arrays import Floats
from motifarena.errors import InputError
from motifarena.kernels._jaccard import WordSets
from motifarena.models.logodds import odds
from motifarena.models.motif import Motif
from motifarena.models.similarity.settings import SimilaritySettings

MAX_SCORE_RANGE = 10_000
"""From a motif's best word to its worst. A pair's time and memory grow with the product."""


def word_sets(
    motifs: Sequence[Motif], settings: SimilaritySettings, discretisation: float
) -> WordSets:
    background = np.array([1 - settings.gc, settings.gc, settings.gc, 1 - settings.gc]) / 2
    return WordSets(
        [losses(motif, background, discretisation) for motif in motifs],
        background.tolist(),
        settings.pvalue,
        settings.boundary == "upper",
    )


def losses(motif: Motif, background: Floats, discretisation: float) -> NDArray[np.intc]:
    """(length, 4): how far each integer weight falls below the best at its position."""
    counts = motif.counts()
    pseudosites = np.log(np.maximum(counts.sum(axis=1, keepdims=True), 2))
    weights = np.ceil(discretisation * np.log(odds(counts, background, pseudosites)))
    shortfalls: Floats = weights.max(axis=1, keepdims=True) - weights
    if (score_range := shortfalls.max(axis=1).sum()) > MAX_SCORE_RANGE:
        raise InputError(
            f"at discretisation {discretisation:g}, the scores of {motif.id} span "
            f"{score_range:,.0f} steps and the limit is {MAX_SCORE_RANGE:,}: choose a lower one"
        )
    return shortfalls.astype(np.intc, order="C")


def site_counts(motifs: Sequence[Motif]) -> Floats:
    """The number of sites behind each motif's weights, given or assumed."""
    return np.array([motif.counts().sum(axis=1).max() for motif in motifs]).round(6)
