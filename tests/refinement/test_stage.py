"""The stage and the command, on the simulated example with a motif cut short and one removed."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
import yaml
from polars.testing import assert_frame_equal

from motifarena import InputError, Results, evaluate, read_motifs, refine, write_motifs
from motifarena.models.motif import Motif
from motifarena.models.properties import position_information
from motifarena.models.similarity.alike import alike
from motifarena.refinement.gene import Refinement
from motifarena.refinement.plan import RefinementPlan
from motifarena.refinement.tables import ensemble_file, write_gene, write_study
from motifarena.study.entry import open_study
from motifarena.study.home import WORKFLOW_HOME
from motifarena.study.tiles import plan_tiles


def by_gene(path):
    return {gene: motif for motif in read_motifs(path) for gene in motif.name.split(",")}


@pytest.fixture(scope="module")
def truth(example):
    return by_gene(example / "results/library.meme")


@pytest.fixture(scope="module")
def study(example, truth, tmp_path_factory):
    """CTCF's motif lacks its ends, and GATA3 has none."""
    folder = shutil.copytree(example, tmp_path_factory.mktemp("refined") / "study", symlinks=True)
    known = {gene: replace(motif, id=gene, name=gene) for gene, motif in truth.items()}
    best = np.convolve(position_information(known["CTCF"]), np.ones(7), "valid").argmax()
    known["CTCF"] = replace(known["CTCF"], matrix=known["CTCF"].matrix[best : best + 7])
    del known["GATA3"]
    write_motifs(list(known.values()), folder / "known.meme")
    config = yaml.safe_load((folder / "config.yaml").read_text())
    section = {"genes": ["ctcf", "GATA3", "MAX"], "ensemble_motifs": 2}
    config |= {"motifs": {"known": "known.meme"}, "refinement": section}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    command = [sys.executable, "-m", "motifarena", "run", "config.yaml", "--cores", "2"]
    subprocess.run(command, cwd=folder, check=True)
    return folder


def test_every_gene_of_the_library_has_its_best_matrix(study, truth):
    library, refined = (
        by_gene(study / "results" / x) for x in ("library.meme", "refinement/refined.meme")
    )
    assert refined.keys() == library.keys() | {"GATA3"}
    assert refined["CTCF"].id == "CTCF.refined"
    assert len(refined["CTCF"]) > len(library["CTCF"])
    assert alike([refined["GATA3"]], [truth["GATA3"]]).all()
    assert refined["SRF"].id == library["SRF"].id
    assert refined["SRF"].matrix == pytest.approx(library["SRF"].matrix, abs=1e-5)
    assert {m.id for m in read_motifs(study / "results/refinement/refined.dpwm")} == refined.keys()


def test_an_ensemble_scores_where_a_motif_does(study):
    peaks, genome = study / "example/MAX.narrowPeak", study / "example/genome.fa"
    ensemble = study / "results/refinement/ensembles/MAX.npz"
    assert evaluate(ensemble, peaks, "chipseq", genome=genome)["value"][0] > 0.75
    gains = Results(study / "results").table("refinement/gains").filter(gene="MAX")
    assert set(gains.filter(model="matrix")["assay"]) == {"chipseq", "selex", "pbm"}
    assert set(gains.filter(model="ensemble")["metric"]) == {"auc", "auc_gc_matched"}


def test_the_command_gives_what_the_stage_does(study, cli, tmp_path):
    done = cli("refine", "ctcf", "-o", tmp_path / "CTCF", cwd=study)
    assert "wins" in done.stderr
    expected = Results(study / "results").table("refinement/gains").filter(gene="CTCF")
    assert_frame_equal(pl.read_parquet(tmp_path / "CTCF/gains.parquet"), expected)
    assert by_gene(tmp_path / "CTCF/refined.meme").keys() == {"CTCF"}
    assert "holds files" in cli("refine", "CTCF", "-o", "results", cwd=study, fails=True).stderr


def test_a_start_may_be_given_and_a_gene_must_be_known(study, truth, monkeypatch):
    monkeypatch.chdir(study)
    assert refine("CTCF", start=[truth["CTCF"]]).best_matrix.id == truth["CTCF"].id
    with pytest.raises(InputError, match="one matrix"):
        refine("CTCF", start="known.meme")
    with pytest.raises(InputError, match="of the gene 'NOBODY'"):
        refine("NOBODY")


def test_the_genes_page_shows_the_logos_and_the_gains(study, browse):
    page = browse(study / "results/report.html", "#gene/CTCF")
    logos = page.locator("section", has_text="Before and after").locator("svg")
    assert len({logo.get_attribute("viewBox") for logo in logos.all()}) == 1 < logos.count()
    gains = Results(study / "results").table("refinement/gains")
    low, high = gains.filter(gene="CTCF", model="matrix", metric="auc")["low", "high"].row(0)
    assert f"{low:+.4f} to {high:+.4f}" in page.inner_text("main")
    assert "GATA3" in browse(study / "results/report.html", "#refinement").inner_text("main")


def test_another_genes_row_has_none_fitted_again(study, tmp_path, monkeypatch):
    """A job runs again only if its settings file is new, or written anew."""

    def stamps():
        return {x: x.stat().st_mtime_ns for x in Path("results/work/refined").glob("*.json")}

    monkeypatch.chdir(study)
    starts = Path("results/work/refinement_starts.json")
    for path, renamed in ((Path("experiments.tsv"),) * 2, (starts, tmp_path / "starts.json")):
        renamed.write_text(path.read_text().replace("SRF_chipseq", "SRF_renamed"))
    before, config = stamps(), yaml.safe_load(Path("config.yaml").read_text())
    planned = open_study(config, ["config.yaml"], WORKFLOW_HOME)
    plan = RefinementPlan(planned, plan_tiles(planned).motifs, planned.config.refinement)
    genes = plan.inputs(lambda: SimpleNamespace(output=[renamed]))["genes"]
    assert "SRF_renamed" in planned.survey.rows
    assert [Path(gene, "genes.parquet").exists() for gene in genes] == [True] * 3
    assert stamps() == before


def test_genes_that_are_not_refined_keep_a_shared_motif(simulate, tmp_path):
    start = simulate.motif("TGACGCAA")
    write_gene(simulate.refine(start, simulate.peaks(simulate.motif("TGACGCAATC"))), tmp_path / "a")
    write_gene(Refinement("SMALL", start, message="too little data"), tmp_path / "b")
    library = [Motif("shared", start.matrix, "GENE,OTHER,SMALL")]
    write_study([tmp_path / "a", tmp_path / "b"], library, tmp_path, {})
    named = [(motif.id, motif.name) for motif in read_motifs(tmp_path / "refined.meme")]
    assert named == [("GENE.refined", "GENE"), ("shared", "OTHER,SMALL")]


def test_a_study_with_no_gene_still_has_its_files(tmp_path):
    write_study([], [], tmp_path, {})
    assert pl.read_parquet(tmp_path / "genes.parquet").is_empty()
    assert "MOTIF" not in (tmp_path / "refined.meme").read_text()


def test_a_genes_name_stays_a_files_name():
    assert ensemble_file("NKX2-1") == "ensembles/NKX2-1.npz"
    assert ensemble_file("../SU(H)") == "ensembles/%2E.%2FSU%28H%29.npz"
