"""The tree of motifs, and its partition by thresholds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from io import BytesIO
from tempfile import TemporaryFile

import numpy as np

from motifarena.arrays import Floats, Integers, Mask
from motifarena.clustering.distances import Distances
from motifarena.kernels._tree import nearest_neighbour_chain, summarise_nodes

SUMMARISED = ("cor", "ncor", "overlap")
ROUNDING = 1e-9
MOST_BYTES_COPIED = 200_000_000


class Tree:
    """Nodes 0 to count − 1 are the motifs, and each later node joins two earlier ones.

    `order` lists the motifs as the tree is drawn; a node covers `order[begins[node]:ends[node]]`.
    `summaries` holds, by metric, what each node is measured on.
    """

    def __init__(self, distances: Distances, lengths: Integers, linkage: str, rule: str) -> None:
        self.count = count = len(lengths)
        merges = agglomerate(distances.chosen, count, linkage)
        self.children: list[list[int]] = [[]] * count + merges[:, :2].astype(int).tolist()
        self.heights = np.concatenate([np.full(count, merges[:, 2].min(initial=0)), merges[:, 2]])
        self.sizes = np.concatenate([np.ones(count), merges[:, 3]]).astype(np.int64)
        self.parents, self.begins = np.zeros_like(self.sizes), np.zeros_like(self.sizes)
        for node, left, right in reversed(list(self.joins())):
            self.parents[left] = self.parents[right] = node
            self.begins[left] = self.begins[node]
            self.begins[right] = self.begins[node] + self.sizes[left]
        self.ends = self.begins + self.sizes
        self.order = np.argsort(self.begins[:count])
        between, self.closest_pairs = summarise_nodes(
            self.parents, self.begins, self.ends, lengths, distances.ncor, distances.placements
        )
        summarise = self.summarise_between if rule == "between" else self.summarise_within
        self.summaries = dict(zip(SUMMARISED, summarise(between, linkage).T, strict=True))
        self.summaries["jaccard"] = 1 - self.heights

    def joins(self) -> Iterator[tuple[int, int, int]]:
        """Each inner node and its children, from the bottom up."""
        for node in range(self.count, len(self.children)):
            left, right = self.children[node]
            yield node, left, right

    def members(self, node: int) -> Integers:
        return self.order[self.begins[node] : self.ends[node]]

    def accumulate(self, values: Floats, combine: np.ufunc) -> Floats:
        """Combine each node's value with those of all the nodes below it."""
        totals = values.copy()
        for node, left, right in self.joins():
            totals[node] = combine(totals[node], combine(totals[left], totals[right]))
        return totals

    def summarise_between(self, between: Floats, linkage: str) -> Floats:
        sums, _, _, farthest, closest = between
        pairs: Floats = np.ones(len(sums))
        pairs[self.count :] = [self.sizes[a] * self.sizes[b] for _, a, b in self.joins()]
        summaries: dict[str, Floats] = {"complete": farthest, "single": closest}
        return summaries.get(linkage, sums / pairs[:, None])

    def summarise_within(self, between: Floats, linkage: str) -> Floats:
        sums, minima, maxima, _, _ = between
        if linkage == "complete":
            return self.accumulate(minima, np.minimum)
        if linkage == "single":
            return self.accumulate(maxima, np.maximum)
        pairs: Floats = (self.sizes * (self.sizes - 1) / 2).clip(min=1)
        return self.accumulate(sums, np.add) / pairs[:, None]

    @cached_property
    def floors(self) -> dict[str, Floats]:
        """By metric, the least summary at or below each node. A leaf's is infinite."""
        values = np.column_stack(list(self.summaries.values()))
        values[: self.count] = np.inf
        return dict(zip(self.summaries, self.accumulate(values, np.minimum).T, strict=True))

    @cached_property
    def seams(self) -> Integers:
        """The node at which each two neighbours of `order` meet."""
        right_begins = [self.begins[right] for _, _, right in self.joins()]
        return self.count + np.argsort(right_begins)

    def passing(self, minima: Mapping[str, float]) -> Mask:
        """Which nodes reach every minimum, along with all the nodes below them."""
        passes = np.ones(len(self.sizes), bool)
        for metric, minimum in minima.items():
            # RSAT's thresholds are to be reached, and Jaccard's is to be exceeded.
            margin = ROUNDING if metric == "jaccard" else -ROUNDING
            passes &= self.floors[metric] >= minimum + margin
        return passes

    def labels(self, minima: Mapping[str, float]) -> Integers:
        """Each motif's cluster, numbered from 0 as the tree is drawn."""
        runs = np.concatenate([[0], np.cumsum(~self.passing(minima)[self.seams])])
        return runs[self.begins[: self.count]]

    def roots(self, minima: Mapping[str, float]) -> list[int]:
        """The top node of each cluster: the largest first, then by their first motifs."""
        passes = self.passing(minima)
        parent_passes = np.append(passes[self.parents[:-1]], False)
        roots: list[int] = np.flatnonzero(passes & ~parent_passes).tolist()
        return sorted(roots, key=lambda root: (-self.sizes[root], self.members(root).min()))

    def below(self, root: int) -> list[int]:
        """A node and all the nodes under it, children before their parents."""
        nodes = [root]
        for node in nodes:
            nodes += self.children[node]
        return nodes[::-1]

    def newick(self, root: int, names: Sequence[str]) -> str:
        texts: dict[int, str] = {}
        for node in self.below(root):
            parts = [
                f"{texts.pop(child)}:{self.heights[node] - self.heights[child]:.6g}"
                for child in self.children[node]
            ]
            texts[node] = f"({','.join(parts)})" if parts else newick_label(names[node])
        return f"{texts[root]};\n"


def agglomerate(distances: Floats, count: int, linkage: str) -> Floats:
    """The (merges, 4) table that SciPy would give: two children, their distance and their size."""
    # The search overwrites the distances, and a copy of very many waits better on disk.
    with TemporaryFile() if distances.nbytes > MOST_BYTES_COPIED else BytesIO() as copy:
        copy.write(distances.data)
        found = nearest_neighbour_chain(distances, count, linkage)
        copy.seek(0)
        copy.readinto(distances.data)
    parents, sizes, merges = list(range(2 * count - 1)), [1] * count, []

    def root(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    for one, other, distance in found[found[:, 2].argsort(kind="stable")].tolist():
        left, right = sorted([root(int(one)), root(int(other))])
        parents[left] = parents[right] = len(sizes)
        sizes.append(sizes[left] + sizes[right])
        merges.append((left, right, distance, sizes[-1]))
    return np.array(merges, float).reshape(-1, 4)


def newick_label(name: str) -> str:
    """Outside quotes, Newick reads an underscore as a space."""
    return (
        name if re.fullmatch(r"[A-Za-z\d.|~+-]+", name) else "'{}'".format(name.replace("'", "''"))
    )
