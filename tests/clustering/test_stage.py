from dataclasses import replace

import polars as pl
import pytest
from Bio import Phylo

from motifarena.clustering.cluster import cluster_motifs
from motifarena.clustering.stage import write_clustering
from motifarena.errors import InputError
from motifarena.io.motifs.read import read_motifs

HOSTILE = "=<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def written(tmp_path_factory, spell):
    """Two GATA motifs that differ at one base, a longer one reversed, an E-box and a flat motif."""
    motifs = [
        spell("gata_a", "AGATAAGA", collection="one", family="GATA"),
        spell("gata_b", "AGATAAGC", collection="two", family="GATA"),
        spell("gata_long", "TCTTATCTGG", collection="two", family="GATA"),
        spell(HOSTILE, "CCACGTGG", collection="two", family=HOSTILE),
        spell("flat", "NNNNNN", collection="one"),
    ]
    folder = tmp_path_factory.mktemp("clusters")
    paths = write_clustering(cluster_motifs(motifs), folder)
    assert set(paths) == set(folder.iterdir())
    return folder


def test_every_motif_is_listed_once_and_stays_text(written):
    members = pl.read_csv(written / "clusters.tsv", separator="\t")
    assert members.columns[:3] == ["collection", "motif", "cluster"]
    assert dict(members.select("motif", "cluster").rows()) == {
        "gata_a": 1,
        "gata_b": 1,
        "gata_long": 1,
        f"'{HOSTILE}": 2,
        "flat": 3,
    }


def test_every_branch_has_a_matrix_a_consensus_and_a_tree(written):
    branches = pl.read_parquet(written / "branches.parquet").filter(pl.col("size") > 1)
    assert branches.select("size", "start", "consensus").rows() == [
        (2, 2, "AGATAAGM"),
        (3, 0, "CCAGATAAGM"),
    ]
    matrices = read_motifs(written / "branches.transfac")
    assert [len(motif) for motif in matrices] == [8, 10, 8, 6]
    assert [len(motif) for motif in read_motifs(written / "nonredundant.meme")] == [8, 8, 6]
    trees = Phylo.parse(written / "clusters.nwk", "newick")
    assert [tree.count_terminals() for tree in trees] == [3, 1, 1]
    assert Phylo.read(written / "tree.nwk", "newick").count_terminals() == 5


def test_only_an_earlier_clustering_is_replaced(spell, tmp_path):
    clustering = cluster_motifs([spell("a", "GATAAG")])
    for _ in range(2):
        write_clustering(clustering, tmp_path / "again")
    (tmp_path / "families.tsv").write_text("mine")
    with pytest.raises(InputError, match=r"already holds a families\.tsv"):
        write_clustering(clustering, tmp_path)
    assert (tmp_path / "families.tsv").read_text() == "mine"


def test_a_click_folds_a_branch_into_its_logo(written, browse):
    tree = browse(written / "report.html").locator(".motif-tree").first
    assert (tree.locator(".leaf").count(), tree.locator(".folded").count()) == (3, 0)
    tree.get_by_title("Fold 2 motifs").click()
    assert (tree.locator(".leaf").count(), tree.locator(".folded").count()) == (1, 1)
    logo = tree.locator(".folded .logo")
    assert logo.is_visible()
    assert logo.get_attribute("aria-label") == "Logo of AGATAAGA"
    assert "AGATAAGM" in tree.locator(".folded").inner_text()
    # Its letters start two positions into the alignment.
    assert 200 <= logo.evaluate("svg => svg.getBBox().x") < 220
    tree.get_by_title("Open 2 motifs").click()
    assert tree.locator(".leaf").count() == 3


def test_search_and_every_view_show_names_as_text(written, browse):
    page = browse(written / "report.html")
    page.get_by_role("searchbox").fill("ONERROR")
    assert page.locator(".motif-tree").count() == 1
    assert HOSTILE in page.locator(".match").inner_text()
    page.get_by_role("searchbox").fill("cluster 3")
    assert "flat" in page.locator(".leaf").inner_text()
    for view in ("Similarity", "Cross-coverage", "Clusters and families"):
        page.get_by_role("link", name=view).click()
        page.get_by_role("heading", name=view, level=1).wait_for()
        page.wait_for_selector(".plot .heatmaplayer image")
    assert page.locator("main img").count() == 0


@pytest.mark.parametrize(
    ("word", "copies", "metric"),
    [("GATAAG", 1, "jaccard"), ("GATAAG", 3, "ncor"), ("NNNN", 1, "ncor"), ("NNNN", 2, "jaccard")],
)
def test_one_motif_identical_motifs_and_a_flat_one(spell, tmp_path, browse, word, copies, metric):
    motifs = [replace(spell("m", word), collection=str(number)) for number in range(copies)]
    write_clustering(cluster_motifs(motifs, metric=metric), tmp_path)
    summary = pl.read_csv(tmp_path / "summary.tsv", separator="\t")
    assert summary.select("size", "consensus").rows() == [(copies, word)]
    assert browse(tmp_path / "report.html").locator(".leaf .logo").count() == copies
