"""Results and forests of a release open, whole, in every later one."""

import polars as pl
import pyarrow.parquet as pq
import pytest
from polars.testing import assert_frame_equal

from motifarena import Results, predict_sites
from motifarena.forest.model import load_forest
from motifarena.report.build import write_report
from motifarena.selection.lookup import look_up
from motifarena.selection.query import query


def stored(path):
    return pl.from_arrow(pq.ParquetFile(path).read())


def test_every_table_keeps_its_rows_and_columns(released):
    paths = [*released.glob("*.parquet"), *released.glob("*/*.parquet")]
    assert len(paths) == 40
    for path in paths:
        name, expected = path.relative_to(released).with_suffix(""), stored(path)
        for table in Results().table(str(name)), query(f"SELECT * FROM {'_'.join(name.parts)}"):
            assert_frame_equal(table.select(expected.columns), expected, check_exact=True)


def test_values_motifs_and_settings(released):
    results = Results(released)
    pairs = results.pairs().collect()
    assert len(pairs) == 4 * 2 * (1 + 2 + 1)
    own = pairs.filter(pl.col("experiment").str.starts_with("ALPHA"), motif="M1")
    values = dict(own.select("metric", "value").rows())
    assert (values["auc"], values["pearson"]) == (0.9095138888888888, 0.748201116780093)
    first, *others = results.motifs()
    assert [motif.id for motif in others] == ["M2", "M3", "M4"]
    assert "".join("ACGT"[base] for base in first.matrix.argmax(axis=1)) == "TGCCATAGGT"
    assert first.frequencies.max(axis=1) == pytest.approx(0.85)
    assert results.settings["chipseq"]["width"] == 250


def test_show_and_query(released, cli):
    shown = cli("show", "alpha").stdout
    assert "Best motif: M1" in shown
    assert "0.9095" in shown
    assert "BETA" in "".join(look_up("M2", released)[0].lines)
    assert look_up("BETA_pbm", released)[0].tables["Top motifs"]["motif"][0] == "M2"
    sql = "SELECT gene, motif FROM library ORDER BY gene"
    assert cli("query", sql).stdout == "gene\tmotif\nALPHA\tM1\nBETA\tM2\n"


def test_the_report_has_every_stage(released, browse):
    page = browse(write_report(released))
    assert "M2" in page.inner_text("main")
    for link in page.locator("nav a").all():
        link.dispatch_event("click")
        page.wait_for_selector("main[aria-busy=false]")
    menu = page.text_content("nav").lower()
    assert [
        word for word in ("cluster", "site", "discover", "beyond the pwm") if word not in menu
    ] == []


def test_the_forest_predicts_what_it_did(released):
    model = load_forest(released / "forest/models/ALPHA_chipseq.npz")
    expected = pl.read_csv("predicted.tsv", separator="\t")
    assert len(expected) > 5
    found = predict_sites(model, "peaks.fa", min_score=0).select(expected.columns)
    assert_frame_equal(found, expected, check_dtypes=False)
