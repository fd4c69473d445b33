from collections import defaultdict

import numpy as np
import pytest
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import roc_auc_score

from motifarena import Motif, Sequences
from motifarena.assays.intensities import measure_arrays
from motifarena.genomics.prepared import Intensities
from motifarena.models.pwm import Pwms
from tests.reference import (
    consensus_motif,
    random_motifs,
    random_rows,
    sum_occupancy,
    window_probabilities,
)

rng = np.random.default_rng(0)
PROBES = random_rows(rng, 900, 41, "TGATAAGG", 0.1)
NEARLY_FLAT = Motif("nearly flat", 1 + rng.random((8, 4)) / 1e4)
UNDERFLOWING = consensus_motif("".join(rng.choice(list("ACGT"), 39)))
MOTIFS = [*random_motifs(rng, [8, 8, 13, 20]), NEARLY_FLAT, UNDERFLOWING]
BRIGHTNESS = np.log(sum_occupancy(MOTIFS[0], PROBES)) / 4 + rng.standard_exponential(900)


def array(kept=slice(None), probes=PROBES):
    return Intensities(Sequences.from_rows(probes[kept]), BRIGHTNESS[kept])


def test_pearson_matches_scipy(backend):
    expected = [pearsonr(np.log(sum_occupancy(m, PROBES)), BRIGHTNESS)[0] for m in MOTIFS]
    (found,) = measure_arrays(Pwms(MOTIFS), [array()])
    np.testing.assert_allclose(found["pearson"].value, expected, atol=1e-6)


def test_a_value_depends_on_neither_the_other_arrays_nor_the_other_motifs():
    subsets = [np.random.default_rng(seed).permutation(900)[:700] for seed in range(3)]
    together = measure_arrays(Pwms(MOTIFS, threads=2), [array(kept) for kept in subsets])
    for kept, found in zip(subsets, together, strict=True):
        alone = [measure_arrays(Pwms([m]), [array(kept)])[0]["pearson"].value[0] for m in MOTIFS]
        assert found["pearson"].value.tolist() == alone
    assert measure_arrays(Pwms(MOTIFS), []) == []


def test_probes_with_no_window_are_left_out():
    probes = PROBES.copy()
    probes[:5, ::4] = 4
    with_blanks, without = measure_arrays(
        Pwms(MOTIFS), [array(probes=probes), array(slice(5, None))]
    )
    np.testing.assert_allclose(with_blanks["pearson"].value, without["pearson"].value, atol=1e-6)


def test_flat_and_overlong_motifs_are_null():
    motifs = [Motif("flat", np.ones((7, 4))), Motif("long", np.ones((42, 4)))]
    (found,) = measure_arrays(Pwms(motifs), [array()], further=["spearman", "pearson_8mer"])
    assert np.isnan([measured.value for measured in found.values()]).all()


def test_further_metrics_match_scikit_learn_and_scipy():
    holders = defaultdict(set)
    for index, probe in enumerate(PROBES):
        for start in range(34):
            word = probe[start : start + 8]
            holders[min(word.tobytes(), (3 - word[::-1]).tobytes())].add(index)

    def per_8mer(values):
        return [sum(values[at] for at in probes) / len(probes) for probes in holders.values()]

    motif = MOTIFS[0]
    logs = np.log(sum_occupancy(motif, PROBES))
    best = window_probabilities(motif, PROBES).max(axis=(0, 2))
    expected = {
        "spearman": spearmanr(logs, BRIGHTNESS)[0],
        "pearson_8mer": pearsonr(per_8mer(logs), per_8mer(BRIGHTNESS))[0],
        "auc_brightest": roc_auc_score(np.sort(BRIGHTNESS)[-50] <= BRIGHTNESS, logs),
        "pearson_best_hit": pearsonr(np.log(best), BRIGHTNESS)[0],
    }
    (found,) = measure_arrays(Pwms([motif]), [array()], further=list(expected))
    assert {name: found[name].value[0] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("metric", ["pearson", "spearman"])
def test_the_standard_error_is_the_spread_over_simulated_repeats(metric):
    rng = np.random.default_rng(1)
    repeats = [array(rng.integers(900, size=900)) for _ in range(400)]
    found = measure_arrays(Pwms(MOTIFS[:1]), repeats, further=["spearman"])
    values, errors = np.hstack([each[metric] for each in found])
    assert errors.mean() == pytest.approx(values.std(), rel=0.1)
