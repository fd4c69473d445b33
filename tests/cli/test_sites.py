import shutil

import polars as pl
import pytest

from motifarena.cli.sites import by_name
from motifarena.errors import InputError

MOTIF = """>M1 <b>ABC
A [0 9 0 0 9 0 9 0]
C [0 0 0 0 0 9 0 0]
G [9 0 0 0 0 0 0 9]
T [0 0 9 9 0 0 0 0]
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTIFARENA_CACHE", str(tmp_path / "cache"))
    (tmp_path / "m.jaspar").write_text(MOTIF)
    (tmp_path / "g.fa").write_text(">chr1 a title\nCCGATTACAGCC\nCCCTGTAATC\n")
    (tmp_path / "known.bed").write_text("chr1\t2\t10\t<b>ABC\n")
    return tmp_path


def test_scan_prints_fimos_table_and_spares_its_inputs(cli, folder):
    lines = cli("scan", "m.jaspar", "g.fa").stdout.splitlines()
    assert [line.split("\t")[3:6] for line in lines[1:3]] == [["3", "10", "+"], ["15", "22", "-"]]
    assert lines[4].startswith("# background: A 0.274552")
    refused = cli(
        "scan", "m.jaspar", "g.fa", "--regions", "known.bed", "-o", "known.bed", fails=True
    )
    assert "is one of the inputs" in refused.stderr


def test_sites_writes_its_table_and_its_plots(cli, folder, browse):
    done = cli(
        *("sites", "known.bed", "g.fa", "--motifs", "<i>mine=m.jaspar", "--pvalue", "1e-4"),
        *("--predictions", "known.bed", "-o", "a.tsv", "--report", "a.html"),
    )
    assert "known.bed (single): mean accuracy 1.000" in done.stderr
    table = pl.read_csv(folder / "a.tsv", separator="\t")
    assert table.filter(motif="M1", kind="single").select("sensitivity", "ppv").row(0) == (1, 0.5)
    page = browse(folder / "a.html")
    assert "<i>mine" in page.wait_for_selector(".plot .legend").text_content()
    assert "<b>ABC" in page.inner_text("main")


def test_tools_are_named_by_a_prefix_or_by_their_source():
    url = "https://example.org/motifs?id=1"
    assert by_name(["a=x.bed", url, f"b={url}"]) == {"a": "x.bed", url: url, "b": url}
    with pytest.raises(InputError, match="two tools are named 'a'"):
        by_name(["a=x.bed", "a=y.bed"])


def test_the_stage_scans_and_evaluates(cli, example, tmp_path):
    folder = shutil.copytree(example, tmp_path / "study", symlinks=True)
    with (folder / "config.yaml").open("a") as config:
        config.write("sites: {known: example/sites.bed, clusters: true, learn: true}\n")
    cli("run", "config.yaml", cwd=folder)
    tables = {path.stem: pl.read_parquet(path) for path in folder.glob("results/sites/*.parquet")}
    library = pl.read_parquet(folder / "results/library.parquet")
    assert set() < set(tables["hits"]["motif"]) <= set(library["motif"])
    assert set(",".join(tables["hits"]["name"].unique()).split(",")) <= set(library["gene"])
    assert len(tables["clusters"])
    best = dict(
        tables["accuracy"].filter(gene="SRF").group_by("tool").agg(pl.max("accuracy")).rows()
    )
    assert best.keys() == {"jaspar", "cross-validated"}
    assert min(best.values()) > 0.8
    page = (folder / "results/report.html").read_text()
    assert 'id="section-sites"' in page
    assert 'id="section-sites-scan"' in page
