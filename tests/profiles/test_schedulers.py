"""The cluster profiles and the stopping of a run, with one-rule workflows and stand-in commands."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import psutil
import pytest
from snakemake.profiles import ProfileConfigFileParser

from motifarena.study.home import WORKFLOW_HOME
from motifarena.study.schedulers import set_up_slurm_polls

PROFILES = WORKFLOW_HOME / "profiles"
GRID_ENGINE = "--profile", "generic", "--seconds-between-status-checks", "2"
SNAKEFILE = """
rule wait:
    output: "done"
    threads: 4
    resources: mem_mb=lambda wildcards, attempt: 1001 * attempt, runtime=2
    shell: "echo $$ > pid; mv pid started; until [ -e go ]; do sleep 0.1; done; touch done"
"""
RUN = (
    "import pathlib, motifarena.cli, motifarena.study.launch as launch\n"
    "ours = launch.snakemake_command\n"
    "launch.snakemake_command = lambda *a, **k: [*ours(*a, **k), '--snakefile=Snakefile']\n"
    "motifarena.cli.main()"
)


@pytest.fixture(autouse=True)
def cluster(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(__file__).with_name('stand_ins')}:{os.environ['PATH']}")
    monkeypatch.setenv("MIN_JOB_AGE", "300")
    Path("queue").mkdir()
    Path("Snakefile").write_text(SNAKEFILE)
    Path("config.yaml").write_text("seed: 0")
    set_up_slurm_polls.cache_clear()
    with mock.patch.dict(os.environ):
        yield
    (tmp_path / "go").touch()


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def start(*options, ignoring=":"):
    """`motifarena run` on our Snakefile, and the process of its job once that runs."""
    command = [sys.executable, "-c", RUN, "run", "config.yaml", *options]
    shell = ["sh", "-c", f'{ignoring}; exec "$@"', "sh", *command]
    run = subprocess.Popen(shell, start_new_session=True)
    until(lambda: Path("started").exists() or run.poll() is not None)
    return run, psutil.Process(int(Path("started").read_text()))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


def settings_of(profile):
    with (PROFILES / profile / "config.yaml").open() as stream:
        return ProfileConfigFileParser().parse(stream)


@pytest.mark.parametrize("options", [(), GRID_ENGINE], ids=["local", "grid engine"])
def test_sigterm_cancels_the_jobs(options):
    # As after `motifarena run &` in a script.
    run, job = start(*options, ignoring="trap '' INT")
    if options:
        # Snakemake does not cancel a job while it asks about it: strike between two polls.
        Path("asked").unlink(missing_ok=True)
        until(Path("asked").exists)
        time.sleep(0.5)
    run.terminate()
    assert run.wait(60) != 0
    until(lambda: has_ended(job))
    assert os.listdir("queue") == []


def test_ctrl_c_ends_the_jobs():
    run, job = start()
    os.killpg(run.pid, signal.SIGINT)
    assert run.wait(60) != 0
    until(lambda: has_ended(job))


def test_grid_engine_sends_a_killed_job_again_with_more_memory():
    run, job = start(*GRID_ENGINE)
    output_of("qdel", *os.listdir("queue"))
    until(lambda: has_ended(job))
    Path("go").touch()
    assert run.wait(120) == 0
    first, second = Path("submitted").read_text().splitlines()
    assert "-pe smp 4 -l mem_free=251M -l h_rt=120 " in first
    assert "mem_free=501M" in second
    assert "h_vmem" not in first
    assert os.listdir(".grid-engine") == []


def test_the_status_of_a_grid_engine_job():
    def statuses(job):
        return [output_of(PROFILES / "generic/grid-engine-status", job).strip() for _ in range(3)]

    Path(".grid-engine").mkdir()
    Path("unreachable").touch()
    assert statuses("1") == ["running"] * 3
    Path("unreachable").unlink()
    stuck = subprocess.Popen(["sleep", "60"], start_new_session=True)
    Path(f"queue/{stuck.pid}").write_text("error reason 1: can't chdir")
    assert statuses(str(stuck.pid)) == ["running", "running", "failed"]
    assert stuck.wait() == -signal.SIGKILL


def test_another_scheduler_is_not_asked_as_grid_engine_is(monkeypatch):
    assert settings_of("generic")["cluster-generic-cancel-cmd"] == "qdel"
    monkeypatch.setattr(sys, "argv", ["snakemake", "--cluster-generic-submit-cmd", "bsub"])
    assert [key for key in settings_of("generic") if "cmd" in key or key == "jobscript"] == []


@pytest.mark.parametrize("age", [3, 30, 120, 180, 300])
def test_slurm_is_never_asked_through_sacct(age):
    os.environ["MIN_JOB_AGE"] = str(age)
    assert 3 * int(settings_of("slurm")["slurm-init-seconds-before-status-checks"]) <= age
    assert ("profiles/slurm/bin" in os.environ["PATH"]) == (age <= 180)


def test_a_job_that_slurm_forgets_between_two_polls():
    os.environ["MIN_JOB_AGE"] = "3"
    settings_of("slurm")
    poll = "squeue '--format=%i|%T' --states=all --noheader --name run"
    snakemake = (
        f"echo '7|RUNNING' > jobs; {poll}; echo '7|COMPLETED' > jobs; "
        "until grep -q COMPLETED .squeue-run; do sleep 0.1; done; "
        f"echo '8|PENDING' > jobs; {poll}; true"
    )
    states = dict(line.split("|") for line in output_of("sh", "-c", snakemake).split())
    assert states == {"7": "COMPLETED", "8": "PENDING"}
    until(lambda: not list(Path().glob(".squeue*")))


def test_the_manuals_line_for_lsf():
    manual = (WORKFLOW_HOME / "docs/cluster.md").read_text()
    line = manual[manual.index("'bsub ") :].split("'")[1]
    assert [word for word in ("span[hosts=1]", "rusage[mem=", " -o ") if word not in line] == []
