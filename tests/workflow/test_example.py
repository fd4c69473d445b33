"""The example's results, and the real study's."""

from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq
import pytest

from motifarena import InputError, read_motifs
from motifarena.results.folder import Results
from motifarena.study.launch import run_study
from motifarena.study.presets import init_study


def test_the_planted_motifs_win(example):
    results = Results(example / "results")
    best = results.table("best_per_gene").filter(assay="all", subset="all")
    assert dict(best.select("gene", "relation").rows()) == dict.fromkeys(
        ["CTCF", "GATA3", "MAX", "SRF"], "same gene"
    )
    assert results.table("experiments")["passing"].all()


def test_every_table_says_what_made_it(example):
    paths = list((example / "results").rglob("*.parquet"))
    assert len(paths) > 10
    for path in paths:
        keys = set(pq.read_metadata(path).metadata)
        assert {b"motifarena.format_version", b"motifarena.version", b"motifarena.settings"} <= keys
    assert Results(example / "results").settings["chipseq"]["width"] == 250


def test_motifs_come_back_exactly(example):
    source = read_motifs("jaspar:2024/CORE/vertebrates", "jaspar")
    for ours, theirs in zip(Results(example / "results").motifs(), source, strict=True):
        assert (ours.collection, ours.id, ours.nsites) == ("jaspar", theirs.id, theirs.nsites)
        assert np.array_equal(ours.matrix, theirs.matrix)


def test_a_later_format_is_refused(tmp_path):
    metadata = {"motifarena.format_version": "1000"}
    pl.DataFrame({"a": [1]}).write_parquet(tmp_path / "ranks.parquet", metadata=metadata)
    with pytest.raises(InputError, match="later release"):
        Results(tmp_path).table("ranks")


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "experiments.tsv").write_text("mine")
    with pytest.raises(InputError, match=r"experiments\.tsv: exists already"):
        init_study(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_preset_by_url_plans_without_a_network(lab, tmp_path, monkeypatch):
    init_study("encode", "encode")
    monkeypatch.chdir("encode")
    monkeypatch.setenv("MOTIFARENA_CACHE", str(tmp_path / "cache"))
    study = lab.plan()
    assert len(study.survey.urls) == len(study.survey.rows) + 1


def test_an_unrelated_winner_of_real_peaks_is_marked(new_lab, shared):
    peaks = shared / "chipseq/SRF_GM12878.narrowPeak.gz"
    Path("experiments.tsv").write_text(f"experiment,assay,gene,path\nreal,ChIP-seq,SRF,{peaks}\n")
    new_lab.configure(
        motifs={"jaspar": str(shared / "motifs/jaspar.meme.gz")},
        motif_genes=str(shared / "motifs/motif_genes.tsv"),
        families=str(shared / "motifs/families_tfclass.tsv"),
        genomes={"GRCh37": str(shared / "chipseq/GRCh37_20_X.fa.gz")},
    )
    steps = []
    outcome = run_study("config.yaml", 2, progress=lambda *step: steps.append(step))
    best = Results().table("best_per_experiment").row(0, named=True)
    assert (best["relation"], best["family_motif_genes"]) == ("other", ["SRF"])
    assert best["motif_family"].startswith("Ets")
    assert "(jaspar, SRF); by rank alone: MA0062.2 (jaspar, GABPA)" in outcome.output
    assert best["family_motif"] in outcome.output
    assert steps[-1] == (len(steps), len(steps))
