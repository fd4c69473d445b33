"""Each change redoes what it affects and no more, and ends as a fresh run would."""

import shutil
from pathlib import Path

import pytest

from motifarena import InputError, Results
from motifarena.study import tiles
from motifarena.study.clean import clean_results
from motifarena.study.last_run import lock

BOTH = {"own": "own.meme", "other": "other.meme"}
ONE_BATCH = {"prepare": 1, "score": 1, "write_tables": 1}
ONE_COLLECTION = {"read_collection": 1, "annotate_motifs": 1, "score": 3, "write_tables": 1}


def test_nothing_is_done_twice_even_in_a_copy_without_snakemakes_records(finished_lab, cli):
    shutil.rmtree(".snakemake")
    assert cli("run", "config.yaml").stderr == "note: the results are up to date\n"


def test_settings_count_without_snakemakes_records(lab):
    usual = lab.tables()["pairs"]
    for fractions, jobs in (([0.5], {"score": 1, "write_tables": 1}), (None, {"write_tables": 1})):
        shutil.rmtree(".snakemake")
        assert lab.build(selex=fractions and {"top_fractions": fractions}) == jobs
        assert lab.tables()["pairs"].equals(usual) == (fractions is None)


def test_one_experiment_is_redone_by_name(lab, cli):
    def times():
        return {
            path: path.stat().st_mtime_ns for path in Path("results/work").glob("sh*/**/*.parquet")
        }

    before = times()
    cli("run", "config.yaml", "results/genes.parquet", "--redo", "MAX_pbm")
    assert [path.parts[3] for path, _ in times().items() - before.items()] == ["pbm"]
    assert "no experiment 'MAX'" in cli("run", "config.yaml", "--redo", "MAX", fails=True).stderr


def test_each_experiment_is_prepared_once_for_all_collections(new_lab):
    jobs = new_lab.build(motifs=BOTH)
    assert (jobs["index_genome"], jobs["prepare"], jobs["score"]) == (1, 3, 6)
    pairs = new_lab.tables()["pairs"]
    assert len(pairs) == len(pairs.unique(["experiment", "collection", "motif", "metric"]))
    assert len(pairs) == 9 * (4 + 2 * 2 + 2)


@pytest.mark.parametrize(
    ("change", "jobs"),
    [
        ({"motifs": BOTH}, ONE_COLLECTION),
        ({"chipseq": {"width": 100}}, ONE_BATCH),
        ({"selex": {"max_reads": 1000}}, ONE_BATCH),
        ({"pseudocount": 0.01}, {"score": 3, "write_tables": 1}),
        ({"seed": 1}, {"prepare": 2, "score": 2, "write_tables": 1}),
        ({"families": "families.tsv"}, {"annotate_motifs": 1, "write_tables": 1}),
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
    assert lab.build() == ONE_BATCH | {"index_genome": 1}


def test_a_new_version_of_the_scoring_code(lab, monkeypatch):
    def jobs():
        study = lab.plan()
        tiles.plan_tiles(study)
        return set(study.jobs)

    before = jobs()
    monkeypatch.setattr(tiles, "SCORING_VERSION", tiles.SCORING_VERSION + 1)
    assert sorted(name.split("/")[1] for name in jobs() - before) == ["results", *["shards"] * 3]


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
    assert lab.build() == {"write_tables": 1}
    genes = lab.tables()["experiments"].filter(experiment="SRF_chipseq")["genes"]
    assert genes.to_list() == [["SRF", "ELK1"]]


def test_what_leaves_the_config_leaves_the_results_and_comes_back_unscored(lab):
    sheet = Path("experiments.tsv").read_text()
    lab.build(motifs=BOTH)
    Path("experiments.tsv").write_text(sheet[: sheet.index("GATA3_pbm")])
    assert lab.build(motifs={"own": "own.meme"}) == {"write_tables": 1}
    assert not Path("results/pairs/assay=pbm").exists()
    lab.assert_as_if_fresh()
    Path("experiments.tsv").write_text(sheet)
    assert lab.build() == {"write_tables": 1}
    lab.assert_as_if_fresh()


def test_lost_and_damaged_files_are_made_again(lab):
    first, second, _ = Path("results/work/shards").glob("*/*/*.parquet")
    first.unlink()
    assert lab.build() == {}
    second.write_text("cut short")
    assert lab.build() == {"score": 2, "write_tables": 1}
    Path("results/pairs/assay=pbm/pairs.parquet").unlink()
    assert lab.build() == {"write_tables": 1}
    shutil.copyfile("results/motifs.parquet", "results/genes.parquet")
    assert lab.build() == {"write_tables": 1}
    lab.assert_as_if_fresh()


def test_cleaning_removes_old_shards_and_nothing_else(lab, cli):
    old = {path for path in Path("results").glob("*/shards/**/*") if path.is_file()}
    shard = next(path for path in old if path.suffix == ".parquet")
    users = [Path(f"{shard}.bak"), shard.with_name("own-0.parquet"), Path("results/a.txt")]
    for path in users:
        path.write_text("mine")
    leftover = shard.with_name(f".{shard.name}.123.partial")
    leftover.touch()
    lab.build(pseudocount=0.01)
    unused = {path for path in clean_results(dry_run=True) if "work/results" not in str(path)}
    assert unused == {*old, leftover}
    assert "Removed" in cli("clean").stderr
    assert not any(path.exists() for path in old)
    assert all(path.exists() for path in users)
    Path("results/motifs.parquet").unlink()
    assert lab.build() == {"write_tables": 1}


def test_cleaning_waits_for_a_run_and_needs_a_study(lab, cli):
    with lock(Path("results")):
        assert "another run" in cli("clean", fails=True).stderr
    with pytest.raises(InputError, match="holds no study"):
        clean_results("example")


def test_a_stage_comes_and_goes_without_scoring(finished_lab):
    lab = finished_lab
    lab.configure(clustering={})
    assert lab.run().jobs.keys() == {"cluster_motifs", "write_report", "summarise", "default"}
    assert Path("results/clustering").is_dir()
    lab.configure(clustering=None)
    assert lab.run().jobs.keys() == {"write_report", "summarise", "default"}
    assert not Path("results/clustering").exists()


def test_a_forest_is_trained_again_only_if_its_own_data_change(lab):
    small = {"top_peaks": 30, "splits": 2, "trees": 5, "flank": 2}
    lab.configure(forest={"experiments": ["MAX_chipseq"], **small})
    target = "results/forest/models/MAX_chipseq.npz"
    assert lab.run(target).jobs["train_forest"] == 1
    lab.edit("experiments.tsv", "SRF.narrowPeak", "GATA3.narrowPeak")
    jobs = lab.run(target).jobs
    assert "score" in jobs
    assert "train_forest" not in jobs
    assert Results().table("forest/models")["dataset"].to_list() == ["MAX_chipseq"]
    lab.edit("example/MAX.narrowPeak", "\t200\n", "\t20\n")
    assert lab.run(target).jobs["train_forest"] == 1
