import subprocess
import sys

import pytest

import motifarena


@pytest.mark.parametrize("name", motifarena.__all__)
def test_every_public_name_is_there_and_documented(name):
    assert getattr(motifarena, name).__doc__


def test_the_command_line_starts_without_the_heavy_libraries():
    program = "import sys, motifarena.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "polars", "pysam", "scipy", "sklearn", "snakemake"} & set(loaded)
