"""What a reader of the report takes away, read back and set against the results."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

from motifarena import read_motifs


def card(page, title):
    return page.locator(".card").filter(has=page.get_by_role("heading", name=title, exact=True))


def save(within, button, folder):
    if button.startswith("Save as"):
        within.locator(".menu summary").click()
    with within.page.expect_download() as download:
        within.get_by_role("button", name=button).click()
    path = Path(folder, download.value.suggested_filename)
    download.value.save_as(path)
    return path


def assert_same(saved, sources):
    for ours, source in zip(saved, sources, strict=True):
        np.testing.assert_allclose(ours.frequencies, source.frequencies, rtol=1e-14)


@pytest.mark.parametrize("format", ["MEME", "JASPAR"])
def test_a_saved_matrix_reads_back_as_its_source(study, browse, tmp_path, format):
    sources = {motif.id: motif for motif in study.motifs()}
    page = browse(study.folder / "report.html", "#gene/YY1")
    path = save(card(page, "The motif to use"), f"Save as {format}", tmp_path)
    assert path.name == f"YY1_MA2.{format.lower()}"
    assert [(motif.id, motif.name) for motif in read_motifs(path)] == [("MA2", "YY1")]
    assert_same(read_motifs(path), [sources["MA2"]])

    path = save(card(page, "Motifs labelled YY1"), f"Save as {format}", tmp_path)
    assert_same(read_motifs(path), [sources[name] for name in ("MA2", "MA3", "MA1")])

    page.goto(page.url.replace("gene/YY1", "motif/db/MA3"))
    path = save(card(page, "MA3"), f"Save as {format}", tmp_path)
    [counted] = read_motifs(path)
    np.testing.assert_allclose(counted.frequencies, sources["MA3"].frequencies, rtol=1e-14)
    assert format == "MEME" or (counted.matrix == sources["MA3"].matrix).all()

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_text("Save matrix").click()
    page.get_by_role("button", name=f"Copy as {format}").click()
    expect(page.locator(".menu summary")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == path.read_text()


@pytest.mark.parametrize(
    ("address", "title"), [("#genes", "The motif to use"), ("#library", "One for each gene")]
)
def test_the_saved_library_is_library_meme(study, browse, tmp_path, address, title):
    page = browse(study.folder / "report.html", address)
    saved = read_motifs(save(card(page, title), "Save as MEME", tmp_path))
    library = read_motifs(study.folder / "library.meme")
    assert [(m.id, m.name, m.nsites) for m in saved] == [(m.id, m.name, m.nsites) for m in library]
    assert_same(saved, library)


def test_a_search_is_sorted_as_asked_and_saved_so(study, browse, tmp_path):
    page = browse(study.folder / "report.html", "#motifs")
    listing = card(page, "All motifs")
    saved = read_motifs(save(listing, "Save as MEME", tmp_path))
    assert len({motif.id for motif in saved}) == len(study.motifs())

    page.get_by_role("searchbox").fill("GATA")
    page.get_by_role("button", name="Bits").click()
    gata = study.table("motifs").filter(pl.col("name").str.starts_with("GATA"))
    gata = gata.sort("information_content", descending=True)
    assert page.locator("td:first-child a").all_text_contents() == gata["motif"].to_list()
    path = save(listing, "Save TSV", tmp_path)
    assert path.name == "Motifs_All_motifs_matching_GATA.tsv"
    assert pl.read_csv(path, separator="\t")["Bits"].equals(gata["information_content"])


def test_saved_files_say_what_they_show(study, browse, tmp_path):
    page = browse(study.folder / "report.html", "#gene/YY1?assay=PBM")
    path = save(card(page, "By rank alone"), "Save TSV", tmp_path)
    assert path.name == "YY1_PBM_By_rank_alone.tsv"
    first = pl.read_csv(path, separator="\t").row(0, named=True)
    assert (first["Gene"], first["Assay"], first["Pearson’s r"]) == ("YY1", "PBM", 0.99 - 0.4)

    page.goto(page.url.split("#")[0] + "#experiments")
    page.wait_for_selector(".plot .point")
    path = save(card(page, "The best motif’s value"), "Save SVG", tmp_path)
    text = " ".join(ElementTree.parse(path).getroot().itertext())
    for words in ("Experiments · The best motif’s value", "One point for each", "Pearson’s r"):
        assert words in text
