"""A clustering as tables."""

from typing import NamedTuple

import numpy as np
import polars as pl

from motifarena.clustering.agreement import cross_coverage, sweep_thresholds
from motifarena.clustering.cluster import Clustering
from motifarena.models.motif import Motif
from motifarena.models.properties import consensus
from motifarena.models.similarity.pairs import DISTANCES
from motifarena.results.folder import motif_table

CHOICES = ("medoid", "best", "held_out", "family_best")
PERFORMANCE_SCHEMA = pl.Schema(
    {"cluster": pl.Int64()}
    | dict.fromkeys(("experiment", "assay", "metric", "family", "family_motif"), pl.String())
    | dict.fromkeys(CHOICES, pl.Float64())
)


class Performers(NamedTuple):
    best: dict[int, int]
    """By cluster number, the best of its motifs; only where their genes have experiments."""
    performance: pl.DataFrame
    """A row for each cluster and each of its experiments, with the value of each of `CHOICES`."""

    def representatives(self, clustering: Clustering) -> list[int]:
        """Each cluster's best performer, or else its medoid."""
        return [self.best.get(cluster.number, cluster.medoid) for cluster in clustering.clusters]


def cluster_tables(
    clustering: Clustering, performers: Performers, branches: list[Motif]
) -> dict[str, pl.DataFrame]:
    """By name. `branches` are the motifs of every cluster's nodes, in order."""
    rows = pl.int_range(pl.len())
    members = clustering.members.with_columns(
        is_representative=rows.is_in(performers.representatives(clustering))
    )
    in_order = members[np.concatenate([cluster.members for cluster in clustering.clusters])]
    families = in_order.drop_nulls("family").group_by("cluster", "family").len("motifs")
    families = families.sort("cluster", "motifs", "family", descending=[False, True, False])
    return {
        "clusters": in_order,
        "summary": summary_table(clustering, in_order, families, performers),
        "branches": branch_table(clustering, branches),
        "coverage": cross_coverage(clustering),
        "families": families,
        "sweep": sweep_thresholds(clustering),
        "performance": performers.performance,
        "heatmap": heatmap_table(clustering),
    }


def summary_table(
    clustering: Clustering, members: pl.DataFrame, families: pl.DataFrame, performers: Performers
) -> pl.DataFrame:
    """A row a cluster. `collection` and `motif` are its representative."""
    summary = members.group_by("cluster", maintain_order=True).agg(
        pl.len().alias("size"),
        pl.col("collection", "motif", "name").filter("is_representative").first(),
        pl.col("collection").filter("is_medoid").first().alias("medoid_collection"),
        pl.col("motif").filter("is_medoid").first().alias("medoid_motif"),
    )
    commonest = families.group_by("cluster").agg(pl.first("family"), n_families=pl.len())
    tested = performers.performance.group_by("cluster").len("n_experiments")
    return (
        summary.with_columns(consensus=pl.Series(map(consensus, clustering.nonredundant())))
        .join(commonest, on="cluster", how="left", maintain_order="left")
        .join(tested, on="cluster", how="left", maintain_order="left")
        .with_columns(pl.col("n_families", "n_experiments").fill_null(0))
    )


def branch_table(clustering: Clustering, branches: list[Motif]) -> pl.DataFrame:
    """A row for each node of each cluster, children first. A leaf names its motif."""
    tree = clustering.tree
    placed = [(cluster, node) for cluster in clustering.clusters for node in cluster.branches]
    nodes = np.array([node for _, node in placed])
    leaves = pl.Series(nodes).scatter(np.flatnonzero(nodes >= tree.count), None)
    parents = [None if node == cluster.root else tree.parents[node] for cluster, node in placed]
    summaries = {"distance": tree.heights} | tree.summaries
    columns = {
        "cluster": [cluster.number for cluster, _ in placed],
        "node": nodes,
        "parent": pl.Series(parents, dtype=pl.Int64),
        "collection": clustering.members["collection"].gather(leaves),
        "motif": clustering.members["motif"].gather(leaves),
        "size": tree.sizes[nodes],
        "start": [cluster.branches[node].start for cluster, node in placed],
        "consensus": [consensus(branch) for branch in branches],
        **{
            name: np.where(nodes < tree.count, np.nan, summaries[name][nodes])
            for name in ("distance", "cor", "ncor", "overlap")
        },
        "matrix": motif_table(branches)["matrix"],
    }
    return pl.DataFrame(columns, nan_to_null=True)


def heatmap_table(clustering: Clustering) -> pl.DataFrame:
    """A row for each run of motifs along the tree: the first, all their clusters, the means."""
    order, bins = clustering.tree.order, len(clustering.heatmap)
    metric = clustering.settings.metric
    firsts = np.searchsorted(np.arange(len(order)) * bins // len(order), np.arange(bins))
    return pl.DataFrame(
        {
            "first": [clustering.labels[motif] for motif in order[firsts]],
            "cluster": clustering.numbers[order[firsts]],
            "size": np.diff(firsts, append=len(order)),
            "clusters": [run.tolist() for run in np.split(clustering.numbers[order], firsts[1:])],
            "metric": metric,
            "is_distance": metric in DISTANCES,
            "values": clustering.heatmap if metric in DISTANCES else 1 - clustering.heatmap,
        }
    )
