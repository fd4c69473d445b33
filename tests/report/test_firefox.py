"""The main path in Firefox: search, open a gene, save its matrix, go back, and see a plot."""

import numpy as np
import pytest

from motifarena import read_motifs


@pytest.fixture
def firefox(tmp_path, firefox_program):
    from marionette_driver.marionette import Marionette

    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,
    }
    browser = Marionette(
        bin=firefox_program,
        port=0,
        headless=True,
        prefs=preferences,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
    )
    try:
        browser.start_session()
        browser.timeout.implicit = 60
        yield browser
    finally:
        browser.cleanup()


def test_a_reader_saves_a_gene_s_matrix(study, firefox, tmp_path):
    from marionette_driver import Wait

    def find(path):
        return firefox.find_element("xpath", path)

    firefox.navigate((study.folder / "report.html").as_uri())
    find("//main//input").send_keys("yy1")
    find("//td//a[.='YY1']").click()
    assert "0.8100" in find("//section[.//h2='Motifs labelled YY1']").text
    find("//summary[.='Save matrix']").click()
    find("//button[.='Save as MEME']").click()
    saved = tmp_path / "YY1_MA2.meme"
    Wait(firefox, 60).until(lambda _: saved.exists() and saved.stat().st_size)
    source = next(motif for motif in study.motifs() if motif.id == "MA2")
    np.testing.assert_allclose(read_motifs(saved)[0].matrix, source.matrix, rtol=1e-14)

    firefox.go_back()
    assert find("//main[.//h1='Genes']//input").get_property("value") == "yy1"
    find("//nav//a[.='Experiments']").click()
    assert firefox.find_element("css selector", ".plot .point").rect["width"] > 0
