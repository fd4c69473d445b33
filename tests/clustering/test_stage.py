from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from Bio import Phylo

from motifarena.clustering.cluster import cluster_motifs
from motifarena.clustering.stage import write_clustering
from motifarena.errors import InputError
from motifarena.io.motifs.read import read_motifs
from motifarena.models.motif import Motif
from motifarena.report.cluster_performers import by_cluster
from motifarena.report.clustering import similarity_blocks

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


def test_a_whole_branch_takes_a_click(written, browse):
    tree = browse(written / "report.html").locator(".motif-tree").first
    tree.locator(".twig.up").first.click()
    assert tree.locator(".leaf").count() == 0
    tree.locator(".folded .logo").click()
    assert tree.locator(".leaf").count() == 3


def saved_from(page, menu, format="MEME"):
    menu.click()
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Save as {format}").click()
    return read_motifs(download.value.path())


@pytest.mark.parametrize(("merge", "format"), [("frequencies", "MEME"), ("sum", "JASPAR")])
def test_clusters_and_branches_have_addresses_and_save_their_matrices(
    tmp_path, browse, merge, format
):
    rng = np.random.default_rng(0)
    counts = [
        30 * np.eye(4)[[2, 0, 3, 0, 0, 2, 1]] + rng.multinomial(9, [0.25] * 4, 7) for _ in "abc"
    ]
    counts[2] = counts[2][::-1, ::-1]
    motifs = [Motif(id, each, "", 39, True) for id, each in zip("abc", counts, strict=True)]
    write_clustering(cluster_motifs(motifs, merge=merge), tmp_path)
    branch, root = (
        pl.read_parquet(tmp_path / "branches.parquet").filter(pl.col("size") > 1).to_dicts()
    )
    page = browse(tmp_path / "report.html")

    def check(id, matrix, view):
        page.get_by_role("heading", name=view, level=1, exact=True).wait_for()
        (saved,) = saved_from(page, page.get_by_text("Save matrix"), format)
        assert saved.id == id
        np.testing.assert_allclose(saved.matrix, matrix, rtol=1e-12)

    check("cluster_1", root["matrix"], "Clusters")
    page.get_by_role("link", name="Cluster 1").click()
    assert page.url.endswith("#cluster/1")
    check("cluster_1", root["matrix"], "Cluster 1")
    page.get_by_title("Fold 2 motifs").click()
    page.get_by_role("link", name="Its matrix").click()
    page.reload()
    check(
        f"cluster_1_node_{branch['node']}", branch["matrix"], f"Cluster 1, branch {branch['node']}"
    )
    page.go_back()
    page.get_by_role("link", name="c", exact=True).click()
    check("c", motifs[2].frequencies if format == "MEME" else counts[2], "c")
    assert browse(tmp_path / "report.html", "#cluster/2").inner_text("h1") == "No such page"


def test_the_search_puts_exact_names_first_and_unfolds_every_match(spell, tmp_path, browse):
    named = [
        *((f"MA1{n}.1", "ARNT", "CCACGTGG", "") for n in range(50)),
        *((f"MA2{n}.1", "MYCN", "TTGACTCATT", "") for n in range(3)),
        ("MA3.1", "Ar", "AGAACAGAG", ""),
        ("MA4.1", "MAX::MYC", "TTTCGCGCTT", ""),
        ("1", "", "GGGGCGGGG", ""),
        ("MA5.1", "ESR1", "AATTAATAAT", "Nuclear receptors"),
    ]
    motifs = [
        replace(spell(id, word, collection="jaspar", family=family), name=name)
        for id, name, word, family in named
    ]
    write_clustering(cluster_motifs(motifs), tmp_path)
    page = browse(tmp_path / "report.html")

    def found(query):
        page.get_by_role("searchbox").fill(query)
        first = "all => all.map((tree) => tree.querySelector('.match a')?.textContent ?? null)"
        return [id and id[:3] for id in page.eval_on_selector_all(".motif-tree", first)]

    assert found("AR") == ["MA3", "MA1"]
    assert page.locator(".match").count() == 51
    assert found("MYC") == ["MA4", "MA2"]
    assert found("1") == ["1", None]
    assert page.locator("h2").last.inner_text() == "Cluster 1"
    assert found("jaspar") == found("CACGTG") == []
    assert found("nuclear rec") == ["MA5"]
    page.reload()
    page.wait_for_selector(".match")
    assert page.locator(".motif-tree").count() == 1


def test_the_heatmap_names_the_clusters_of_a_run_by_their_share(spell, tmp_path, monkeypatch):
    monkeypatch.setattr("motifarena.clustering.cluster.HEATMAP_BINS", 2)
    motifs = [spell("a", "CCACGTGG"), *(spell(f"g{n}", "AGATAAGA") for n in range(7))]
    write_clustering(cluster_motifs(motifs), tmp_path)
    (plot,) = similarity_blocks(pl.read_parquet(tmp_path / "heatmap.parquet"))
    mixed, pure = sorted(plot["traces"][0]["y"])
    assert mixed.startswith("3 in cluster 1, 1 in cluster 2")
    assert pure.startswith("cluster 1: g")


def test_the_choices_of_a_cluster_are_averaged_over_the_same_experiments(written):
    values = {
        "medoid": [0.6, None],
        "best": [0.7, 0.1],
        "held_out": [0.6, 0.1],
        "family_best": None,
    }
    rows = pl.DataFrame(
        {"cluster": 1, "assay": "pbm", "metric": "pearson", "family_motif": "m"} | values
    )
    shown = by_cluster(pl.read_parquet(written / "summary.parquet"), rows)["columns"]
    assert shown.select("experiments", "medoid", "best").rows() == [(1, 0.6, 0.7)]


def test_each_of_many_collections_is_named_in_the_coverage_grid(spell, tmp_path, browse):
    motifs = [spell("m", "AGATAAGA", collection=f"collection_{n}") for n in range(40)]
    write_clustering(cluster_motifs(motifs), tmp_path)
    grid = browse(tmp_path / "report.html", "#clustering-collections").locator(".plot").first
    grid.locator(".heatmaplayer image").wait_for()
    assert grid.locator("g.xtick").count() == grid.locator("g.ytick").count() == 40
    assert grid.evaluate("plot => plot.parentNode.scrollWidth <= plot.parentNode.clientWidth")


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
