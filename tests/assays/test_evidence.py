"""The metrics of direct binding, against plain references."""

import numpy as np
import pytest

from motifarena import Sequences
from motifarena.assays.registry import ASSAYS
from motifarena.genomics.prepared import Contrast, Intensities
from motifarena.metrics.evidence import critical_z
from motifarena.models.pwm import Pwms
from tests.reference import consensus_motif, random_motifs, random_rows, sum_occupancy

rng = np.random.default_rng(0)
SITE = "TGATAAGGC"
MOTIFS = [consensus_motif(SITE), *random_motifs(rng, [6, 8, 13, 20])]


def plain_partial_r(motif, rows, y):
    pairs = 4 * rows[:, :-1] + rows[:, 1:]
    counts = np.array([np.bincount(row, minlength=16) for row in pairs], float)
    both = np.column_stack([np.log(sum_occupancy(motif, rows)), y])
    residuals = both - counts @ np.linalg.lstsq(counts, both)[0]
    return np.corrcoef(residuals.T)[0, 1]


def measure(assay, data, **settings):
    protocol = ASSAYS[assay]
    return protocol.measure_with_evidence(Pwms(MOTIFS), [data], protocol.settings(**settings))[0]


def test_an_arrays_partial_r_is_that_of_the_residuals():
    probes = random_rows(rng, 900, 41, SITE, 0.1)
    y = np.log(sum_occupancy(MOTIFS[0], probes)) / 20 + (probes == 1).sum(1) + rng.normal(size=900)
    found = measure("pbm", Intensities(Sequences.from_rows(probes), y))["partial_r"].value
    np.testing.assert_allclose(found, [plain_partial_r(m, probes, y) for m in MOTIFS], atol=2e-4)


@pytest.mark.parametrize("count", [200, 1100], ids=["double precision", "single"])
def test_peaks_show_where_their_sites_lie(count):
    rows = random_rows(rng, 2 * count, 101, SITE, 0)
    rows[: count // 2, 36:45] = Sequences.from_strings([SITE]).codes
    contrast = Contrast(Sequences.from_rows(rows[:count]), Sequences.from_rows(rows[count:]))
    found, labels = measure("chipseq", contrast, metrics=["centrality"]), np.repeat([1, 0], count)
    expected = [plain_partial_r(motif, rows, labels) for motif in MOTIFS]
    np.testing.assert_allclose(found["partial_r"].value, expected, atol=2e-4)
    assert found["site_offset"].value[0] == -10
    np.testing.assert_allclose(
        found["site_centrality"][0][1:], found["centrality"][0][1:], atol=1e-3
    )
    # Half of the sites lie 10 bases from the middle of 93 starts, and the rest anywhere.
    assert found["site_centrality"].value[0] == pytest.approx((1 - 20 / 93 + 0.5) / 2, abs=0.04)
    assert np.array_equal(
        found["auc"],
        ASSAYS["chipseq"].measure(MOTIFS, [contrast], ASSAYS["chipseq"].settings())[0]["auc"],
    )


def test_significance_allows_for_the_motifs_tried():
    best = rng.normal(size=(4000, 1000)).max(axis=1)
    assert np.mean(best > critical_z(1000)) == pytest.approx(0.01, abs=0.005)
