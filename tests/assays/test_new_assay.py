"""A new assay is one file and one entry in the registry."""

import gzip
import os
import re
import shutil
import subprocess
import sys
from base64 import b64decode
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from motifarena import Results

# Python runs this at the start of every process, jobs included.
REGISTER = """\
from motifarena.assays.registry import ASSAYS
from toy_assay import Heights
ASSAYS["heights"] = Heights()
"""
CONFIG = """\
motifs: {own: motifs.meme}
experiments: sheet.csv
genomes: {toy: genome.fa}
heights: {span: 30}
batch_sizes: {heights: 4}
"""
SHEET = """\
experiment,assay,gene,path,span
whole,Toy heights,GATA1,a.heights,
short,heights,GATA1,a.heights,10
"""
SITES = {"GATA1": "AGATAAGG", "MAX": "CCACGTGG"}


@pytest.fixture(scope="module")
def motifarena(tmp_path_factory):
    """Runs commands on simulated data: a site lies 15 bases on from two in five positions."""
    from motifarena import Motif, write_motifs
    from motifarena.genomics.sequences import encode

    folder, rng = tmp_path_factory.mktemp("toy"), np.random.default_rng(0)
    rows, bound = rng.choice(list("ACGT"), (500, 40)), np.arange(500) % 5 < 2
    rows[bound, 15:23] = list(SITES["GATA1"])
    heights = bound + rng.normal(size=500)
    files = {
        "genome.fa": ">chr1\n" + "".join(rows.ravel()) + "\n",
        "a.heights": "".join(f"chr1 {40 * at} {height}\n" for at, height in enumerate(heights)),
        "config.yaml": CONFIG,
        "sheet.csv": SHEET,
        "sitecustomize.py": REGISTER,
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    motifs = [Motif(gene, np.eye(4)[encode(site)] + 0.01, gene) for gene, site in SITES.items()]
    write_motifs(motifs, folder / "motifs.meme")
    shutil.copy(Path(__file__).with_name("toy_assay.py"), folder)
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": path, "MOTIFARENA_CACHE": str(folder / "cache")}

    def run(command):
        arguments = [sys.executable, "-m", "motifarena", *command.split()]
        done = subprocess.run(
            arguments, cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return folder

    return run


def test_it_goes_from_the_sheet_to_the_report(motifarena):
    folder = motifarena("run config.yaml --cores 1") / "results"
    results = Results(folder)
    experiments = results.table("experiments").sort("experiment")
    # The row's own span stops short of the site; the toy's own threshold lets the other pass.
    assert experiments.select("experiment", "metric", "passing").rows() == [
        ("short", "height_rho", False),
        ("whole", "height_rho", True),
    ]
    assert 0.2 < experiments["best_value"][1] < 0.5
    assert "GATA1" in (folder / "library.meme").read_text()
    assert "The toy is broken." in results.table("experiment_quality")["note"][0]
    packed = re.findall(r"H4sI[\w+/=]{100,}", (folder / "report.html").read_text())
    report = b"".join(gzip.decompress(b64decode(each)) for each in packed).decode()
    assert "Heights were set against the 30 bases" in report
    assert "The sheet gave its own span for 1 experiment." in report
    assert "exceeded a rho of 0.2" in report


def test_its_files_are_drafted(motifarena):
    folder = motifarena("sheet a.heights -o draft.tsv")
    assert pl.read_csv(folder / "draft.tsv", separator="\t")["assay"].to_list() == ["heights"]
