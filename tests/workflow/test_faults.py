"""After any fault, the same command finishes with the results of an undisturbed run."""

import gzip
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

from motifarena import InputError
from motifarena.study.last_run import lock


@pytest.mark.parametrize(
    "fault",
    [
        "kill_job:/shards/",
        "kill_run:/shards/",
        "fill_disk:/shards/",
        "fill_disk:assay=pbm",
        "kill_run:.tables.",
    ],
)
def test_the_same_command_finishes(lab, fault):
    before = lab.tables()
    lab.configure(pbm={"probe_length": 36})
    stopped = lab.run("results/genes.parquet", fault=fault, fails=True)
    assert Path("struck").exists()
    if fault.startswith("fill_disk"):
        assert "File too large" in stopped.errors[0]
        assert "Traceback" not in stopped.stderr
    for name, table in lab.tables().items():
        assert_frame_equal(table, before[name])
    assert "prepare" not in lab.build()
    lab.assert_as_if_fresh()


def test_a_corrupt_experiment_costs_no_other(lab, cli):
    before, peaks = lab.tables()["pairs"], Path("example/MAX.narrowPeak")
    whole = peaks.read_bytes()
    peaks.write_bytes(gzip.compress(whole)[:-100])
    for _ in range(2):
        done = cli("run", "config.yaml", fails=True)
        [error] = [line for line in done.stderr.splitlines() if "jobs done" not in line]
        assert error.startswith("error: experiment MAX_chipseq failed: example/MAX.narrowPeak")
        assert "7 of 8 experiments" in done.stdout
    tables = lab.tables()
    assert tables["experiments"].filter(status="failed")["experiment"].to_list() == ["MAX_chipseq"]
    assert_frame_equal(tables["pairs"], before.remove(experiment="MAX_chipseq"))
    assert Path("results/best_per_gene.tsv").exists()
    peaks.write_bytes(whole)
    assert lab.build() == {"prepare": 1, "score": 1, "write_tables": 1}
    assert_frame_equal(lab.tables()["pairs"], before)


def test_a_batch_with_nothing_to_score(lab):
    lab.build_here(chipseq={"min_peaks": 5000})
    tables = lab.tables()
    assert set(tables["experiments"].filter(assay="chipseq")["status"]) == {"skipped"}
    assert set(tables["pairs"]["assay"]) == {"selex", "pbm"}


def test_a_fault_of_the_disk_is_not_stored_as_the_experiments(lab, monkeypatch):
    lab.configure(pbm={"probe_length": 36})

    def unreadable(*_, **__):
        raise OSError(5, "Input/output error")

    with monkeypatch.context() as patch:
        patch.setattr("motifarena.io.files.xopen", unreadable)
        with pytest.raises(InputError, match="Input/output error"):
            lab.build_here()
    lab.build()
    assert set(lab.tables()["experiments"]["status"]) == {"ok"}


def test_two_runs_cannot_share_results(lab):
    with lock(Path("results")):
        assert lab.run(fails=True).errors == ["results: another run is writing these results"]
