"""The report of small studies with made-up values, as a reader uses it in Chromium."""

import gzip
import re
import shutil
from base64 import b64decode
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

from benchmarks.folders import write_folder, write_selection
from motifarena import Motif
from motifarena.assays.chipseq import ChipseqSettings
from motifarena.clustering.cluster import cluster_motifs
from motifarena.clustering.stage import write_clustering
from motifarena.report.build import write_report
from motifarena.results.folder import Results
from motifarena.results.tables import write_table
from motifarena.study.annotations import Annotations
from motifarena.study.last_run import write_last_run
from motifarena.study.stages.report import ReportSettings

expect.set_options(timeout=30_000)

SCRIPT = "<script>"
NAMES = {"ctcf": "CTCF", "elk1": "ELK1", "srf": "SRF", SCRIPT: "=1+1", "max/1 #2%": "MAX"}
NAMES |= {f"other{number}": f"OTHER{number}" for number in range(7)}
FAMILIES = {"CTCF": "ZF", "ELK1": "Ets", "SRF": "MADS", "MAX": "<b>ZIP</b>"}
EXPERIMENTS = [
    ("CTCF_a", "chipseq", "CTCF", {"ctcf": 0.9}),
    ("CTCF_b", "chipseq", "CTCF", {"ctcf": 0.8}),
    ("CTCF_shifted", "chipseq", "CTCF", {}),
    ("MAX_a", "chipseq", "MAX", {"max/1 #2%": 0.9}),
    ("RAD21_a", "chipseq", "RAD21", {"ctcf": 0.88}),
    ("SRF_a", "chipseq", "SRF", {"elk1": 0.85, "srf": 0.7}),
    ("<img src=x>", "pbm", "=1+1", {SCRIPT: 0.7}),
    ("MAX_array", "pbm", "MAX", {"max/1 #2%": 0.6}),
]
BROKEN = ("ELK1_a", "selex", ["ELK1"], "failed", "/home/ada/reads/a.fastq: is truncated")
NOTES = "see /home/ada/notes.txt"
SETTINGS = {
    "motifs": {"db": ["/home/ada/motifs/db.meme"]},
    "pseudocount": 1e-4,
    "chipseq": ChipseqSettings(width=123).model_dump(),
}

VISIT = """async () => {
  const [views, main] = [{}, document.querySelector("main")];
  for (const link of document.querySelectorAll("nav a")) {
    link.click();
    const title = link.textContent;
    const isDrawn = () =>
      main.querySelector("h1").textContent === title && !main.querySelector(".plot:empty");
    for (const start = Date.now(); !isDrawn(); await new Promise(requestAnimationFrame)) {
      if (Date.now() - start > 30_000) throw new Error(`${title} is not drawn`);
    }
    views[title] = [main.innerText, document.documentElement.scrollWidth <= innerWidth];
  }
  return views;
}"""


def make_report(folder, experiments, families, unscored=()):
    """An experiment lists the motifs that do better than chance on it."""
    rng = np.random.default_rng(0)
    motifs = [
        Motif(key, rng.dirichlet([0.3] * 4, rng.integers(6, 15)), name, collection="db")
        for key, name in NAMES.items()
    ]
    scales = {"chipseq": ("auc", 0.5), "pbm": ("pearson", 0.0)}
    measured = (
        (name, assay, [gene] if gene else [], {metric: np.array(values)})
        for name, assay, gene, good in experiments
        for metric, chance in [scales[assay]]
        for values in [[good.get(key, chance + rng.uniform(0, 0.05)) for key in NAMES]]
    )
    results = write_folder(folder, motifs, Annotations(families=families), measured, unscored)
    controls = pl.col("experiment").replace_strict({"SRF_a": "given"}, default="shifted")
    sheet = results.table("experiments").with_columns(control_kind=controls, notes=pl.lit(NOTES))
    write_table(sheet, folder / "experiments.parquet", SETTINGS)
    write_selection(results)
    return write_report(folder)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return make_report(tmp_path_factory.mktemp("results"), EXPERIMENTS, FAMILIES, [BROKEN])


def follow(page, name, within="main"):
    page.locator(within).get_by_role("link", name=name, exact=True).first.click()
    expect(page.locator("h1")).to_have_text(name)


def visit_every_view(page):
    """Each view's text, by its title. One script does it: a click from here takes many frames."""
    views = page.evaluate(VISIT)
    for title, (text, fits) in views.items():
        assert not re.search(r"undefined|NaN|null|\[object|site_centrality|\bauc\b", text), title
        assert fits, title
    return {title: text for title, (text, _) in views.items()}


def test_a_reader_searches_for_a_gene_and_follows_links(report, browse):
    page = browse(report)
    page.get_by_role("searchbox").fill("ctcf")
    rows = page.locator("tbody tr")
    assert rows.locator("td:first-child b").all_text_contents() == ["CTCF", "RAD21"]
    grade, *means, winner = rows.first.locator("td").all_text_contents()[3:]
    # The mean of 0.9 and 0.8: the experiment with no signal does not count.
    assert (grade, means, winner) == ("C", ["0.850", "–"], "–")
    expect(rows.first.locator(".logo")).to_be_visible()

    follow(page, "CTCF")
    follow(page, "ctcf")
    follow(page, "RAD21_a")
    expect(page.locator("main")).to_contain_text("ctcf (CTCF) predicts binding (AUC 0.88")
    page.go_back()
    page.get_by_label("Set it beside").fill("max/1 #2%")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("ctcf and max/1 #2%")

    follow(page, "MAX")
    follow(page, "max/1 #2%")
    page.reload()
    expect(page.locator("h1")).to_have_text("max/1 #2%")
    follow(page, "Genes", "nav")
    follow(page, "SRF")
    expect(page.locator("main")).to_contain_text("By rank alone, elk1")


def test_odd_names_stay_text(report, browse):
    page = browse(report)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save TSV").click()
    assert "\n'=1+1\t" in Path(download.value.path()).read_text()
    for name in ("=1+1", SCRIPT, "<img src=x>"):
        follow(page, name)
        assert page.locator("main script, main img").count() == 0


def test_every_view_fits_a_narrow_window_and_a_point_opens_its_page(report, browse):
    page = browse(report, "#%not-an-address")
    expect(page.locator("h1")).to_have_text("No such page")
    page.set_viewport_size({"width": 400, "height": 800})
    views = visit_every_view(page)
    assert re.search(r"\nCTCF\s+1\s+ctcf", views["Certainty"])
    methods = views["Methods and settings"]
    assert "windows of 123 bp" in methods
    assert "For 1 experiment, the controls were given" in methods
    assert "12 motifs (db: 12) against 8 experiments" in methods

    page.locator("nav summary").first.click()
    follow(page, "Experiments", "nav")
    failed = page.locator(".scatterlayer .trace:last-child .point")
    failed.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text("CTCF_shifted")
    failed.click(force=True)
    expect(page.locator("h1")).to_have_text("CTCF_shifted")


def test_a_further_stage_adds_views_that_link_to_the_study(report, tmp_path, browse):
    results = Results(shutil.copytree(report.parent, tmp_path / "results"))
    write_clustering(cluster_motifs(results.motifs()), results.folder / "clustering")
    page = browse(write_report(results.folder), "#clustering")
    follow(page, "ctcf")


def test_each_motif_of_a_small_library_has_its_own_loss(report, tmp_path, browse):
    results = Results(shutil.copytree(report.parent, tmp_path / "results"))
    loss = pl.col("gene").replace_strict({"MAX": 0.007}, default=0.0)
    smallest = results.table("smallest_library").with_columns(loss=loss)
    write_table(smallest, results.folder / "smallest_library.parquet")
    page = browse(write_report(results.folder), "#library?library=Smallest+within+0.01")
    losses = page.locator("table").first.locator("td:last-child").all_text_contents()
    assert sorted(losses) == ["0.0000"] * (len(losses) - 1) + ["0.0070"]


def test_no_folder_of_the_user_is_named(report):
    page = report.read_text()
    packed = re.findall(r'application/gzip" id="[^"]+">([^<]+)', page)
    everything = page + "".join(gzip.decompress(b64decode(part)).decode() for part in packed)
    assert "a.fastq: is truncated" in everything
    assert "see notes.txt" in everything
    assert "db.meme" in everything
    assert "/home/ada" not in everything
    assert str(report.parent) not in everything


def test_one_experiment_and_no_families(tmp_path, browse):
    page = browse(make_report(tmp_path, EXPERIMENTS[:1], {}))
    expect(page.locator("tbody")).to_contain_text("0.900")
    views = visit_every_view(page)
    assert "This needs the families" in views["Families"]
    assert re.search(r"db\s+0\.900\s+0\.000\s+✓", views["Leaderboard"])


@pytest.mark.parametrize(
    ("experiments", "unscored", "opening"),
    [
        (EXPERIMENTS[2:3], [], "there is no signal"),
        ([("CTCF_a", "chipseq", None, {"ctcf": 0.9})], [], "The sheet names no genes."),
        ([], [BROKEN], "It has no scored experiment"),
    ],
    ids=["it has no signal", "it has no gene", "it cannot be read"],
)
def test_a_study_with_no_motif_to_choose(tmp_path, browse, experiments, unscored, opening):
    page = browse(make_report(tmp_path, experiments, {}, unscored))
    expect(page.locator("main")).to_contain_text(opening)
    follow(page, "Experiments", "nav")
    follow(page, (experiments or unscored)[0][0])


def test_a_report_written_again_keeps_the_study_s_settings(report, tmp_path):
    results = shutil.copytree(report.parent, tmp_path / "results")
    config = {"report": ReportSettings(title="Zinc fingers").model_dump()}
    write_last_run(results, {"config": config}, [])
    assert "<title>Zinc fingers" in write_report(results).read_text(encoding="utf-8")
