"""Choosing an ensemble's motifs, and fitting its weights."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from motifarena.arrays import Floats
from motifarena.genomics.sequences import concatenate, middles
from motifarena.models.ensemble import MIDDLES, Ensemble, basis, features, log_occupancies
from motifarena.models.motif import Motif
from motifarena.models.properties import information_content
from motifarena.refinement.parts import SplitExperiment, draw

BASES, LEAST_BASES = 2_000_000, 25_000
"""Of positives, in all and at least from each experiment that has them; and as many of controls."""
SCREENED = 3000
"""How many sequences choose the motifs."""
LEAST_BITS = 6
"""A vaguer motif only describes composition, which has features of its own."""
RIDGE = 100
REDUNDANCY = 0.1
"""Keeps a near-copy of a chosen motif from being chosen for the little in which it differs."""
_MOTIFS_AT_ONCE = 1000


class EnsembleFitter:
    def __init__(
        self,
        gene: str,
        experiments: Sequence[SplitExperiment],
        split: Mapping[str, Any],
        rng: np.random.Generator,
    ) -> None:
        self._gene, self._split = gene, split
        bases = max(BASES // len(experiments), LEAST_BASES)
        positives, controls = (
            concatenate([each.take(draw(each, bases, rng)) for each in sets])
            for sets in zip(
                *((x.training.positives, x.training.controls) for x in experiments), strict=True
            )
        )
        self._sequences = concatenate([positives, controls])
        self._labels = np.arange(len(self._sequences)) < len(positives)
        rows = rng.permutation(len(self._sequences))[:SCREENED]
        self._sample, self._sample_labels = self._sequences.take(rows), self._labels[rows]

    def fit(self, motifs: Sequence[Motif], composition: bool) -> Ensemble:
        from sklearn.linear_model import LogisticRegression

        found = features(motifs, self._sequences, composition)
        means, deviations = _moments(found)
        expanded = basis(found, means, deviations).reshape(len(found), -1)
        regression = LogisticRegression(C=1 / RIDGE, solver="newton-cholesky")
        regression.fit(expanded, self._labels)
        slopes, intercept = regression.coef_.reshape(*means.shape, 2), regression.intercept_[0]
        return Ensemble(
            self._gene, motifs, means, deviations, slopes, float(intercept), self._split
        )

    def choose(self, own: Sequence[Motif], candidates: Sequence[Motif], count: int) -> list[Motif]:
        """Forward selection: each adds most to `own`, composition and those chosen before it."""
        candidates = [each for each in candidates if information_content(each) >= LEAST_BITS]
        if not candidates or not count:
            return []
        middle = middles(self._sample, MIDDLES[0])
        scores = np.vstack(
            [
                _standardised(log_occupancies(candidates[first:][:_MOTIFS_AT_ONCE], middle)).T
                for first in range(0, len(candidates), _MOTIFS_AT_ONCE)
            ]
        )
        given = _standardised(features(own, self._sample, True)).reshape(len(middle), -1)
        chosen = _forward_selection(scores, given, self._sample_labels.astype(np.float64), count)
        return [candidates[index] for index in chosen]

    def inputs(self, ensemble: Ensemble, own: Sequence[Motif]) -> pl.DataFrame:
        """What it leans on, most important first: by the standard deviation of each one's term."""
        motifs, pairs = np.hsplit(ensemble.contributions(self._sample), [len(ensemble.motifs)])
        rows: list[tuple[object, ...]] = [
            ("own" if motif in own else "other", motif.collection, motif.id, motif.name, spread)
            for motif, spread in zip(ensemble.motifs, motifs.std(axis=0), strict=True)
        ]
        rows.append(("composition", None, None, None, pairs.sum(axis=1).std()))
        return input_table(rows).sort("importance", descending=True, maintain_order=True)


def input_table(rows: Sequence[tuple[object, ...]] = ()) -> pl.DataFrame:
    texts = dict.fromkeys(("role", "collection", "motif", "name"), pl.String())
    return pl.DataFrame(rows, texts | {"importance": pl.Float64()}, orient="row")


def _forward_selection(
    scores: NDArray[np.float32], given: NDArray[np.float32], target: Floats, count: int
) -> list[int]:
    """Rows of standardised `scores` that follow what is left of `target` by least squares.

    A motif must favour the positives, so that each one named is enriched in the peaks.
    """
    examples, chosen = len(target), []
    axes = np.linalg.qr(np.column_stack([np.ones(examples, np.float32), given]))[0].T
    unexplained = examples - np.square(scores @ axes.T).sum(axis=1)
    for _ in range(count):
        residual = (target - axes @ target @ axes).astype(np.float32)
        merits = scores @ residual / np.sqrt(unexplained.clip(min=0) + REDUNDANCY * examples)
        # A copy of what is known has only rounding errors left.
        merits[unexplained < 1e-3 * examples] = 0
        if merits.max() <= 0:
            break
        chosen.append(int(merits.argmax()))
        axis = scores[chosen[-1]] - axes @ scores[chosen[-1]] @ axes
        axes = np.vstack([axes, axis / np.linalg.norm(axis)])
        unexplained -= np.square(scores @ axes[-1])
    return chosen


def _moments(values: Floats) -> tuple[Floats, Floats]:
    """Means and standard deviations over the first axis, passing over NaN."""
    known = ~np.isnan(values)
    counts = known.sum(axis=0).clip(min=1)
    means = np.sum(values, axis=0, where=known) / counts
    variances = np.sum((values - means) ** 2, axis=0, where=known) / counts
    return means, np.sqrt(variances).clip(min=1e-6)


def _standardised(values: Floats) -> NDArray[np.float32]:
    means, deviations = _moments(values)
    return np.nan_to_num(((values - means) / deviations).astype(np.float32), copy=False)
