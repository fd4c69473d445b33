from io import StringIO

import numpy as np
import pytest
from Bio import Phylo
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from motifarena.clustering import cluster, tree
from motifarena.clustering.cluster import cluster_motifs
from motifarena.clustering.compare import compare_motifs
from motifarena.clustering.tree import newick_label


def test_newick_keeps_distances_and_awkward_names(random_motifs):
    motifs = random_motifs(6)
    names = ["FOS::JUN", "a(b),c;", "5' end", "[x]", "MA0001.1_A", "é"]
    tree = cluster_motifs(motifs).tree
    parsed = Phylo.read(StringIO(tree.newick(10, names)), "newick")
    expected = hierarchy.cophenet(hierarchy.average(1 - compare_motifs(motifs)["ncor"].to_numpy()))
    paths = [
        parsed.distance(
            *(next(leaf for leaf in parsed.get_terminals() if leaf.name == name) for name in (a, b))
        )
        for row, a in enumerate(names)
        for b in names[row + 1 :]
    ]
    assert paths == pytest.approx(2 * expected, abs=1e-5)


def test_a_tree_deeper_than_pythons_stack(spell):
    clustering = cluster_motifs([spell(f"m{n}", "GATAAG") for n in range(1100)], linkage="single")
    [only] = clustering.clusters
    assert clustering.tree.newick(only.root, clustering.labels).count(",") == 1099


def test_the_heatmap_holds_mean_distances_along_the_tree(random_motifs, monkeypatch):
    monkeypatch.setattr(cluster, "HEATMAP_BINS", 4)
    motifs = random_motifs(12)
    clustering = cluster_motifs(motifs)
    square = squareform(1 - compare_motifs(motifs)["ncor"].to_numpy())
    np.fill_diagonal(square, np.nan)
    blocks = square[np.ix_(clustering.tree.order, clustering.tree.order)].reshape(4, 3, 4, 3)
    assert clustering.heatmap == pytest.approx(np.nanmean(blocks, axis=(1, 3)))


def test_newick_quotes_underscores_which_it_would_read_as_spaces():
    assert list(map(newick_label, ["MA0058.4", "MAX_HUMAN"])) == ["MA0058.4", "'MAX_HUMAN'"]


@pytest.mark.parametrize("linkage", ["average", "weighted", "complete", "single"])
@pytest.mark.parametrize("on_disk", [False, True])
def test_the_tree_is_scipys_even_with_ties(linkage, on_disk, monkeypatch):
    monkeypatch.setattr(tree, "MOST_BYTES_COPIED", 0 if on_disk else 10**9)
    distances = np.random.default_rng(0).integers(50, size=80 * 79 // 2) / 50
    given, expected = distances.copy(), hierarchy.linkage(distances, linkage)
    merges = tree.agglomerate(given, 80, linkage)
    assert np.array_equal(given, distances)
    assert np.array_equal(hierarchy.cophenet(merges), hierarchy.cophenet(expected))
    assert linkage == "single" or np.array_equal(merges, expected)
