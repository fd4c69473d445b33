"""`--sdm conda`, with a stand-in for conda whose environments borrow this one's packages."""

import os
import site
import sys
from pathlib import Path

import yaml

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


def test_jobs_run_in_the_environment_with_this_motifarena(new_lab, tmp_path, monkeypatch):
    home, log = tmp_path / "conda", tmp_path / "commands"
    (home / "bin").mkdir(parents=True)
    (home / "bin/conda").write_text(CONDA.format(home=home, python=sys.executable))
    (home / "bin/conda").chmod(0o755)
    (home / "bin/activate").write_text('export CONDA_PREFIX="$(realpath "$1")"\n')
    borrowed = [*site.getsitepackages(), WITNESS.format(log=str(log))]
    (home / "borrowed.pth").write_text("\n".join(borrowed))
    monkeypatch.setenv("PATH", f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}")

    assert new_lab.run("--sdm", "conda", "--until", "read_collection").jobs

    (specification,) = Path(".snakemake/conda").absolute().glob("*.yaml")
    prefix, python = specification.with_suffix(""), "{}.{}".format(*sys.version_info)
    assert f"{prefix}/bin/python -P -m motifarena step read-collection" in log.read_text()
    assert (prefix / f"lib/python{python}/site-packages/motifarena").resolve() == PACKAGE
    assert f"python ={python}" in yaml.safe_load(specification.read_text())["dependencies"]
