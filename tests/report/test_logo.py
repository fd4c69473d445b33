import numpy as np
from scipy.stats import entropy

from motifarena.report.logo import logo, logo_motif
from motifarena.report.page import Section, write_page

# For each base: its letter's position and its height in bits, as the browser lays it out.
MEASURE = """([motif, options]) => {
  const logo = document.body.appendChild(Arena.logo(motif, options));
  const { height } = logo.viewBox.baseVal;
  const boxes = [...logo.children].map((path) => path.getBBox());
  return boxes.map((box) => [Math.floor(3 * box.x / height), 2 * box.height / height]);
}"""


def test_letters_have_their_information_and_place(tmp_path, browse):
    write_page(tmp_path / "a.html", "A", [Section("a", "A", "", [logo(np.eye(4)[:3])])])
    page = browse(tmp_path / "a.html")

    for counts in np.random.default_rng(0).dirichlet([0.4] * 4, 20) * 500:
        _, heights = np.transpose(page.evaluate(MEASURE, [logo_motif([counts]), {}]))
        expected = counts / 500 * (2 - entropy(counts, base=2))
        np.testing.assert_allclose(heights, expected, atol=0.035)

    acg = logo_motif([*np.eye(4)[:3], [1, 1, 1, 1], [0, 0, 0, 0]])
    for options, places in [
        ({"offset": 2}, [[2, 2], [3, 2], [4, 2], [0, 0]]),
        ({"reverse": True}, [[0, 0], [2, 2], [3, 2], [4, 2]]),
    ]:
        np.testing.assert_allclose(page.evaluate(MEASURE, [acg, options]), places, atol=0.02)

    page.get_by_role("button", name="Other strand").click()
    assert page.locator("main .logo").get_attribute("aria-label") == "Logo of CGT"
