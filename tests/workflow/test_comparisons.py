"""Paired errors, from the prepared experiments to the tables and `versus`."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from polars.testing import assert_frame_equal

from motifarena import Results, occupancy, read_motifs, versus, write_motifs
from motifarena.assays.store import load_prepared
from motifarena.models.motif import reverse_complement
from motifarena.selection.stage import write_analyses, write_ranking
from motifarena.study.stages.selection import SelectionSettings
from tests.metrics.test_paired import plain_delong


@pytest.fixture
def study(new_lab):
    """`copy` has the same matrices on the other strand, and `blurred` slightly worse ones."""
    own = read_motifs("own.meme")
    write_motifs([replace(m, matrix=reverse_complement(m.matrix)) for m in own], "copy.meme")
    write_motifs(
        [replace(m, matrix=m.frequencies**0.3, has_counts=False) for m in own], "blurred.meme"
    )
    new_lab.build_here(motifs={name: f"{name}.meme" for name in ("own", "copy", "blurred")})
    results = Results()
    write_ranking(results, results.folder)
    write_analyses(results, results.folder, SelectionSettings())
    return results


def test_identical_matrices_are_one_contestant(study):
    top = study.table("top_motifs")
    assert top.drop_nulls("z")["paired"].all()
    assert top.filter(collection="own")["is_copy"].any()
    board = study.table("leaderboard")
    own, copy = (board.filter(collection=name).drop("collection") for name in ("own", "copy"))
    assert_frame_equal(own, copy)
    assert not versus("own", "copy").genes["se"].sum()


def test_versus_gives_delong_s_error_from_the_tables_or_the_data_or_says_that_it_cannot(study):
    motifs = [m for m in study.motifs() if m.name == "MAX" and m.collection != "copy"]
    names = [f"{motif.collection}:{motif.id}" for motif in motifs]
    paths = Path("results/work/prepared/chipseq").glob("*/MAX_chipseq*.npz")
    data = load_prepared(next(paths)).data
    scores = np.hstack([occupancy(motifs, each) for each in (data.positives, data.controls)])
    expected = plain_delong(*scores, len(data.positives))

    def compared():
        return versus(*names).genes.filter(assay="chipseq")["difference", "se", "paired"].row(0)

    assert compared() == pytest.approx((*expected, True), abs=2e-5)
    Path("results/differences.parquet").unlink()
    assert compared() == pytest.approx((*expected, True), abs=2e-5)
    shutil.rmtree("results/work")
    _, bound, paired = compared()
    assert bound > expected[1]
    assert not paired
