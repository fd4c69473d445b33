"""Changes that times of modification do not show, and runs that do not reach their end."""

import os
import shutil
from pathlib import Path

import pytest

from motifarena import InputError, Results, clean_results, read_motifs, write_motifs
from motifarena.io.downloads import download_path

ONE_BATCH = {"prepare": 1, "score": 1, "write_tables": 1}


def test_a_file_replaced_during_a_run_and_put_back(new_lab):
    Path("Outer").write_text(
        f"include: {str(new_lab.snakefile)!r}\n"
        "import shutil, os\n"
        "os.rename('example/MAX.narrowPeak', 'keep')\n"
        "shutil.copy('example/SRF.narrowPeak', 'example/MAX.narrowPeak')\n"
    )
    new_lab.run("results/genes.parquet", snakefile="Outer")
    os.rename("keep", "example/MAX.narrowPeak")
    assert new_lab.build() == ONE_BATCH
    new_lab.assert_as_if_fresh()


def test_two_files_of_one_size_and_time_change_places(lab):
    one, other = Path("example/MAX_cycle3.fastq"), Path("example/GATA3_cycle3.fastq")
    assert one.stat().st_size == other.stat().st_size
    for path in (one, other):
        os.utime(path, (1e9, 1e9))
    assert lab.build() == {}
    one.rename("aside")
    other.rename(one)
    os.rename("aside", other)
    assert lab.build() == ONE_BATCH
    lab.assert_as_if_fresh()


def test_a_link_leads_to_another_old_file(lab):
    link = Path("array.tsv")
    lab.edit("experiments.tsv", "example/MAX_array.tsv", link.name)
    for target in ("example/MAX_array.tsv", "example/GATA3_array.tsv"):
        link.unlink(missing_ok=True)
        link.symlink_to(target)
        os.utime(link, (1e9, 1e9), follow_symlinks=False)
        assert lab.build() == ONE_BATCH
    lab.assert_as_if_fresh()


def without_arrays():
    rows = Path("experiments.tsv").read_text().splitlines(keepends=True)
    Path("experiments.tsv").write_text("".join(row for row in rows if "_pbm" not in row))


def test_an_assay_leaves_a_copy_that_kept_no_times(lab, monkeypatch):
    shutil.copytree(".", "../copy", copy_function=shutil.copy, dirs_exist_ok=True)
    monkeypatch.chdir("../copy")
    without_arrays()
    lab.build()
    assert set(Results().pairs().collect()["assay"]) == {"chipseq", "selex"}


def test_an_assay_and_a_stage_leave_after_the_work_is_deleted(finished_lab):
    finished_lab.configure(clustering={})
    finished_lab.run("results/clustering/tree.nwk")
    Path("results/clustering/notes.txt").write_text("mine")
    shutil.rmtree("results/work")
    without_arrays()
    finished_lab.configure(clustering=None)
    finished_lab.run()
    assert os.listdir("results/clustering") == ["notes.txt"]
    finished_lab.assert_as_if_fresh()


@pytest.mark.parametrize(
    "change",
    [
        {"motifs": {"library": "results/library.meme"}},
        {"sites": {"known": "example/sites.bed", "motifs": {"old": "results/library.meme"}}},
    ],
)
def test_a_result_is_refused_as_an_input(finished_lab, change):
    finished_lab.configure(**change)
    [error] = finished_lab.run(fails=True).errors
    assert error.startswith("results/library.meme: this run would overwrite it")


def test_a_new_stage_keeps_off_the_users_files(lab, cli):
    Path("results/clustering").mkdir()
    cli("cluster", "own.meme", "-o", "results/clustering")
    lab.configure(clustering={})
    assert "is not a study's" in lab.run(fails=True).errors[0]


def test_a_deleted_download_is_fetched_and_its_new_order_misleads_nothing(lab, server):
    url = f"{server.url}/own.meme"
    lab.build(motifs={"own": url})
    before = lab.tables()["pairs"]
    write_motifs(read_motifs("own.meme")[::-1], "own.meme")
    download_path(url).unlink()
    assert lab.build()["download"] == 1
    after, labels = lab.tables()["pairs"], ["experiment", "metric", "motif"]
    assert after["motif"][0] != before["motif"][0]
    assert after.sort(labels).equals(before.sort(labels))


def test_an_interrupted_run_is_not_mixed_with_the_last(finished_lab, cli):
    finished_lab.edit("experiments.tsv", "\tSRF\t", "\tELK1\t")
    finished_lab.run(fault="interrupt_run:.ranks.", fails=True)
    for command in (["show", "SRF"], ["report"]):
        assert "is left from an earlier run" in cli(*command, fails=True).stderr
    assert "ELK1" in cli("query", "select gene from genes").stdout
    with pytest.raises(InputError, match="earlier run"):
        Results().table("ranks")
    finished_lab.run()
    assert "ELK1" in Results().table("best_per_gene")["gene"]


def test_a_failed_step_is_not_taken_for_done(lab):
    """Snakemake puts a failed job's old outputs back, and they are then newer than its inputs."""
    lab.edit("example/SRF.narrowPeak", "\t200\n", "\t20\n")
    lab.run("results/genes.parquet", fault="kill_job:.tables.", fails=True)
    shutil.rmtree(".snakemake")
    assert lab.build() == {"write_tables": 1}
    lab.assert_as_if_fresh()


def test_planning_another_config_disturbs_nothing(lab):
    shards = set(Path("results/work/shards").glob("*/*/*.parquet"))
    graph = lab.run("--dag", "--config", "pseudocount=0.01").stdout
    assert "assay: pbm" in graph
    assert "collection: own-" in graph
    assert shards.isdisjoint(clean_results())
    assert lab.build() == {}
