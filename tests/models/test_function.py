"""A PWM that is rewritten as a function gets the PWM's values."""

import numpy as np
import pytest

from motifarena import Motif, Sequences, occupancy
from motifarena.assays.registry import ASSAYS
from motifarena.genomics.prepared import Contrast, Intensities
from motifarena.models.function import Functions

rng = np.random.default_rng(0)
MOTIFS = [Motif(str(length), rng.dirichlet([0.5] * 4, length)) for length in (6, 9)]
FIRST, SECOND = (Sequences.from_rows(rng.integers(0, 4, (n, 30), np.uint8)) for n in (300, 400))
CASES = {
    "chipseq": (Contrast(FIRST, SECOND), ["auprc"], ["auc_best_hit", "centrality"]),
    "selex": (Contrast(FIRST, SECOND, "ACGGTCATTG", "TTGAC"), ["auprc"], ["auc_best_hit"]),
    "pbm": (
        Intensities(FIRST, rng.normal(size=300)),
        ["spearman", "pearson_8mer", "auc_brightest"],
        ["pearson_best_hit"],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_every_metric_but_those_of_windows(name):
    assay, (data, shared, of_windows) = ASSAYS[name], CASES[name]
    settings = assay.settings(metrics=shared + of_windows)
    functions = Functions([lambda s, m=motif: np.log(occupancy([m], s)[0]) for motif in MOTIFS])
    (expected,), (found,) = (assay.measure(each, [data], settings) for each in (MOTIFS, functions))
    for metric in settings.all_metrics:
        assert np.isfinite(expected[metric].value).all()
        if metric in of_windows:
            assert np.isnan(found[metric]).all()
        else:
            np.testing.assert_allclose(found[metric], expected[metric], atol=1e-5)
