import polars as pl

QUICK = ("--genome", "example/genome.fa", "--trees", 10, "--flank", 2, "--top-peaks", 40)


def test_a_model_of_peaks_predicts_sites_that_can_be_evaluated(cli, example, tmp_path):
    model, found, evaluated = (tmp_path / name for name in ("m.npz", "found.bed", "evaluated.tsv"))
    peaks = "example/CTCF.narrowPeak"
    done = cli("forest", "train", peaks, "--factor", "CTCF", *QUICK, "-o", model, cwd=example)
    assert "40 peaks and 400 random genomic negatives, aligned by MA" in done.stderr
    cli("forest", "predict", model, "example/genome.fa", "-o", found, cwd=example)
    known = "example/CTCF_sites.bed", "example/genome.fa"
    cli("sites", *known, "--predictions", f"forest={found}", "-o", evaluated, cwd=example)
    assert pl.read_csv(evaluated, separator="\t")["accuracy"].max() > 0.6


def test_evaluate_writes_five_models_and_a_page(cli, example, tmp_path):
    table, page = tmp_path / "models.tsv", tmp_path / "forest.html"
    outputs = ("-o", table, "--report", page, "--splits", 2)
    cli("forest", "evaluate", "example/SRF.narrowPeak", *QUICK, *outputs, cwd=example)
    models = pl.read_csv(table, separator="\t")["model"].to_list()
    assert models == ["pwm", "dependencies", "structure", "both", "full"]
    assert page.stat().st_size > 1_000_000
