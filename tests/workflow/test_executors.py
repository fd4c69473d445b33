"""The workflow on clusters, as a module, and by the catalogue's conventions."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
import yaml

from motifarena.study.home import WORKFLOW_HOME

OUTER = """
from motifarena import SNAKEFILE

configfile: "outer.yaml"

rule all:
    input: "winners.tsv"

module arena:
    snakefile: SNAKEFILE
    config: config["motifarena"]

use rule * from arena as arena_*

rule winners:
    input: "results/best_per_experiment.tsv"
    output: "winners.tsv"
    shell: "cp {input} {output}"

rule call_peaks:
    input: "called.txt"
    output: "made/peaks.narrowPeak"
    shell: "cp {input} {output}"

rule find_motifs:
    output: "made/motifs.meme"
    shell: "cp own.meme {output}"
"""
QUICK_POLLS = ("--seconds-between-status-checks", "1", "--latency-wait", "5")


@pytest.mark.skipif(not shutil.which("sbatch"), reason="needs Slurm")
def test_slurm_gives_the_local_tables_though_a_job_is_cancelled(new_lab, shared):
    if subprocess.run(["scontrol", "ping"], capture_output=True).returncode:
        pytest.skip("Slurm is installed, but its controller does not answer")
    sheet = (shared / "experiments.tsv").read_text().replace("../shared/data", str(shared))
    Path("experiments.tsv").write_text(sheet)
    new_lab.configure(
        motifs={"check": str(shared / "motifs/check.meme")},
        genomes={"GRCh37": str(shared / "chipseq/GRCh37_20_X.fa.gz")},
    )
    options = "--profile", WORKFLOW_HOME / "profiles/slurm", "--until", "write_tables"
    polls = *QUICK_POLLS, "--slurm-init-seconds-before-status-checks", "2"
    done = new_lab.run(*options, *polls, fault="cancel_job:/shards/")
    assert Path("struck").exists()
    assert done.stderr.count("submitted with SLURM jobid") > 2 * done.jobs["score"] + 2
    new_lab.assert_as_if_fresh()
    expected = pl.read_csv(shared / "expected/pairs.tsv.gz", separator="\t")
    ours = expected.join(new_lab.tables()["pairs"], ["experiment", "motif", "metric"])
    assert len(ours) == len(expected)
    assert (ours["value"] - ours["value_right"]).abs().max() < 2e-4


def test_any_scheduler_retries_with_more_memory(lab):
    Path("submit").write_text('echo "$1" >> asked; sh "$2" > /dev/null 2>&1 &\necho $!\n')
    lab.configure(selex={"top_fractions": [0.5]})
    options = "--profile", WORKFLOW_HOME / "profiles/generic", "--until", "write_tables"
    submit = "--cluster-generic-submit-cmd", "sh submit {resources.mem_mb}"
    lab.run(*options, *submit, *QUICK_POLLS, fault="kill_job:/shards/")
    assert Path("asked").read_text().split()[:2] == ["1000", "2000"]
    lab.assert_as_if_fresh()


def test_a_module_takes_what_other_rules_make_and_feeds_later_ones(new_lab):
    lab = new_lab
    lab.edit("experiments.tsv", "example/MAX.narrowPeak", "made/peaks.narrowPeak")
    lab.configure(motifs={"own": "made/motifs.meme"})
    outer = {"samples": ["a"], "motifarena": yaml.safe_load(Path("config.yaml").read_text())}
    Path("outer.yaml").write_text(yaml.safe_dump(outer))
    Path("Outer").write_text(OUTER)

    def winner_of(peaks):
        shutil.copyfile(peaks, "called.txt")
        jobs = lab.snakemake("--cores", "2", snakefile="Outer").jobs
        best = pl.read_csv("winners.tsv", separator="\t").filter(experiment="MAX_chipseq")
        return jobs, best["motif_genes"].item()

    jobs, winner = winner_of("example/MAX.narrowPeak")
    assert (winner, jobs["arena_score"]) == ("MAX", 3)
    assert not Path("results/report.html").exists()
    assert lab.snakemake("--cores", "2", snakefile="Outer").jobs == {}
    jobs, winner = winner_of("example/SRF.narrowPeak")
    assert (winner, jobs["arena_prepare"], jobs["arena_score"]) == ("SRF", 1, 1)
    lab.assert_as_if_fresh()


def test_any_result_is_a_target_and_its_job_runs_by_hand(lab, cli):
    cli("run", "config.yaml", "results/best_per_gene.tsv")
    assert not Path("results/report.html").exists()
    assert not Path("results/library.meme").exists()
    [log] = Path("results/logs/prepared/pbm").iterdir()
    assert "MAX_pbm: ok" in log.read_text()
    [costs] = Path("results/benchmarks/shards/pbm").glob("GATA3_pbm-*/own-*.tsv")
    assert pl.read_csv(costs, separator="\t")["s"].item() > 0

    planned = lab.run("results/ranks.parquet", "--forcerun", "score", "--dry-run", "-p").stdout
    commands = re.findall(r"(?m)\S+ -P -m motifarena step score .*/pbm/.*", planned)
    [shard] = Path("results/work/shards/pbm").glob("*/*.parquet")
    before = pl.read_parquet(shard)
    shard.unlink()
    subprocess.run(commands[0], shell=True, check=True)
    assert pl.read_parquet(shard).equals(before)


def test_the_example_is_the_default_and_lint_is_clean(lab, tmp_path, monkeypatch):
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    assert "write_report" in lab.snakemake("--dry-run").stdout
    stages = "clustering={}", "discovery={}", "forest={}", "sites={known: example/sites.bed}"
    assert "good condition" in lab.snakemake("--lint", "--config", *stages).stderr


def test_formatting():
    command = [sys.executable, "-m", "snakefmt", "--check", "Snakefile", "workflow"]
    done = subprocess.run(command, cwd=WORKFLOW_HOME, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
