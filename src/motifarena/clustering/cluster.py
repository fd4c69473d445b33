"""Clustering motifs: the tree, its partition, and each cluster's alignment and matrices."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from motifarena.arrays import Floats, Integers
from motifarena.clustering.alignment import Alignment, Branch, branch_matrices
from motifarena.clustering.distances import measure_distances
from motifarena.clustering.tree import Tree
from motifarena.errors import InputError
from motifarena.io.motifs.read import MotifSource, as_motifs
from motifarena.models.dinucleotide import as_pwms
from motifarena.models.motif import Motif
from motifarena.models.properties import trimmed
from motifarena.models.similarity.pairs import Comparison
from motifarena.parallel import Progress
from motifarena.study.stages.clustering import ClusteringSettings

MAX_MOTIFS = 30_000
"""Memory grows with the pairs: 9 bytes each, which is 4 GB here."""

HEATMAP_BINS = 300


@dataclass(frozen=True)
class Cluster:
    number: int
    root: int
    """Its top node in the tree."""
    members: Integers
    medoid: int
    branches: dict[int, Branch]
    """By node, leaves included, children before their parents."""


@dataclass(frozen=True)
class Clustering:
    """Motifs are numbered as in `motifs`, which is sorted by ID. Clusters come largest first."""

    motifs: list[Motif]
    settings: ClusteringSettings
    tree: Tree
    alignment: Alignment
    clusters: list[Cluster]
    heatmap: Floats
    """Mean distances between equal runs of `tree.order`."""

    @cached_property
    def numbers(self) -> Integers:
        """Each motif's cluster."""
        numbers = np.zeros(len(self.motifs), np.int64)
        for cluster in self.clusters:
            numbers[cluster.members] = cluster.number
        return numbers

    @cached_property
    def labels(self) -> list[str]:
        """Each motif's ID, after its collection where several share the ID."""
        uses = Counter(motif.id for motif in self.motifs)
        return [f"{m.collection}|{m.id}" if uses[m.id] > 1 else m.id for m in self.motifs]

    @cached_property
    def members(self) -> pl.DataFrame:
        """A row for each of `motifs`: its cluster, and its place in the cluster's alignment."""
        medoids = [cluster.medoid for cluster in self.clusters]
        return pl.DataFrame(
            {
                "collection": [motif.collection for motif in self.motifs],
                "motif": [motif.id for motif in self.motifs],
                "cluster": self.numbers,
                "name": [motif.name or None for motif in self.motifs],
                "family": [motif.family or None for motif in self.motifs],
                "strand": np.where(self.alignment.is_reversed, "-", "+"),
                "start": self.alignment.starts,
                "is_medoid": np.isin(np.arange(len(self.motifs)), medoids),
            },
            schema_overrides={"name": pl.String, "family": pl.String},
        )

    def branch_motif(self, cluster: Cluster, node: int) -> Motif:
        """A branch as a motif: `cluster_3` for a root, and `cluster_3_node_57` below it."""
        suffix = "" if node == cluster.root else f"_node_{node}"
        matrix = cluster.branches[node].matrix
        has_counts = self.settings.merge != "frequencies"
        nsites = float(matrix.sum(axis=1).max()) if has_counts else None
        return Motif(f"cluster_{cluster.number}{suffix}", matrix, "", nsites, has_counts)

    def nonredundant(self) -> list[Motif]:
        """Each cluster's root matrix without its uninformative ends, named after its medoid."""
        motifs = []
        for cluster in self.clusters:
            root = trimmed(self.branch_motif(cluster, cluster.root), self.settings.trim)
            medoid = self.motifs[cluster.medoid]
            motifs.append(replace(root, name=medoid.name or medoid.id))
        return motifs


def cluster_motifs(
    motifs: MotifSource,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Clustering:
    """Cluster motifs of any collections. `settings` are the fields of `ClusteringSettings`."""
    chosen = ClusteringSettings.checked(**settings)
    ordered = sorted(
        as_pwms(as_motifs(motifs)), key=lambda motif: (motif.id.encode(), motif.collection)
    )
    check_motifs(ordered)
    comparison = Comparison(ordered, None, chosen)
    lengths = comparison.queries.lengths
    distances = measure_distances(comparison, chosen.metric, threads, progress)
    tree = Tree(distances, lengths, chosen.linkage, chosen.rule)
    alignment = Alignment(tree, distances, lengths)
    clusters = []
    for number, root in enumerate(tree.roots(chosen.minima), 1):
        members = tree.members(root)
        medoid = distances.medoid(members)
        alignment.align(root, forward=medoid)
        branches = branch_matrices(root, alignment, ordered, chosen.merge)
        clusters.append(Cluster(number, root, members, medoid, branches))
    bins = tree.begins[: tree.count] * min(HEATMAP_BINS, tree.count) // tree.count
    return Clustering(ordered, chosen, tree, alignment, clusters, distances.binned(bins))


def check_motifs(motifs: Sequence[Motif]) -> None:
    if not motifs:
        raise InputError("there are no motifs to cluster")
    if len(motifs) > MAX_MOTIFS:
        raise InputError(
            f"{len(motifs):,} motifs are too many to cluster at once: the limit is "
            f"{MAX_MOTIFS:,}. Cluster them in parts, and then the parts' nonredundant.meme files"
        )
    (collection, name), uses = Counter((m.collection, m.id) for m in motifs).most_common(1)[0]
    if uses > 1:
        place = f"the collection {collection}" if collection else "motifs with no collection"
        raise InputError(f"the ID {name} comes {uses} times in {place}")
