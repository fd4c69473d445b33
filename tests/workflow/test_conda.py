"""`--sdm conda`, with a stand-in for conda whose environments borrow this one's packages."""

import os
import site
import sys
from pathlib import Path

import pytest
import yaml

from motifarena.study.digests import labelled
from motifarena.study.home import PACKAGE

CONDA = """#!/bin/bash
case $1 in
--version) echo conda 99.0.0 ;;
info) echo '{{"conda_prefix": "{home}", "platform": "linux-64"}}' ;;
config) echo '{{"get": {{"channel_priority": "strict"}}}}' ;;
env)
    "{python}" -m venv --without-pip "${{!#}}"
    cp "{home}/borrowed.pth" "${{!#}}"/lib/python*/site-packages
    ;;
esac
"""
WITNESS = "import sys; print(*sys.orig_argv, file=open({log!r}, 'a'))"


@pytest.fixture
def log(tmp_path, monkeypatch):
    """Puts the stand-in on the PATH. The file lists the commands of its environments."""
    home, log = tmp_path / "conda", tmp_path / "commands"
    (home / "bin").mkdir(parents=True)
    (home / "bin/conda").write_text(CONDA.format(home=home, python=sys.executable))
    (home / "bin/conda").chmod(0o755)
    (home / "bin/activate").write_text('export CONDA_PREFIX="$(realpath "$1")"\n')
    borrowed = [*site.getsitepackages(), WITNESS.format(log=str(log))]
    (home / "borrowed.pth").write_text("\n".join(borrowed))
    monkeypatch.setenv("PATH", f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}")
    return log


def test_jobs_run_in_the_environment_with_this_motifarena(new_lab, log):
    assert new_lab.run("--sdm", "conda", "--until", "read_collection").jobs

    (specification,) = Path(".snakemake/conda").absolute().glob("*.yaml")
    prefix, python = specification.with_suffix(""), "{}.{}".format(*sys.version_info)
    assert f"{prefix}/bin/python -P -m motifarena step read-collection" in log.read_text()
    assert (prefix / f"lib/python{python}/site-packages/motifarena").resolve() == PACKAGE
    assert f"python ={python}" in yaml.safe_load(specification.read_text())["dependencies"]


def test_a_model_has_its_own_environment_and_resources(lab, log):
    with Path("conda/bin/activate").open("a") as script:  # Snakemake drops a checkout's path.
        script.write(f"export PYTHONPATH={PACKAGE.parent}\n")
    Path("torch.yaml").write_text("dependencies: [pytorch]\n")
    entry = {
        "command": "echo \"$CONDA_PREFIX\" {threads} > witness; awk '!/>/ {print NR}'",
        "trained": False,
        "experiments": "MAX_pbm",
        "conda": "torch.yaml",
        "threads": 2,
        "resources": {"gpu": 1, "mem_mb": 123},
    }
    lab.configure(models={"network": entry})
    rule = f"run_{labelled('network')}".replace("-", "_")
    done = lab.run("--sdm", "conda", "--rerun-triggers", "mtime", "--until", rule)
    prefix, threads = Path("witness").read_text().split()
    assert (Path(f"{prefix}.yaml").read_text(), threads) == ("dependencies: [pytorch]\n", "2")
    assert "gpu=1" in done.stderr
    assert "mem_mb=123" in done.stderr
