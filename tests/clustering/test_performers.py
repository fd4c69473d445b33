from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from benchmarks.folders import write_folder
from motifarena.clustering.cluster import cluster_motifs
from motifarena.clustering.performers import find_performers
from motifarena.clustering.stage import write_clustering
from motifarena.errors import InputError
from motifarena.io.motifs.read import read_motifs
from motifarena.results.tables import write_table
from motifarena.study.annotations import Annotations

# The first three are one cluster, whose medoid is elk1.
WORDS = {
    "elk1": "ACCGGAAGT",
    "ets1": "ACAGGAAGT",
    "gabpa": "ACCGGAAGC",
    "spi1": "TTTTTCTCTTTTTTCTC",
    "max": "CACGTG",
}
FAMILIES = {"ELK1": "Ets", "ETS1": "Ets", "GABPA": "Ets", "SPI1": "Ets", "MAX": "ZIP"}
MADE_UP_AUCS = {
    "ELK1_a": [0.80, 0.70, 0.90, 0.95, 0.5],
    "ELK1_failed": [0.60, 0.70, 0.50, 0.50, 0.5],
    "ETS1_a": [0.70, 0.85, 0.80, 0.90, 0.5],
    "SPI1_a": [0.60, 0.60, 0.60, 0.99, 0.5],
}


@pytest.fixture(scope="module")
def study(tmp_path_factory, spell):
    motifs = [replace(spell(key, WORDS[key], collection="c"), name=key.upper()) for key in WORDS]
    experiments = [
        (name, "chipseq", [name[:4]], {"auc": np.array(values)})
        for name, values in MADE_UP_AUCS.items()
    ]
    folder = tmp_path_factory.mktemp("study")
    return write_folder(folder, motifs, Annotations(families=FAMILIES), experiments)


def test_each_choice_gets_its_own_value_on_the_passing_experiments(study):
    performance = find_performers(cluster_motifs(study.motifs()), study).performance
    columns = ("experiment", "medoid", "best", "held_out", "family_motif", "family_best")
    assert performance.select(columns).rows() == [
        ("ELK1_a", 0.80, 0.90, 0.70, "spi1", 0.95),
        ("ETS1_a", 0.70, 0.80, 0.80, "spi1", 0.90),
        ("SPI1_a", 0.99, 0.99, 0.99, "spi1", 0.99),
    ]


def test_a_model_that_is_no_pwm_shifts_no_motif_s_values(study, tmp_path):
    motifs = [replace(study.motifs()[-1], id="other", collection="a"), *study.motifs()]
    experiments = [
        (name, "chipseq", [name[:4]], {"auc": np.array([0.55, *values])})
        for name, values in MADE_UP_AUCS.items()
    ]
    mixed = write_folder(tmp_path, motifs, Annotations(families=FAMILIES), experiments)
    kinds = pl.Series("kind", ["function"] + ["pwm"] * len(WORDS))
    write_table(mixed.table("motifs").with_columns(kinds), tmp_path / "motifs.parquet")
    clustering = cluster_motifs(study.motifs())
    found, expected = (find_performers(clustering, each).performance for each in (mixed, study))
    assert found.equals(expected)


def test_the_best_performer_represents_a_cluster_and_else_the_medoid(study, tmp_path, browse):
    write_clustering(cluster_motifs(study.motifs()), tmp_path, study.folder)
    summary = pl.read_parquet(tmp_path / "summary.parquet")
    assert summary.select("motif", "medoid_motif", "n_experiments").rows() == [
        ("gabpa", "elk1", 2),
        ("max", "max", 0),
        ("spi1", "spi1", 1),
    ]
    assert [m.id for m in read_motifs(tmp_path / "representatives.meme")] == list(summary["motif"])
    page = browse(tmp_path / "report.html", "#clustering-performers")
    page.wait_for_selector(".plot .box")
    cells = page.locator("tbody tr").first.locator("td").all_inner_texts()
    assert cells[3:] == ["0.750", "0.850", "0.750", "0.925", "gabpa", "elk1", "spi1"]


def test_motifs_are_known_by_id_and_matrix_whatever_their_collection(study, spell):
    motifs = [replace(motif, collection="renamed") for motif in study.motifs()]
    motifs[2] = spell("gabpa", "GCCGGAAGT")
    clustering = cluster_motifs(motifs)
    assert clustering.motifs[find_performers(clustering, study).best[1]].id == "ets1"
    with pytest.raises(InputError, match="scored none of these motifs"):
        find_performers(cluster_motifs(motifs[2:3]), study)
