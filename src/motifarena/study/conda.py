"""The conda environment of the jobs, under `--software-deployment-method conda`.

The package is on no registry. So the environment gets its dependencies and a link to this very
installation, whose compiled kernels need the same minor version of Python.
"""

import hashlib
import re
import shlex
import sys

import yaml

from motifarena.io.cache import cache_home, sole_writer
from motifarena.io.files import write_text
from motifarena.study.home import ENVIRONMENT, PACKAGE

MOTIFARENA_IN_CONDA = '"$CONDA_PREFIX/bin/python" -P -m motifarena'

_NOT_FOR_JOBS = re.compile(r"(python|c-compiler|cython|setuptools)( |$)")


def write_job_environment() -> str:
    """Write the environment's file, and the script that Snakemake runs once it has created it."""
    python = "{}.{}".format(*sys.version_info)
    with open(ENVIRONMENT, encoding="utf-8") as stream:
        environment = yaml.safe_load(stream)
    needed = [each for each in environment["dependencies"] if not _NOT_FOR_JOBS.match(str(each))]
    packages = yaml.safe_dump(environment | {"dependencies": [f"python ={python}", *needed]})
    site_packages = f'"$CONDA_PREFIX/lib/python{python}/site-packages"'
    script = f"#!/usr/bin/env bash\nln -s {shlex.quote(str(PACKAGE))} {site_packages}\n"
    name = hashlib.sha256((packages + script).encode()).hexdigest()[:16]
    path = cache_home() / "envs" / f"{name}.yaml"
    if not path.exists():
        with sole_writer(path.parent, name):
            write_text(path.with_suffix(".post-deploy.sh"), script)
            write_text(path, packages)
    return str(path)
