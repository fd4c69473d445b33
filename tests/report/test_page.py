from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest

from motifarena.errors import InputError
from motifarena.report.blocks import facts, table, tabs, text
from motifarena.report.logo import logo_column
from motifarena.report.page import Section, write_page
from motifarena.report.plots import bars, plot

MARKUP = ["</script><script>alert(1)</script>", "<b>bold</b>", "<a href='x'>a</a>", "&lt;", "$x$"]


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return Path(download.value.path()).read_text()


def test_users_text_stays_text_everywhere(tmp_path, browse):
    blocks = [
        facts({MARKUP[0]: MARKUP[1]}),
        tabs({MARKUP[0]: [text(MARKUP[2], title=MARKUP[1])]}),
        table(pl.DataFrame({MARKUP[1]: MARKUP})),
        plot([bars(MARKUP, np.arange(5.0))], x=MARKUP[1]),
    ]
    write_page(tmp_path / "a.html", MARKUP[0], [Section("a", MARKUP[0], MARKUP[1], blocks)])
    page = browse(tmp_path / "a.html")
    page.wait_for_selector(".xtitle")

    assert page.title().startswith(MARKUP[0])
    assert page.locator("td").all_text_contents() == MARKUP
    assert page.locator(".ytick").all_text_contents() == MARKUP
    assert page.locator("main b, main a, main script").count() == 0
    assert set(MARKUP) <= set(ElementTree.fromstring(saved(page, "Save SVG")).itertext())


def test_a_table_searches_sorts_pages_and_saves(tmp_path, browse):
    names = ["=1+1", "ASP1", "SP10", "SP1", *(f"G{number}" for number in range(56))]
    rows = pl.DataFrame({"name": names, "value": [-0.5, float("nan"), *range(58)]}, strict=False)
    write_page(tmp_path / "a.html", "A", [Section("a", "A", "", [table(rows)])])
    page = browse(tmp_path / "a.html")
    shown = page.locator("td:first-child")

    assert shown.all_text_contents() == names[:25]
    assert saved(page, "Save TSV").splitlines()[:3] == ["Name\tValue", "'=1+1\t-0.5", "ASP1\t"]
    page.get_by_role("searchbox").fill(" sp1")
    assert shown.all_text_contents() == ["SP1", "SP10", "ASP1"]
    page.get_by_role("searchbox").fill("")
    page.get_by_role("button", name="Value").click()
    page.get_by_role("button", name="Show more").click()
    assert shown.all_text_contents() == [*names[:1:-1], "=1+1", "ASP1"]


def test_a_flat_logo_and_an_unsettled_test_are_not_left_blank(tmp_path, browse):
    matrices = [[[0.26, 0.24, 0.25, 0.25]] * 6, [[0.7, 0.1, 0.1, 0.1]] * 6, [[1.0, 0, 0, 0]] * 6]
    motifs = pl.DataFrame({"motif": ["a", "b", "c"], "matrix": matrices}, strict=False)
    rows = motifs.select(logo_column(motifs), good=pl.Series([None, False, True]))
    blocks = [table(rows, cells={"good": "tick_or_unknown"})]
    write_page(tmp_path / "a.html", "A", [Section("a", "A", "", blocks)])
    shown = browse(tmp_path / "a.html").locator("td").all_inner_texts()
    assert shown == ["nearly flat", "?", "", "", "", "✓"]


def test_a_page_does_not_replace_another_kind_of_file(tmp_path):
    peaks = tmp_path / "peaks.bed"
    peaks.write_text("mine")
    with pytest.raises(InputError, match=r"must end in \.html"):
        write_page(peaks, "A", [])
    assert peaks.read_text() == "mine"
