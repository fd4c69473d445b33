"""The stage, in the workflow, on the simulated example."""

import shutil

import polars as pl
import pytest

from motifarena.io.motifs.names import named_genes
from motifarena.io.motifs.read import read_motifs
from motifarena.results.folder import Results


@pytest.fixture
def run(example, tmp_path, cli):
    folder = shutil.copytree(example, tmp_path / "study", symlinks=True)

    def with_section(section, fails=False):
        with (folder / "config.yaml").open("a") as config:
            config.write(f"\ndiscovery: {section}\n")
        return folder / "results", cli("run", "config.yaml", "--cores", 1, cwd=folder, fails=fails)

    return with_section


def test_discovered_motifs_are_judged_and_kept_apart_from_the_ranks(run, example, browse):
    folder, _ = run("{agree_with: {SRF_chipseq: example/CTCF_sites.bed}}")
    results = Results(folder)
    comparison = results.table("discovery/comparison")
    starved = comparison.row(by_predicate=pl.col("experiment") == "SRF_chipseq", named=True)
    assert starved["learnt"] < 12 < starved["held_out"]
    assert starved["discovered"] is None
    assert starved["message"]

    others = comparison.filter(pl.col("experiment") != "SRF_chipseq")
    assert set(others["assay"]) == {"chipseq", "selex", "pbm"}
    # The simulation plants known motifs, so those are the truth to come near.
    assert (others["discovered_value"] > others["own_value"] - 0.06).sum() == len(others)
    used = others.join(results.table("experiments"), on="experiment")
    assert (used["learnt"] + used["held_out"] <= used["used"]).all()
    pairs = results.table("discovery/pairs").filter(experiment="MAX_pbm")
    assert set(pairs["learnt_from"]) == {None, "MAX_pbm", "MAX_selex", "MAX_chipseq"}
    assert results.table("ranks").equals(Results(example / "results").table("ranks"))

    collection = {motif.id: motif for motif in read_motifs(folder / "discovery/discovered.meme")}
    for motif, genes in others["discovered", "genes"].rows():
        assert list(named_genes(collection[motif].name, motif)) == genes
    assert not others["beats_best"].all()
    lead = others["discovered_value"] - others["best_value"]
    assert others["best_difference"].to_list() == pytest.approx(lead.to_list(), abs=3e-4)
    page = browse(folder / "report.html", "#discovery")
    assert others["discovered"][0] in page.inner_text("main")


def test_a_second_list_needs_an_experiment_of_peaks(run):
    _, done = run("{agree_with: {MAX_pbm: example/CTCF_sites.bed}}", fails=True)
    assert "no ChIP-seq experiment 'MAX_pbm'" in done.stderr
