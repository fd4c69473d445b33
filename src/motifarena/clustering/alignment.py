"""Progressive alignment within each cluster, and the matrix of each branch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motifarena.arrays import Floats, Integers
from motifarena.clustering.distances import Distances
from motifarena.clustering.tree import Tree
from motifarena.models.motif import Motif, reverse_complement


class Alignment:
    """Where each motif starts in its cluster's alignment, and whether it is reversed."""

    def __init__(self, tree: Tree, distances: Distances, lengths: Integers) -> None:
        self.lengths = lengths
        self.starts = np.zeros_like(lengths)
        self.is_reversed = np.zeros(len(lengths), bool)
        self.tree = tree
        self.closest_placements = np.zeros(len(tree.sizes), np.int64)
        pairs = distances.locate(*tree.closest_pairs[tree.count :].T)
        self.closest_placements[tree.count :] = distances.placements[pairs]

    def align(self, root: int, forward: int) -> None:
        """Align a cluster, and turn it so that the motif `forward` is as its source gave it."""
        for node in self.tree.below(root):
            if self.tree.children[node]:
                self.join(node)
        if self.is_reversed[forward]:
            self.mirror(self.tree.members(root))

    def join(self, node: int) -> None:
        """Place a node's two halves as their closest pair is placed."""
        tree = self.tree
        first, second = tree.closest_pairs[node]
        fixed, moved = (tree.members(child) for child in tree.children[node])
        if tree.begins[first] > tree.begins[second]:
            fixed, moved = moved, fixed
        offset, is_reversed = divmod(self.closest_placements[node], 2)
        if self.is_reversed[first]:
            self.mirror(fixed)
        if self.is_reversed[second] != is_reversed:
            self.mirror(moved)
        shift = self.starts[first] + offset - self.starts[second]
        self.starts[moved if shift > 0 else fixed] += abs(shift)

    def mirror(self, members: Integers) -> None:
        ends = self.starts[members] + self.lengths[members]
        self.starts[members] = ends.max() - ends
        self.is_reversed[members] ^= True


class Branch(NamedTuple):
    """A node's matrix, and where it starts in its cluster's alignment."""

    start: int
    matrix: Floats


def branch_matrices(
    root: int, alignment: Alignment, motifs: Sequence[Motif], merge: str
) -> dict[int, Branch]:
    """The matrix of every node of an aligned cluster, children before their parents."""
    tree = alignment.tree
    sums: dict[int, Branch] = {}
    for node in tree.below(root):
        if tree.children[node]:
            sums[node] = add_branches(*(sums[child] for child in tree.children[node]))
            continue
        matrix = motifs[node].frequencies if merge == "frequencies" else motifs[node].counts()
        oriented = reverse_complement(matrix) if alignment.is_reversed[node] else matrix
        sums[node] = Branch(int(alignment.starts[node]), oriented)
    return {
        node: Branch(start, merged(total, tree.sizes[node], merge))
        for node, (start, total) in sums.items()
    }


def add_branches(*branches: Branch) -> Branch:
    first = min(start for start, _ in branches)
    total = np.zeros((max(start + len(matrix) for start, matrix in branches) - first, 4))
    for start, matrix in branches:
        total[start - first :][: len(matrix)] += matrix
    return Branch(first, total)


def merged(total: Floats, members: int, merge: str) -> Floats:
    if merge == "frequencies":
        # A motif prefers no base beyond its ends, so a flank that few members reach fades.
        absent: Floats = members - total.sum(axis=1, keepdims=True).round()
        return (total + absent / 4) / members
    return total / members if merge == "mean" else total
