"""Finding the answer in the report, and getting about."""

import re

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def rows(page, title):
    heading = page.get_by_role("heading", name=title, exact=True)
    return page.locator(".card").filter(has=heading).locator("tbody tr")


def cells(found):
    return found.evaluate_all(
        "rows => rows.map(r => [...r.cells].map(c => (c.querySelector('a') ?? c).textContent))"
    )


def test_a_gene_ranks_its_own_motifs_and_the_recommended_one(study, browse):
    page = browse(study.folder / "report.html", "#gene/YY1")
    own = rows(page, "Motifs labelled YY1")
    # Fifteen tied motifs lead. 0.619486 would show as 0.620 if it were rounded twice.
    assert cells(own) == [
        ["MA2", "", "16", "16", "0.8100", "0.4000"],
        ["MA3", "", "17", "17", "0.7800", "0.3800"],
        ["MA1", "", "18", "18", "0.6195", "0.2195"],
    ]
    assert len({logo.get_attribute("aria-label") for logo in own.locator(".logo").all()}) == 1
    for assay in ("All assays", "PBM"):
        page.get_by_role("button", name=assay, exact=True).click()
        expect(page.locator("[aria-pressed=true]")).to_have_text(assay)
        expect(rows(page, "By rank alone")).to_have_count(11)
        assert cells(rows(page, "By rank alone"))[-1][:3] == ["MA2", "", "16"]

    own.get_by_role("link", name="MA1").click()
    expect(rows(page, "ChIP-seq")).to_have_count(1)  # It is below chance on CTCF and SRF.
    assert cells(rows(page, "ChIP-seq"))[0][:3] == ["YY1", "same gene", "0.619"]


def test_search_finds_what_is_on_screen_and_only_that(study, browse):
    page = browse(study.folder / "report.html", "#experiments")
    listed = rows(page, "All experiments")
    for query, count in {"ChIP-seq": 12, "chipseq": 0, "pearson": 0, "yy1 pbm": 1}.items():
        page.get_by_role("searchbox").last.fill(query)
        assert listed.count() == count, query

    page = browse(study.folder / "report.html", "#gene/YY1")
    for query, found in {"yy1": ["MA2"], "true": [], "false": []}.items():
        page.get_by_role("searchbox").fill(query)
        assert [row[0] for row in cells(rows(page, "By rank alone"))] == found


def test_a_link_in_any_case_opens_its_page_and_a_wrong_one_says_so(study, browse):
    page = browse(study.folder / "report.html")
    start = page.url
    for address, title in {
        "#Gene/yy1": "YY1",
        "#gene/YY": "No such page",
        "#motif/DB/ma1": "MA1",
        "#nowhere": "No such page",
        "#experiment/yy1_A": "YY1_a",
        "#genes/YY1": "No such page",
        "#LIBRARY": "Library",
    }.items():
        page.goto(start + address)
        expect(page.locator("h1")).to_have_text(title)
        assert page.title().startswith(f"{title} · ")
    page.goto(start + "#gene/YY")
    expect(rows(page, "Genes")).to_contain_text("YY1")


def test_a_motif_is_set_beside_a_gene_s_on_the_same_strand(study, browse):
    page = browse(study.folder / "report.html", "#motif/db/MA1")
    page.get_by_label("Set it beside").fill("nothing")
    expect(page.locator("main")).to_contain_text("No other motif matches.")
    page.get_by_label("Set it beside").fill("yy1")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("MA1 and MA2")
    first, second = (logo.get_attribute("aria-label") for logo in page.locator(".logo").all())
    assert first == second
    expect(page.get_by_text("Reverse complement")).to_have_count(1)


def test_back_reload_and_links_keep_the_reader_s_place(study, browse):
    page = browse(study.folder / "report.html", "#gene/YY1")
    page.set_viewport_size({"width": 1280, "height": 400})
    page.get_by_role("button", name="ChIP-seq", exact=True).click()
    expect(page.get_by_role("button", name="AUC", exact=True)).to_be_visible()
    page.get_by_role("searchbox").fill("ctcf")
    page.get_by_role("button", name="Motif", exact=True).last.click()
    page.get_by_role("link", name="C7", exact=True).evaluate("link => link.scrollIntoView()")
    expect(page).to_have_url(re.compile(r"at=2"))

    def state(page):
        expect(page.locator("h1")).to_have_text("YY1")
        tab, box = page.locator("[aria-pressed=true]"), page.get_by_role("searchbox")
        return tab.inner_text(), box.input_value(), cells(rows(page, "By rank alone"))

    before, scrolled = state(page), page.evaluate("scrollY")
    page.get_by_role("link", name="C7", exact=True).click()
    expect(page.locator("h1")).to_have_text("C7")
    assert page.evaluate("scrollY") == 0
    for step in (page.go_back, page.reload):
        step()
        assert (state(page), page.evaluate("scrollY")) == (before, scrolled)
    mailed = browse(study.folder / "report.html", "#" + page.url.split("#")[1])
    assert state(mailed) == before
    assert mailed.evaluate("scrollY") > 0


def test_the_keyboard_a_phone_and_a_dark_theme(study, browse):
    page = browse(study.folder / "report.html")
    page.keyboard.press("Tab")
    page.keyboard.type("srf\n")
    expect(page.locator("h1")).to_have_text("SRF")
    page.get_by_role("link", name="Motifs", exact=True).click()
    expect(page.locator("h1")).to_have_text("Motifs")
    page.keyboard.type("/yy1")
    expect(page.locator("tbody tr")).to_have_count(3)

    page.set_viewport_size({"width": 390, "height": 800})
    left = page.locator("td").first.bounding_box()["x"]
    assert page.locator(".scroll").evaluate("box => (box.scrollLeft = 100, box.scrollLeft)") == 100
    assert page.locator("td").first.bounding_box()["x"] == left

    red = "+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
    assert page.evaluate(red) > 200
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(red) < 50
