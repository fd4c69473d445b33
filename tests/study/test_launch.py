import sys
from pathlib import Path

import pytest

from motifarena.study.home import WORKFLOW_HOME
from motifarena.study.launch import run_study, snakemake_command


@pytest.mark.parametrize("options", [["--profile", "slurm"], ["--profile=slurm"]])
def test_a_profile_is_ours_unless_the_user_has_one(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    command = " ".join(snakemake_command("c.yaml", None, options))
    assert str(WORKFLOW_HOME / "profiles/slurm") in command
    assert "--cores" not in command
    Path("slurm").mkdir()
    assert options[-1] in snakemake_command("c.yaml", None, options)


def test_a_local_run_gets_cores_unasked():
    assert "--cores" in snakemake_command("c.yaml", None, ["--config", "seed=1"])
    assert "--cores" not in snakemake_command("c.yaml", None, ["-j4"])


def test_a_read_only_home_is_named_without_a_traceback(tmp_path, monkeypatch):
    failing = [sys.executable, "-c", "raise OSError(30, 'Read-only file system', '/home/.cache')"]
    monkeypatch.setattr("motifarena.study.launch.snakemake_command", lambda *_: failing)
    (tmp_path / "config.yaml").write_text("seed: 0")
    told = []
    assert not run_study(tmp_path / "config.yaml", tell=told.append).succeeded
    (message,) = told
    assert message.startswith("error: /home/.cache: Read-only file system")


def test_a_rate_limit_of_the_user_holds(monkeypatch):
    def limits(*options):
        return [each for each in snakemake_command("c.yaml", 1, options) if "timespan=" in each]

    own = "--max-jobs-per-timespan=1/1s"
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)
    assert len(limits()) == 1
    assert limits(own)[-1] == own
    assert limits("--profile", "mine") == []
    monkeypatch.setenv("SNAKEMAKE_PROFILE", "mine")
    assert limits() == []
