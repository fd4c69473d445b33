"""A forest as plain arrays: grown by scikit-learn, and read by a kernel."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.kernels._forest import vote
from motifarena.models.forest.features import Values

LEAF = -1


class Trees(NamedTuple):
    """The nodes of all the trees, each before its children."""

    roots: NDArray[np.int32]
    features: NDArray[np.int32]
    """What each node tests, or `LEAF`."""
    thresholds: NDArray[np.float32]
    children: NDArray[np.int32]
    """(nodes, 2): where to go when the value is at most the threshold, and when it is above."""
    shares: NDArray[np.float32]
    """Of the node's training examples, those that are sites."""

    def score(self, values: Values) -> NDArray[np.float64]:
        """From 0 to 1, for each column of (features, windows) values."""
        return vote(values, *self)

    def are_sound(self, feature_count: int) -> bool:
        """Whether every walk stays within the arrays, and ends. The kernel checks nothing."""
        nodes = len(self.features)
        shapes = [(self.roots.size,), (nodes,), (nodes,), (nodes, 2), (nodes,)]
        if [array.shape for array in self] != shapes or not self.roots.size:
            return False
        inner = np.flatnonzero(self.features != LEAF)
        return bool(
            ((self.roots >= 0) & (self.roots < nodes)).all()
            and ((self.features >= LEAF) & (self.features < feature_count)).all()
            and ((self.children[inner] > inner[:, None]) & (self.children[inner] < nodes)).all()
        )


def as_trees(*arrays: Any) -> Trees:
    types: tuple[Any, ...] = (np.int32, np.int32, np.float32, np.int32, np.float32)
    return Trees(*map(np.ascontiguousarray, arrays, types))


def flatten(trees: Sequence[Any]) -> Trees:
    """From the `tree_` of each of scikit-learn's classifiers."""
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    features, exact, left, right, shares = (
        np.concatenate([getattr(tree, name) for tree in trees])
        for name in ("feature", "threshold", "children_left", "children_right", "value")
    )
    # Rounding a threshold down keeps each single-precision value on its own side.
    thresholds = exact.astype(np.float32)
    thresholds = np.where(thresholds > exact, np.nextafter(thresholds, -np.inf), thresholds)
    children = np.column_stack([left, right]) + roots.repeat(sizes)[:, None]
    return as_trees(roots, np.maximum(features, LEAF), thresholds, children, shares[:, 0, 1])
