from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

from motifarena.clustering.agreement import cross_coverage, sweep_thresholds
from motifarena.clustering.cluster import cluster_motifs


def test_coverage_is_not_symmetric(spell):
    words = {"x": ["TGACTCA", "TGACTCAT", "GGGGCGGG"], "y": ["ATGACTCA"], "z": ["AAAAATTTTT"]}
    motifs = [spell(word, word, collection=name) for name in words for word in words[name]]
    coverage = cross_coverage(cluster_motifs(motifs))
    assert coverage["coverage"].to_list() == pytest.approx([1, 2 / 3, 0, 1, 1, 0, 0, 0, 1])
    assert coverage["shared_clusters"].to_list() == [2, 1, 0, 1, 1, 0, 0, 0, 1]


@pytest.mark.parametrize("metric", ["ncor", "jaccard"])
def test_each_row_of_the_sweep_is_what_clustering_again_gives(random_motifs, metric):
    families = ["", "a", "b", "c"] * 10
    motifs = [replace(m, family=f) for m, f in zip(random_motifs(40), families, strict=True)]
    sweep = sweep_thresholds(cluster_motifs(motifs, metric=metric))
    assert sweep["in_use"].sum() == 1
    assert sweep["accuracy"].is_sorted(descending=True)
    for row in sweep.gather_every(len(sweep) // 6).iter_rows(named=True):
        minima = {name: value for name, value in row.items() if name.startswith("min_")}
        members = cluster_motifs(motifs, metric=metric, **minima).members
        known = members.drop_nulls("family").select("family", "cluster").get_columns()
        counts = contingency_matrix(*known)
        assert row["clusters"] == members["cluster"].max()
        assert row["adjusted_rand"] == pytest.approx(adjusted_rand_score(*known))
        assert row["sensitivity"] == pytest.approx(counts.max(axis=1).sum() / 30)
        assert row["accuracy"] == pytest.approx(
            np.sqrt(row["sensitivity"] * counts.max(axis=0).sum() / 30)
        )


def test_there_is_no_sweep_without_families(random_motifs):
    assert sweep_thresholds(cluster_motifs(random_motifs(5))).is_empty()
