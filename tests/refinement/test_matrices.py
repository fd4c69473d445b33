"""The refined matrix and dinucleotide PWM, on simulated experiments."""

import numpy as np
import pytest

from motifarena.genomics.sequences import Sequences, encode
from motifarena.models.dinucleotide import DinucleotidePwm
from motifarena.models.fitting.objectives import partial_pearson, pearson, weighted_mean
from motifarena.models.fitting.pool import Pool
from motifarena.models.fitting.refinement import evaluate, information_cost
from motifarena.models.properties import consensus, gc_content, information_content
from motifarena.models.pwm import occupancy
from motifarena.refinement.parts import residuals_of


def slopes_of(function, point):
    steps = 1e-6 * np.eye(point.size).reshape(-1, *point.shape)
    rises = [function(point + step)[0] - function(point - step)[0] for step in steps]
    return np.reshape(rises, point.shape) / 2e-6


@pytest.mark.parametrize("rows", [3, 4, 5, 6, 7, 13])
def test_a_pool_scores_pairs_of_bases_as_the_benchmark_does(simulate, rows):
    codes, weights = simulate.random(20, 40), simulate.rng.normal(size=(rows, 16))
    codes[::3, 17] = 4
    sequences = Sequences.from_rows(codes)
    expected = occupancy([DinucleotidePwm.of("", weights)], sequences)[0] / (2 * (40 - rows))
    assert Pool(sequences).score(np.exp(weights)) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("shape", [(7, 4), (5, 16)])
def test_the_gradient_over_several_experiments_is_the_slope(simulate, shape):
    array = simulate.array(simulate.motif("GATAAG"), count=60).training
    objectives = [
        partial_pearson(array.log_intensities, residuals_of(array)),
        pearson(array.log_intensities[:25]),
    ]
    objective = weighted_mean(objectives, [60, 25], np.array([1.0, 3.0]))
    pool = Pool(Sequences.from_rows(np.vstack([array.probes.rows, array.probes.rows[:25]])))
    point = simulate.rng.normal(size=shape)
    expected = slopes_of(lambda at: evaluate(at, pool, objective), point)
    assert evaluate(point, pool, objective)[1] == pytest.approx(expected, abs=1e-7)


def test_the_gradient_of_vagueness_is_the_slope(simulate):
    point = simulate.rng.normal(size=(6, 4))
    cost, gradient = information_cost(point, 8)
    assert cost > 0 == information_cost(point, 0.1)[0]
    assert gradient == pytest.approx(slopes_of(lambda at: information_cost(at, 8), point), abs=1e-7)


def test_a_matrix_grows_the_columns_that_it_lacked_and_drops_blank_ones(simulate):
    truth = simulate.motif("TGACGCAATC")
    found = simulate.refine(
        simulate.motif("NNNNTGACGCAA"), simulate.peaks(truth), simulate.array(truth)
    )
    assert (consensus(found.best_matrix), found.matrix.offset) == ("TGACGCAATC", 4)
    gains = found.gains.filter(model="matrix")
    assert gains["metric"].to_list() == ["auc", "partial_r"]
    assert gains["low"].min() > 0


def test_the_true_motif_is_not_replaced(simulate):
    truth = simulate.motif("TGACGCAATC")
    found = simulate.refine(truth, simulate.peaks(truth))
    assert found.best_matrix.id == truth.id


def test_only_the_dinucleotide_pwm_learns_a_dependency(simulate):
    words = np.array([encode("TGACAAGTCC"), encode("TGACGGGTCC"), encode("TGACTTGTCC")])
    start = simulate.motif("TGACNNGTCC")

    def sites(count):
        drawn = simulate.sites(start, count)
        drawn[:, 4:6] = simulate.rng.choice(words, count)[:, 4:6]
        return drawn

    found = simulate.refine(start, simulate.peaks(sites, count=2000))
    gain = dict(found.gains["model", "gain"].rows())
    assert found.wins("dinucleotide")
    assert gain["dinucleotide"] > gain["matrix"] + 0.01
    assert set(found.dinucleotide.motif.weights[4 - found.dinucleotide.offset].argsort()[-3:]) == {
        0,
        10,
        15,
    }


def test_it_stays_the_factors_own_beside_a_stronger_partner_in_gc_rich_peaks(simulate):
    own, partner = simulate.motif("TTATCAGT", 0.8), simulate.motif("CCGGAAGCGC", 0.97)
    matrix = simulate.refine(own, simulate.peaks(own, partner, gc=0.65)).best_matrix
    assert "TATCAG" in consensus(matrix)
    assert information_content(matrix) > 0.85 * information_content(own)


def test_an_arrays_composition_is_not_learnt(simulate):
    truth = simulate.motif("TTATCAGT")
    found = simulate.refine(truth, simulate.array(truth, per_gc=1))
    assert gc_content(found.matrix.motif) == pytest.approx(gc_content(truth), abs=0.05)


def test_a_fit_that_is_not_credible_is_refused(simulate):
    start, peaks = simulate.motif("TGACGCAA"), simulate.peaks(simulate.motif("TGACGCAATC"))
    found = simulate.refine(start, peaks, is_credible=lambda _: False)
    assert found.matrix is found.dinucleotide is None
    assert (found.best_matrix.id, "pull the matrix away" in found.message) == (start.id, True)


def test_nothing_wins_where_the_labels_mean_nothing(simulate):
    for _ in range(4):
        noise = simulate.peaks(count=150), simulate.array(None, count=500)
        found = simulate.refine(simulate.motif("TGACGCAA"), *noise)
        assert not any(map(found.wins, ["matrix", "dinucleotide", "ensemble"]))


def test_a_start_that_is_longer_than_the_probes_is_kept(simulate):
    start = simulate.motif("TGACGCAATC" * 5)
    found = simulate.refine(start, simulate.array(simulate.motif("TGACGCAATC"), count=200))
    assert found.best_matrix.id == start.id
