import polars as pl
import pytest

WORDS = {"ap1": "ATGACTCAT", "=jun": "GTGAGTCAT", "sp1": "GGGGCGGGG"}


@pytest.fixture(autouse=True)
def motif_file(tmp_path):
    records = [
        f">{name}\n"
        + "".join(
            f"{base} [ {' '.join(str(1 + 30 * (base == x)) for x in word)} ]\n" for base in "ACGT"
        )
        for name, word in WORDS.items()
    ]
    (tmp_path / "mine.jaspar").write_text("".join(records))


def test_compare_writes_a_column_per_metric(cli, tmp_path):
    cli("compare", "mine.jaspar", "-m", "Ncor", "--metric", "jaccard", "-o", "pairs.tsv")
    pairs = pl.read_csv(tmp_path / "pairs.tsv", separator="\t")
    assert pairs.columns[:4] == ["id1", "id2", "ncor", "jaccard"]
    assert pairs.row(0)[:3] == ("ap1", "'=jun", pytest.approx(23 / 27))


def test_compare_prints_the_top_matches(cli):
    lines = cli("compare", "mine.jaspar", "mine.jaspar", "--top", "1").stdout.splitlines()
    assert [line.split("\t")[1] for line in lines] == ["id2", "ap1", "'=jun", "sp1"]


def test_cluster_takes_collections_and_families(cli, tmp_path):
    (tmp_path / "genes.csv").write_text("motif,gene\nap1,FOS\nsp1,SP1\n")
    (tmp_path / "families.csv").write_text("gene,family\nFOS,bZIP\nSP1,C2H2\n")
    tables = ("--families", "families.csv", "--motif-genes", "genes.csv")
    done = cli("cluster", "mine.jaspar", "copy=mine.jaspar", *tables, "-o", "out")
    assert "Clusters: 2, the largest of 4" in done.stderr
    members = pl.read_csv(tmp_path / "out" / "clusters.tsv", separator="\t")
    assert members.filter(motif="sp1").select("collection", "cluster", "family").rows() == [
        ("copy", 2, "C2H2"),
        ("mine", 2, "C2H2"),
    ]


def test_an_input_is_never_overwritten(cli, tmp_path):
    source = (tmp_path / "mine.jaspar").rename(tmp_path / "nonredundant.meme")
    before = source.read_text()
    assert "is one of the inputs" in cli("cluster", source.name, "-o", ".", fails=True).stderr
    assert source.read_text() == before
