import numpy as np
import polars as pl
from scipy.spatial import KDTree

from motifarena.results.values import Values
from motifarena.selection.embedding import embedding


def test_families_that_predict_alike_lie_together_on_any_number_of_threads():
    rng = np.random.default_rng(0)
    family = np.arange(64) % 3
    matrix = rng.normal(0.5 + 0.3 * (np.arange(60)[:, None] % 3 == family), 0.05)
    matrix[:, 0] = matrix[5, 1] = np.nan
    assays = ["chipseq"] * 55 + ["selex"] * 3 + ["pbm"] * 2
    experiments = pl.DataFrame({"experiment": range(60), "assay": assays, "metric": "auc"})
    motifs = pl.DataFrame({"collection": "c", "motif": range(64), "family": family})
    values = Values(experiments.with_columns(passing=True), motifs, [(matrix, matrix)])
    table = embedding(values, threads=1)
    assert table.equals(embedding(values, threads=2))
    assert dict(table["assay"].value_counts().rows()) == {"chipseq": 63, "selex": 63}
    for _, points in table.group_by("assay"):
        positions = points["x", "y"].to_numpy()
        neighbours = KDTree(positions).query(positions, 2)[1][:, 1]
        assert (points["family"] == points["family"][neighbours]).all()
