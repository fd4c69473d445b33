"""Choosing features: the filter, backward elimination, then merging of characteristics.

Hundreds of candidate sets are tried, so each gets only a small forest, scored out of bag. All are
grown on the same bags, and are compared example by example, which cancels much of their noise.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from motifarena.arrays import Integers, Mask
from motifarena.forest.filters import filter_dependencies, filter_structure
from motifarena.metrics.roc import DeLongPlacements
from motifarena.models.forest.features import Describer, Feature

CANDIDATE_TREES = 24
CANDIDATE_LEAF = 5
BAG_SITES = 500
BAG_NEGATIVES = 2
"""For each site in the bag."""
LOSS_TO_STOP, GAIN_TO_MERGE = 1, 0.5
"""Changes of the AUC, in standard errors."""


class Candidate(NamedTuple):
    features: list[Feature]
    """The most important first."""
    placements: DeLongPlacements

    def beats(self, other: "Candidate", errors: float) -> bool:
        return self.placements.beats(other.placements, errors)


class Selector:
    """Sees nothing but the training examples that it is given."""

    def __init__(self, describer: Describer, labels: Mask, groups: Integers, seed: int) -> None:
        self.describer, self.labels, self.seed = describer, labels, seed
        rng = np.random.default_rng([seed, 2])
        self.bags: list[tuple[Integers, Integers]] = []
        for _ in range(CANDIDATE_TREES // 2):
            present = rng.permutation(np.unique(groups))
            half = np.isin(groups, present[::2])
            for inside in (half, ~half):
                sites = rng.permutation(np.flatnonzero(inside & labels))[:BAG_SITES]
                others = rng.permutation(np.flatnonzero(inside & ~labels))
                bag = np.concatenate([sites, others[: BAG_NEGATIVES * len(sites) + 1]])
                self.bags.append((bag, np.flatnonzero(~inside)))

    def dependencies(self) -> list[Feature]:
        return self._choose(filter_dependencies(self.describer, self.labels))

    def structure(self) -> list[Feature]:
        names = self.describer.tables
        return self._choose([filter_structure(self.describer, name, self.labels) for name in names])

    def _choose(self, filtered: list[list[Feature]]) -> list[Feature]:
        return self.merge([self.eliminate(features) for features in filtered if features])

    def merge(self, models: Sequence[Candidate]) -> list[Feature]:
        """Best incremental ranked subset: from the best model down, add each one that helps."""
        if not models:
            return []
        merged, *others = sorted(models, key=lambda model: -model.placements.auc)
        for model in others:
            larger = self.fit(merged.features + model.features)
            if larger.beats(merged, GAIN_TO_MERGE):
                merged = larger
        return merged.features

    def eliminate(self, features: list[Feature]) -> Candidate:
        """Drop the less important half, for as long as that is no worse than the best so far."""
        best = kept = self.fit(features)
        while len(kept.features) > 1:
            smaller = self.fit(kept.features[: (len(kept.features) + 1) // 2])
            if best.beats(smaller, LOSS_TO_STOP):
                break
            kept, best = smaller, smaller if smaller.beats(best, 0) else best
        return kept

    def fit(self, features: list[Feature]) -> Candidate:
        values = np.ascontiguousarray(self.describer.values(features).T)
        targets = self.labels.astype(float)
        votes, importances = np.zeros(len(values)), np.zeros(len(features))
        # On labels of 0 and 1, squared error is the Gini impurity, and skips the checks of classes.
        learner = ExtraTreeRegressor(
            max_features=0.3,
            min_samples_leaf=CANDIDATE_LEAF,
            random_state=np.random.RandomState(self.seed % 2**32),
        )
        with config_context(skip_parameter_validation=True):
            for bag, rest in self.bags:
                tree = learner.fit(values[bag], targets[bag], check_input=False).tree_
                votes[rest] += tree.predict(values)[rest, 0]
                importances += tree.compute_feature_importances(normalize=False)
        ranked = [features[index] for index in np.argsort(-importances, kind="stable")]
        return Candidate(ranked, DeLongPlacements.of_labelled(votes, self.labels))
