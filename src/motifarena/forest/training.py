"""From training examples to the forests of each kind."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from motifarena.forest.alignment import fit_aligner
from motifarena.forest.examples import Examples
from motifarena.forest.features import PWM, Describer, Feature
from motifarena.forest.model import ForestModel
from motifarena.forest.selection import Selector
from motifarena.forest.structure import Table
from motifarena.forest.trees import LEAF, as_trees, flatten
from motifarena.parallel import usable_cores

FORESTS = {
    "dependencies": ("dependencies",),
    "structure": ("structure",),
    "both": ("dependencies", "structure"),
    "full": ("dependencies", "structure", "pwm"),
}
"""The sets of features that each kind of model merges."""

LEAF_SIZE = 3


class Trainer:
    """Aligns its examples and selects features once, for all kinds. It sees no other example."""

    def __init__(self, examples: Examples, tables: Mapping[str, Table], seed: int) -> None:
        self.examples, self.tables, self.seed = examples, tables, seed
        self.aligner, aligned, self.motif_scores = fit_aligner(examples)
        self.describer = Describer(aligned, tables)

    @cached_property
    def chosen(self) -> dict[str, list[Feature]]:
        selector = Selector(self.describer, self.examples.labels, self.examples.groups, self.seed)
        return {
            "dependencies": selector.dependencies(),
            "structure": selector.structure(),
            "pwm": [Feature(PWM)],
        }

    def grow(self, kind: str, size: int, threads: int | None) -> ForestModel:
        features = [feature for part in FORESTS[kind] for feature in self.chosen[part]]
        labels = self.examples.labels
        if features:
            forest = RandomForestClassifier(
                size,
                criterion="entropy",
                min_samples_leaf=LEAF_SIZE,
                random_state=self.seed % 2**32,
                n_jobs=threads or usable_cores(),
            ).fit(self.describer.values(features).T, labels)
            trees, importances = flatten(forest), forest.feature_importances_
        else:
            trees, importances = as_trees([0], [LEAF], [0], [[0, 0]], [0]), np.empty(0)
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
