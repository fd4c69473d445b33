"""The workflow on clusters, as a module, and by the catalogue's conventions."""

import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
import yaml

from motifarena.study.home import WORKFLOW_HOME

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
    done = new_lab.run(*options, *polls, fault="cancel_job:/score/")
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
    lab.run(*options, *submit, *QUICK_POLLS, fault="kill_job:/score/")
    assert Path("asked").read_text().split()[:2] == ["1000", "2000"]
    lab.assert_as_if_fresh()


def test_as_a_module(lab):
    lab.configure(selex={"top_fractions": [0.5]})
    outer = {"samples": ["a"], "motifarena": yaml.safe_load(Path("config.yaml").read_text())}
    Path("outer.yaml").write_text(yaml.safe_dump(outer))
    Path("Outer").write_text(
        'configfile: "outer.yaml"\n'
        "module arena:\n"
        f"    snakefile: {str(WORKFLOW_HOME / 'workflow/Snakefile')!r}\n"
        '    config: config["motifarena"]\n'
        "use rule * from arena as arena_*\n"
        "rule winners:\n"
        "    input: rules.arena_all.input\n"
        '    output: "winners.tsv"\n'
        '    shell: "cp results/best_per_gene.tsv {output}"\n'
    )
    jobs = lab.snakemake("winners.tsv", "--cores", "2", snakefile="Outer").jobs
    assert jobs["arena_score"] == 1
    assert "MA0058" in Path("winners.tsv").read_text()
    lab.assert_as_if_fresh()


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
