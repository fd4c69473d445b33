"""From training examples to the forests of each kind."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from motifarena.arrays import Floats, Mask
from motifarena.forest.alignment import fit_aligner
from motifarena.forest.examples import Examples
from motifarena.forest.selection import Selector
from motifarena.models.forest.aligner import Aligned
from motifarena.models.forest.features import PWM, Describer, Feature, Table, Values
from motifarena.models.forest.model import ForestModel
from motifarena.models.forest.trees import LEAF, Trees, as_trees, flatten
from motifarena.parallel import thread_map

FORESTS = {
    "dependencies": ("dependencies",),
    "structure": ("structure",),
    "both": ("dependencies", "structure"),
    "full": ("dependencies", "structure", "pwm"),
}
"""The sets of features that each kind of model merges."""

LEAF_SIZE = 3
SELECTION_SITES = 1000
"""Of more, the selection sees a sample: its cost would grow faster than their number."""


class Trainer:
    """Aligns its examples and selects features once, for all kinds. It sees no other example."""

    def __init__(self, examples: Examples, tables: Mapping[str, Table], seed: int) -> None:
        self.examples, self.tables, self.seed = examples, tables, seed
        self.aligner, self.aligned, self.motif_scores = fit_aligner(examples)
        self.describer = Describer(self.aligned, tables)

    @cached_property
    def chosen(self) -> dict[str, list[Feature]]:
        labels, groups = self.examples.labels, self.examples.groups
        seen = (
            np.random.default_rng([self.seed, 4]).random(len(labels))
            < SELECTION_SITES / labels.sum()
        )
        describer = Describer(Aligned(*(part[seen] for part in self.aligned)), self.tables)
        selector = Selector(describer, labels[seen], groups[seen], self.seed)
        return {
            "dependencies": selector.dependencies(),
            "structure": selector.structure(),
            "pwm": [Feature(PWM)],
        }

    def grow(self, kind: str, size: int, threads: int | None) -> ForestModel:
        features = [feature for part in FORESTS[kind] for feature in self.chosen[part]]
        labels = self.examples.labels
        trees, importances = _grow(
            self.describer.values(features), labels, size, self.seed, threads
        )
        used = {feature.characteristic for feature in features}
        return ForestModel(
            self.examples.factor,
            self.examples.origin,
            self.aligner,
            np.sort(self.motif_scores[labels]),
            features,
            importances,
            {name: table for name, table in self.tables.items() if name in used},
            trees,
        )


def _grow(
    values: Values, labels: Mask, size: int, seed: int, threads: int | None
) -> tuple[Trees, Floats]:
    """Breiman's forest, and each feature's share of its gain in information.

    `RandomForestClassifier` grows the same trees, but several of them cannot be fitted at once.
    """
    if not len(values):
        return as_trees([0], [LEAF], [0], [[0, 0]], [0]), np.empty(0)

    def tree(number: int) -> Any:
        random = np.random.RandomState(np.random.PCG64([seed, 3, number]))
        draws = np.bincount(random.randint(len(labels), size=len(labels)), minlength=len(labels))
        learner = DecisionTreeClassifier(
            criterion="entropy",
            max_features="sqrt",
            min_samples_leaf=LEAF_SIZE,
            random_state=random,
        )
        with config_context(skip_parameter_validation=True, assume_finite=True):
            return learner.fit(values.T, labels, draws.astype(float), check_input=False).tree_

    trees = thread_map(tree, range(size), threads)
    importances = np.mean([each.compute_feature_importances() for each in trees], axis=0)
    return flatten(trees), importances
