import numpy as np

from motifarena.assays.curves import roc_and_precision
from motifarena.report.curves import curve_plots
from motifarena.report.page import Section, write_page


def test_a_million_points_make_a_small_page_of_the_same_curves(tmp_path, browse):
    fpr = np.linspace(0, 1, 1_000_000)
    curve = {"fpr": fpr, "tpr": fpr**0.25, "precision": 1 - fpr / 2}
    plots = curve_plots({"<i>MA1": roc_and_precision(curve)})
    write_page(tmp_path / "curves.html", "Curves", [Section("curves", "CTCF", "", plots)])
    assert (tmp_path / "curves.html").stat().st_size < 3e6

    page = browse(tmp_path / "curves.html")
    page.wait_for_function("() => document.querySelectorAll('.legendtext').length == 2")
    assert page.locator(".legendtext").all_text_contents() == ["<i>MA1"] * 2
    roc, recall = page.eval_on_selector_all(".plot", "all => all.map((p) => p.data.at(-1))")
    assert abs(np.trapezoid(roc["y"], roc["x"]) - 0.8) < 1e-3
    np.testing.assert_allclose(recall["y"], 1 - np.power(recall["x"], 4) / 2, atol=1e-4)
