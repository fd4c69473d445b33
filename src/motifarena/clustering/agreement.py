"""How clusters relate to collections and to families."""

from itertools import product

import numpy as np
import polars as pl

from motifarena.arrays import Integers
from motifarena.clustering.cluster import Clustering

THRESHOLDS = [step / 20 for step in range(20)]
JACCARD_THRESHOLDS = [0.01, 0.02, 0.03, 0.04, *THRESHOLDS[1:]]
AGREEMENT = ("sensitivity", "ppv", "accuracy", "adjusted_rand")


def cross_coverage(clustering: Clustering) -> pl.DataFrame:
    """For each two collections, the motifs of one that share a cluster with any of the other."""
    counts = clustering.members.group_by("collection", "cluster").len()
    totals = counts.group_by("collection").agg(motifs=pl.sum("len"), clusters=pl.len())
    shared = (
        counts.join(counts.select("cluster", covered_by="collection"), on="cluster")
        .group_by("collection", "covered_by")
        .agg(covered_motifs=pl.sum("len"), shared_clusters=pl.len())
    )
    return (
        totals.join(totals.select(covered_by="collection"), how="cross")
        .join(shared, on=["collection", "covered_by"], how="left")
        .fill_null(0)
        .select(
            "collection",
            "covered_by",
            (pl.col("covered_motifs") / pl.col("motifs")).alias("coverage"),
            "covered_motifs",
            "motifs",
            "shared_clusters",
            "clusters",
        )
        .sort("collection", "covered_by")
    )


def sweep_thresholds(clustering: Clustering) -> pl.DataFrame:
    """How well the tree agrees with the motifs' families when cut at other thresholds, best first.

    It is empty unless at least two families are known.
    """
    minima = clustering.settings.minima
    grid = {"cor": THRESHOLDS, "ncor": THRESHOLDS}
    if "jaccard" in minima:
        grid = {"jaccard": JACCARD_THRESHOLDS}
    grid = {metric: sorted({*values, minima[metric]}) for metric, values in grid.items()}
    known = np.flatnonzero([bool(motif.family) for motif in clustering.motifs])
    names, families = np.unique([clustering.motifs[i].family for i in known], return_inverse=True)
    rows = []
    for values in product(*grid.values()) if len(names) > 1 else ():
        tried = minima | dict(zip(grid, values, strict=True))
        labels = clustering.tree.labels(tried)
        scores = agreement(labels[known], families)
        rows.append((*values, int(labels.max()) + 1, *scores, tried == minima))
    schema = {f"min_{metric}": pl.Float64 for metric in grid} | {"clusters": pl.Int64}
    columns = [*schema.items(), *((name, pl.Float64) for name in AGREEMENT), ("in_use", pl.Boolean)]
    table = pl.DataFrame(rows, columns, orient="row")
    return table.sort("accuracy", "in_use", descending=True, maintain_order=True)


def agreement(clusters: Integers, families: Integers) -> tuple[float, float, float, float]:
    """The measures named in `AGREEMENT`, of two labellings of the same motifs."""
    cells, counts = np.unique(clusters * len(families) + families, return_counts=True)
    sensitivity = largest_per_group(cells % len(families), counts) / len(families)
    ppv = largest_per_group(cells // len(families), counts) / len(families)
    in_both, in_cluster, in_family = (
        float((sizes * (sizes - 1)).sum())
        for sizes in (counts, np.bincount(clusters), np.bincount(families))
    )
    by_chance = in_cluster * in_family / (len(families) * (len(families) - 1))
    room = (in_cluster + in_family) / 2 - by_chance
    adjusted_rand = (in_both - by_chance) / room if room else 1.0
    return sensitivity, ppv, (sensitivity * ppv) ** 0.5, adjusted_rand


def largest_per_group(groups: Integers, counts: Integers) -> int:
    """The sum, over groups, of each one's largest count."""
    largest = np.zeros(groups.max() + 1, np.int64)
    np.maximum.at(largest, groups, counts)
    return int(largest.sum())
