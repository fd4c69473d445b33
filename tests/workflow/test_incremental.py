"""Each change redoes what it affects and no more, and ends as a fresh run would."""

import shutil
from pathlib import Path

import pytest

from motifarena import InputError
from motifarena.study import core_steps
from motifarena.study.work import Work, clean_results

BOTH = {"own": "own.meme", "other": "other.meme"}
ONE_BATCH = {"prepare": 1, "score": 1, "tables": 1}
ONE_COLLECTION = {"collect": 1, "motifs": 1, "score": 3, "tables": 1}


def test_nothing_is_done_twice(lab):
    assert lab.build() == {}


def test_each_experiment_is_prepared_once_for_all_collections(new_lab):
    jobs = new_lab.build(motifs=BOTH)
    assert (jobs["genome"], jobs["prepare"], jobs["score"]) == (1, 3, 6)
    pairs = new_lab.tables()["pairs"]
    assert len(pairs) == len(pairs.unique(["experiment", "collection", "motif", "metric"]))
    assert len(pairs) == 9 * (4 + 2 * 2 + 2)


@pytest.mark.parametrize(
    ("change", "jobs"),
    [
        ({"motifs": BOTH}, ONE_COLLECTION),
        ({"chipseq": {"width": 100}}, ONE_BATCH),
        ({"pbm": {"probe_length": 36}}, ONE_BATCH),
        ({"selex": {"max_reads": 1000}}, ONE_BATCH),
        ({"selex": {"top_fractions": [0.5, 0.2]}}, {"score": 1, "tables": 1}),
        ({"pseudocount": 0.01}, {"score": 3, "tables": 1}),
        ({"seed": 1}, {"prepare": 2, "score": 2, "tables": 1}),
        ({"families": "families.tsv"}, {"motifs": 1, "tables": 1}),
        ({"chipseq": {"width": 250}}, {}),
    ],
)
def test_a_changed_config(lab, change, jobs):
    Path("families.tsv").write_text("gene\tfamily\nMAX\tbHLH\n")
    lab.configure(**change)
    assert lab.build() == jobs
    lab.assert_as_if_fresh()


def test_a_changed_motif_file(lab):
    lab.configure(motifs=BOTH)
    lab.build()
    lab.edit("other.meme", "MOTIF ", "MOTIF new_")
    assert lab.build() == ONE_COLLECTION
    assert lab.tables()["pairs"]["motif"].str.starts_with("new_").any()


def test_a_changed_genome(lab):
    lab.edit("example/genome.fa", ">chr2", "ACGT\n>chr2")
    assert lab.build() == ONE_BATCH | {"genome": 1}


def test_a_new_version_of_the_scoring_code(lab, monkeypatch):
    monkeypatch.setattr(core_steps, "SCORING_VERSION", core_steps.SCORING_VERSION + 1)
    assert lab.build() == {"score": 3, "tables": 1}


def test_an_added_or_edited_experiment_rescores_only_its_batch(new_lab):
    new_lab.configure(batch_sizes={"chipseq": 1})
    assert new_lab.build()["score"] == 6
    with open("experiments.tsv", "a") as sheet:
        sheet.write("MAX_again\tchipseq\tMAX\texample/MAX.narrowPeak\t\n")
    assert new_lab.build() == ONE_BATCH
    new_lab.edit("example/SRF.narrowPeak", "\t200\n", "\t20\n")
    assert new_lab.build() == ONE_BATCH
    new_lab.assert_as_if_fresh()


def test_a_changed_gene_scores_nothing(lab):
    lab.edit("experiments.tsv", "\tSRF\t", "\tSRF, Elk1\t")
    assert lab.build() == {"tables": 1}
    genes = lab.tables()["experiments"].filter(experiment="SRF_chipseq")["genes"]
    assert genes.to_list() == [["SRF", "ELK1"]]


def test_what_leaves_the_config_leaves_the_results_and_comes_back_unscored(lab):
    sheet = Path("experiments.tsv").read_text()
    lab.build(motifs=BOTH)
    Path("experiments.tsv").write_text(sheet[: sheet.index("GATA3_pbm")])
    assert lab.build() == {"tables": 1}
    assert not Path("results/pairs/assay=pbm").exists()
    lab.assert_as_if_fresh()
    Path("experiments.tsv").write_text(sheet)
    assert lab.build() == {"tables": 1}
    lab.assert_as_if_fresh()


def test_lost_files_are_made_again_only_when_needed(lab):
    next(Path("results/work/score").glob("*.parquet")).write_text("cut short")
    assert lab.build() == {}
    Path("results/pairs/assay=pbm/pairs.parquet").unlink()
    assert lab.build() == {"score": 1, "tables": 1}
    lab.assert_as_if_fresh()


def test_cleaning_removes_old_shards_and_nothing_else(lab, cli):
    old = set(Path("results/work/score").iterdir())
    shard = next(path for path in old if path.suffix == ".parquet")
    users = [Path(f"{shard}.bak"), shard.with_name("0" * 20 + ".parquet"), Path("results/a.txt")]
    for path in users:
        path.write_text("mine")
    leftover = shard.with_name(f".{shard.name}.123.partial")
    leftover.touch()
    lab.configure(pseudocount=0.01)
    lab.build()
    assert set(clean_results(dry_run=True)) == {*old, leftover}
    assert "Removed 7 files" in cli("clean").stderr
    assert not any(path.exists() for path in old)
    assert all(path.exists() for path in users)
    Path("results/motifs.parquet").unlink()
    assert lab.build() == {"tables": 1}


def test_cleaning_waits_for_a_run_and_needs_a_study(lab, cli):
    with Work("results").lock():
        assert "another run" in cli("clean", fails=True).stderr
    with pytest.raises(InputError, match="holds no study"):
        clean_results("example")


def test_snakemake_agrees_without_its_own_records(example_lab):
    lab = example_lab
    shutil.rmtree(".snakemake")
    assert "Nothing to be done" in lab.run().stderr
    lab.configure(selex={"top_fractions": [0.5]})
    jobs = lab.run("--until", "write_tables").jobs
    assert jobs == {"score": 1, "write_tables": 1}
    assert set(lab.tables()["pairs"].filter(assay="selex")["metric"]) == {"auc_top50"}


def test_a_stage_comes_and_goes_without_scoring(lab):
    lab.configure(clustering={})
    assert not {"prepare", "score", "write_tables"} & lab.run().jobs.keys()
    assert Path("results/clustering").is_dir()
    lab.configure(clustering=None)
    assert lab.run().jobs == {"write_report": 1, "summarise": 1, "default": 1}
    assert not Path("results/clustering").exists()
