import io

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from motifarena.assays.evaluate import evaluate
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
