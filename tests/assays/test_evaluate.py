import io

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score
from typer.testing import CliRunner

from motifarena.assays.evaluate import evaluate
from motifarena.cli.evaluate import app
from motifarena.errors import InputError
from motifarena.genomics.sequences import decode
from motifarena.io.fasta import read_fasta
from motifarena.io.motifs.read import read_motifs
from motifarena.models.pwm import occupancy

WORDS = {"other": "CCCCCC", "long": "A" * 70, "planted": "GATAAG"}


@pytest.fixture(autouse=True)
def simulated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    for name, site in {"bound.fa": "GATAAG", "control.fa": "CTGTCA"}.items():
        texts = [decode(row) for row in rng.integers(4, size=(60, 50), dtype=np.uint8)]
        (tmp_path / name).write_text("".join(f">s\n{t[:9]}{site}{t[9:]}\n" for t in texts))
    with (tmp_path / "motifs.tsv").open("w") as stream:
        for name, word in WORDS.items():
            rows = [" ".join("9" if base == each else "1" for each in word) for base in "ACGT"]
            print(f">{name}", *rows, sep="\n", file=stream)


def test_the_table_is_best_first_with_nulls_last():
    metrics = ["auprc", "auc_gc_matched"]
    table = evaluate("motifs.tsv", "bound.fa", "ChIP-seq", control="control.fa", metrics=metrics)
    assert table["metric"].to_list() == ["auc", *metrics] * 3
    aucs = table.filter(metric="auc")
    assert aucs["motif"].to_list() == ["planted", "other", "long"]
    motifs = read_motifs("motifs.tsv")
    scores = np.hstack([occupancy(motifs, read_fasta(name)) for name in ("bound.fa", "control.fa")])
    expected = [roc_auc_score([1] * 60 + [0] * 60, scores[index]) for index in (2, 0)]
    assert aucs["value"].to_list() == pytest.approx([*expected, None], abs=2e-4)
    assert table.filter(metric="auc_gc_matched")["value"].null_count() == 3


def test_the_seed_alone_decides_random_controls():
    motifs = read_motifs("motifs.tsv")
    first, again, other = (evaluate(motifs, "bound.fa", "selex", seed=seed) for seed in (0, 0, 1))
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize(
    ("assay", "options", "message"),
    [
        ("selex", {"width": 5}, "width is not a setting of HT-SELEX"),
        ("selex", {"metrics": ["centrality"]}, "metrics: .*'auprc'"),
        ("selex", {"select": "1"}, "is not a count table"),
        ("chipseq", {"shifts": [0]}, "its own control"),
        ("chipseq", {"min_peaks": 100}, "only 60 peaks"),
        ("chipseq", {"pseudocount": 0}, "pseudocount must be above 0"),
        ("pbm", {"control": "control.fa"}, "takes no control"),
    ],
)
def test_options_are_checked(assay, options, message):
    with pytest.raises(InputError, match=message):
        evaluate("motifs.tsv", "bound.fa", assay, **options)


def test_the_command_prints_the_table_and_draws_curves(cli, tmp_path):
    options = "--control", "control.fa", "-m", "auprc,centrality", "--report", "curves.html"
    done = cli("evaluate", "motifs.tsv", "--assay", "chipseq", "bound.fa", *options)
    table = pl.read_csv(io.StringIO(done.stdout), separator="\t")
    assert table.select("motif", "metric").rows()[:2] == [("planted", "auc"), ("planted", "auprc")]
    assert "used 60 of 60" in done.stderr
    assert "by chance" in done.stderr
    assert (tmp_path / "curves.html").stat().st_size > 0


def test_the_command_does_not_overwrite_an_input(cli, tmp_path):
    before = (tmp_path / "motifs.tsv").read_text()
    done = cli(
        "evaluate", "motifs.tsv", "-a", "chipseq", "bound.fa", "-o", "motifs.tsv", fails=True
    )
    assert "one of the inputs" in done.stderr
    assert (tmp_path / "motifs.tsv").read_text() == before


def plotted(page):
    """Each plot's traces, by its title."""
    page.wait_for_function("() => [...document.querySelectorAll('.plot')].every((p) => p.data)")
    titled = "all => all.map((p) => [p.closest('.card').querySelector('h2').textContent, p.data])"
    return dict(page.eval_on_selector_all(".plot", titled))


@pytest.fixture
def page_of(tmp_path, browse):
    def run(*arguments):
        outputs = "-o", "table.tsv", "--report", "page.html"
        done = CliRunner().invoke(app, ["motifs.tsv", *map(str, arguments), *outputs])
        assert done.exit_code == 0, done.exception
        return pl.read_csv("table.tsv", separator="\t"), browse("page.html")

    return run


def test_an_array_s_page_has_intensity_against_score_and_the_brightest_probes(page_of, tmp_path):
    rng = np.random.default_rng(1)
    probes = [decode(row) for row in rng.integers(4, size=(400, 36), dtype=np.uint8)]
    probes[:40] = [f"GATAAG{probe[6:]}" for probe in probes[:40]]
    brightness = rng.uniform(100, 900, 400) + 5000 * (np.arange(400) < 40)
    rows = (f"{value:.1f}\t{probe}\n" for value, probe in zip(brightness, probes, strict=True))
    (tmp_path / "array.txt").write_text("".join(rows))
    (tmp_path / "own.py").write_text("def gc(texts):\n    return [t.count('G') for t in texts]\n")
    model = f"{tmp_path}/own.py:gc"
    table, page = page_of("array.txt", "-a", "pbm", "-m", "auc_brightest", "--model", model)

    assert page.inner_text(".prose").startswith("Verdict: ")
    (title, (dots,)), (_, (chance, *curves)), _ = plotted(page).items()
    assert title.startswith("Intensity against score: planted")
    every_probe = np.repeat([dots["x"], dots["y"]], dots["customdata"], axis=1)
    assert np.corrcoef(every_probe)[0, 1] == pytest.approx(table["value"][0], abs=0.01)
    areas = {curve["name"].split()[0]: np.trapezoid(curve["y"], curve["x"]) for curve in curves}
    expected = table.filter(metric="auc_brightest").drop_nulls("value").select("motif", "value")
    assert areas == pytest.approx(dict(expected.rows()), abs=2e-3)
    assert (set(areas), chance["y"]) == ({"planted", "other", "gc"}, [0, 1])
    assert page.locator("tbody tr").count() == 4
    assert str(tmp_path) not in page.evaluate("Arena.unpack('section-curves')")


def test_chance_precision_is_the_share_of_positives(page_of, tmp_path):
    few = (tmp_path / "control.fa").read_text().splitlines(keepends=True)[:12]
    (tmp_path / "few.fa").write_text("".join(few))
    _, page = page_of("bound.fa", "-a", "selex", "--control", "few.fa", "--top-fraction", "0.5")
    _, (chance, *_) = plotted(page).values()
    assert chance["y"] == pytest.approx([10 / 11] * 2)
    assert "chance, 0.91" in page.inner_text("main")


def test_the_page_of_alleles(page_of, tmp_path):
    weaker = (tmp_path / "bound.fa").read_text().replace("GATAAG", "GATCAG")
    (tmp_path / "weaker.fa").write_text(weaker)
    _, page = page_of("bound.fa", "-a", "alleles", "--control", "weaker.fa")
    (dots, _), (chance, planted, _) = plotted(page).values()
    assert np.greater(dots["y"], dots["x"]).all()
    assert (chance["y"], set(planted["y"])) == ([0.5, 0.5], {1})


def test_the_page_of_read_density_lists_a_model_that_it_cannot_measure(page_of, tmp_path):
    rng = np.random.default_rng(2)
    parts = [decode(row) for row in rng.integers(4, size=(21, 2994), dtype=np.uint8)]
    (tmp_path / "g.fa").write_text(f">1\n{'GATAAG'.join(parts)}\n")
    near = np.arange(2997, 60_000, 3000).repeat(30) + rng.integers(-60, 60, 600)
    starts = np.sort([*near, *rng.integers(60_000, size=600)])
    rows = (f"1\t{at}\t{at + 20}\t.\t0\t{'+-'[at % 2]}\n" for at in starts)
    (tmp_path / "reads.bed").write_text("".join(rows))
    (tmp_path / "own.py").write_text("def gc(texts):\n    return [t.count('G') for t in texts]\n")
    _, page = page_of("reads.bed", "-a", "density", "--genome", "g.fa", "--model", "own.py:gc")
    ((planted, *_),) = plotted(page).values()
    assert planted["name"].startswith("planted")
    assert abs(planted["x"][np.argmax(planted["y"])]) < 100
    assert page.locator("tbody tr").count() == 4
