import shutil

import polars as pl

from motifarena.forest.model import load_forest

HOSTILE = "=<img/src=x/onerror=alert(1)>"
SECTION = """
forest: {experiments: [MAX_chipseq], sites: known.bed, top_peaks: 30, splits: 2, trees: 5, flank: 2}
"""


def test_the_stage_models_peaks_and_known_sites(example, tmp_path, cli, browse):
    folder = shutil.copytree(example, tmp_path / "study", symlinks=True)
    known = (folder / "example/CTCF_sites.bed").read_text().splitlines(keepends=True)
    rows = "".join(known[:20]).replace("CTCF", HOSTILE) + "".join(known[20:23])
    (folder / "known.bed").write_text(rows)
    with (folder / "config.yaml").open("a") as config:
        config.write(SECTION)
    done = cli("run", "config.yaml", cwd=folder)
    assert "no forest for CTCF sites: CTCF has only 3 distinct sites" in done.stdout

    results = folder / "results"
    models = pl.read_parquet(results / "forest/models.parquet")
    assert models["dataset"].to_list() == ["MAX_chipseq", f"{HOSTILE} sites"]
    best = pl.read_parquet(results / "best_per_gene.parquet").filter(gene="MAX", assay="all")
    assert models["origin"][0].endswith(f"aligned by {best['motif'][-1]}")
    assert [load_forest(results / "forest" / file).factor for file in models["file"]] == [
        "MAX",
        HOSTILE,
    ]
    assert (
        pl.read_parquet(results / "forest/summary.parquet").filter(model="pwm")["auc"].min() > 0.8
    )

    page = browse(results / "report.html", "#forest")
    page.wait_for_selector(".plot .main-svg")
    assert HOSTILE in page.inner_text("main")
    assert "Top features" in page.inner_text("main")
