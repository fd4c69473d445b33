"""The verdicts on real experiments, through the whole workflow."""

import json

import polars as pl

from motifarena.results.folder import Results


def test_indirect_binding_failures_and_a_wrong_assembly_are_found(shared, cli, tmp_path):
    peaks = {gene: shared / f"chipseq/{gene}_GM12878.narrowPeak.gz" for gene in ("RAD21", "SRF")}
    ctcf = pl.read_csv(
        shared / "chipseq/CTCF_GM12878.narrowPeak.gz", separator="\t", has_header=False
    )
    shifted = ctcf.with_columns(pl.nth(1, 2) + 19_354)
    shifted.write_csv(tmp_path / "shifted.narrowPeak", separator="\t", include_header=False)
    rows = [
        *((gene, "chipseq", gene, str(path)) for gene, path in peaks.items()),
        ("YY1", "chipseq", "YY1", str(shared / "chipseq/YY1_GM12878.narrowPeak.gz")),
        ("shifted", "chipseq", "CTCF", "shifted.narrowPeak"),
        ("EGR1_TACTAT20NATC_AA", "selex", "EGR1", str(shared / "selex/EGR1_*.fastq.gz")),
    ]
    sheet = pl.DataFrame(rows, ["experiment", "assay", "gene", "path"], orient="row")
    sheet.write_csv(tmp_path / "sheet.tsv", separator="\t")
    config = {
        "motifs": {"jaspar": shared / "motifs/jaspar.meme.gz"},
        "families": shared / "motifs/families_tfclass.tsv",
        "genomes": {"GRCh37": shared / "chipseq/GRCh37_20_X.fa.gz"},
        "experiments": "sheet.tsv",
    }
    (tmp_path / "config.yaml").write_text(json.dumps(config, default=str))
    done = cli("run", "config.yaml")

    results = Results(tmp_path / "results")
    quality = results.table("experiment_quality").rows_by_key("experiment", named=True, unique=True)
    assert quality["RAD21"]["points_to"] == ["CTCF"]
    assert quality["EGR1_TACTAT20NATC_AA"]["verdict"] == "no signal"
    assert quality["shifted"]["verdict"] == "no signal"
    assert "assembly" in quality["shifted"]["note"]
    srf = results.table("recommendations").filter(gene="SRF").row(0, named=True)
    assert srf["motif_genes"] == ["SRF"]
    assert f"{srf['motif']} (jaspar, SRF); by rank alone: {srf['winner_motif']}" in (
        done.stdout + done.stderr
    )
    library = dict(results.table("library")["gene", "motif_genes"].rows())
    assert library.keys() == {"SRF", "YY1"}
    assert library["YY1"][0] in {"YY1", "YY2"}
    assert results.table("partners").filter(experiment="YY1")["points_to"][0][0].startswith("CTCF")

    options = "--assay", "chipseq", "--genome", config["genomes"]["GRCh37"], "--gene", "rad21"
    alone = cli("evaluate", config["motifs"]["jaspar"], peaks["RAD21"], *options)
    assert f"Verdict for RAD21: partner. {quality['RAD21']['note']}" in alone.stderr
