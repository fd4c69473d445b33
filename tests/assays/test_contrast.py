import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_curve

from motifarena import Motif, Sequences
from motifarena.assays.contrast import contrast_curves, measure_contrast
from motifarena.genomics.prepared import Contrast
from motifarena.genomics.sequences import encode
from motifarena.kernels.backends import AVAILABLE
from motifarena.models.pwm import Pwms
from tests.reference import (
    auc,
    consensus_motif,
    random_motifs,
    random_rows,
    sum_occupancy,
    window_probabilities,
)

rng = np.random.default_rng(0)
SIDES = random_rows(rng, 300, 60, "TGATAAGG"), random_rows(rng, 410, 60)
PEAKS = Contrast(*map(Sequences.from_rows, SIDES))
LABELS = np.repeat([1, 0], [300, 410])
MOTIFS = [consensus_motif("TGATAAGG", 0.01), *random_motifs(rng, [5, 8, 8, 8, 8, 8, 13, 31])]


@pytest.fixture(params=["single", "double"])
def precision(request, monkeypatch):
    """These sets are small enough for double precision, unless told otherwise."""
    if request.param == "single":
        monkeypatch.setattr("motifarena.assays.one_pass.FEW_BASES", 0)


def test_auc_matches_the_reference(backend, precision):
    expected = [auc(*(sum_occupancy(motif, side) for side in SIDES)) for motif in MOTIFS]
    assert expected[0] > 0.6
    np.testing.assert_allclose(
        measure_contrast(Pwms(MOTIFS), PEAKS)["auc"].value, expected, atol=2e-5
    )


@pytest.mark.parametrize("pseudocount", [1e-4, 1e-12, 0])
def test_motifs_that_underflow_single_precision(pseudocount, precision):
    motif = random_motifs(np.random.default_rng(1), [40 if pseudocount == 1e-4 else 12], 0.02)[0]
    expected = auc(*(sum_occupancy(motif, side, pseudocount) for side in SIDES))
    found = measure_contrast(Pwms([motif], pseudocount=pseudocount), PEAKS)["auc"].value
    assert found == pytest.approx([expected], abs=2e-5)


def test_top_fractions_where_a_flank_holds_most_of_a_match():
    rng, flanks = np.random.default_rng(2), ("ACGCTCTTCCGATCTCGGGG", "GGTATCGTATGCCGTCTTCT")
    reads = random_rows(rng, 17_000, 14, "ATCTCGG"), random_rows(rng, 16_000, 14)
    motifs = [consensus_motif("TCTCGGGGAC", 0.005), *random_motifs(rng, [6, 15], 0.2)]
    contrast = Contrast(*map(Sequences.from_rows, reads), *flanks)
    found = measure_contrast(Pwms(motifs), contrast, top_fractions=[0.1, 0.5])
    five, three = (np.tile(encode(flank), (17_000, 1)) for flank in flanks)
    whole = [np.hstack([five[: len(side)], side, three[: len(side)]]) for side in reads]
    for index, motif in enumerate(motifs):
        scores = [sum_occupancy(motif, side) for side in whole]
        for name, fraction in (("auc_top10", 0.1), ("auc_top50", 0.5)):
            assert found[name].value[index] == pytest.approx(auc(*scores, fraction), abs=2e-4)


def test_a_value_depends_on_neither_threads_nor_other_motifs(precision):
    together = measure_contrast(Pwms(MOTIFS + MOTIFS[::-1], threads=2), PEAKS)["auc"].value
    alone = [measure_contrast(Pwms([motif], threads=1), PEAKS)["auc"].value[0] for motif in MOTIFS]
    assert together.tolist() == alone + alone[::-1]


def test_a_flat_motif_is_at_chance_and_one_too_long_is_null(precision):
    motifs = [Motif("flat", np.ones((7, 4))), Motif("long", np.ones((61, 4)))]
    found = measure_contrast(Pwms(motifs), PEAKS, further=["auprc", "auc_best_hit", "centrality"])
    assert found["auc"].value[0] == found["auc_best_hit"].value[0] == 0.5
    assert all(np.isnan(measured.value[1]) for measured in found.values())


def test_further_metrics_match_scikit_learn_and_scipy(precision):
    others = random_rows(np.random.default_rng(3), 200, 60)
    further_controls = {"auc_gc_matched": Sequences.from_rows(others)}
    contrast = Contrast(PEAKS.positives, PEAKS.controls, further_controls=further_controls)
    found = measure_contrast(
        Pwms(MOTIFS), contrast, further=["auprc", "auc_best_hit", "centrality"]
    )
    for index, motif in enumerate(MOTIFS[1:], 1):
        logs = [np.log(window_probabilities(motif, side).max(axis=0)).round(9) for side in SIDES]
        sums = [sum_occupancy(motif, side) for side in SIDES]
        middles = logs[0].argmax(axis=1) + len(motif) / 2
        expected = {
            "auprc": average_precision_score(LABELS, np.concatenate(sums)),
            "auc_best_hit": auc(*(side.max(axis=1) for side in logs)),
            "centrality": 1 - np.mean(abs(middles - 30) / ((61 - len(motif)) / 2)),
            "auc_gc_matched": auc(sums[0], sum_occupancy(motif, others)),
        }
        assert {name: found[name].value[index] for name in expected} == pytest.approx(
            expected, abs=2e-5
        )


def test_no_metric_depends_on_the_others_or_on_the_back_end(precision, monkeypatch):
    """A flat motif is all ties, so it is scored again while the others' scores are in use."""
    motifs = Pwms([Motif("flat", np.ones((8, 4))), *MOTIFS])
    others = {"auc_gc_matched": Sequences.from_rows(random_rows(np.random.default_rng(3), 500, 60))}
    evidence = ["partial_r", "site_centrality", "site_offset"]
    contrast = Contrast(PEAKS.positives, PEAKS.controls, further_controls=others)
    together = measure_contrast(motifs, contrast, further=[*evidence, "auprc", "auc_best_hit"])
    for backend in AVAILABLE:
        monkeypatch.setenv("MOTIFARENA_SIMD", backend.name)
        for further in ([], evidence, ["auprc"], ["auc_best_hit"]):
            for name, alone in measure_contrast(motifs, PEAKS, further=further).items():
                np.testing.assert_array_equal(alone, together[name], name)


@pytest.mark.parametrize("flanks", [("", ""), ("ACGCTCTTCCGATCTCGGGG", "GGTATCGTATGCCGTCTTCT")])
@pytest.mark.parametrize("misled", [False, True])
def test_further_metrics_on_the_best_of_many_reads_are_those_of_double_precision(
    flanks, misled, monkeypatch
):
    rng = np.random.default_rng(4)
    sets = [
        random_rows(rng, 17_000, 14, "ATCTCGG"),
        *(random_rows(rng, n, 14) for n in (16_000, 19_000)),
    ]
    positives, controls, others = map(Sequences.from_rows, sets)
    contrast = Contrast(positives, controls, *flanks, {"auc_dinucleotide": others})
    motifs = [consensus_motif("TCTCGGGGAC", 0.005), consensus_motif("ATCT", 0.01)]
    motifs += [Motif("flat", np.ones((5, 4))), *random_motifs(rng, [6, 6, 13], 0.2)]
    arguments = Pwms(motifs), contrast, [0.1, 0.5], ["auprc", "auc_best_hit"]
    if misled:
        monkeypatch.setattr("motifarena.kernels.further._likely_cutoff", lambda s, _: s.max())
    found = measure_contrast(*arguments)
    monkeypatch.setattr("motifarena.assays.one_pass.FEW_BASES", np.inf)
    for name, exact in measure_contrast(*arguments).items():
        tolerance = 0 if name == "auc_best_hit" else 2e-4
        np.testing.assert_allclose(found[name].value, exact.value, 0, tolerance, err_msg=name)


def test_curves_match_scikit_learn():
    scores = np.concatenate([sum_occupancy(MOTIFS[-2], side) for side in SIDES])
    fpr, tpr, _ = roc_curve(LABELS, scores, drop_intermediate=False)
    found = contrast_curves(Pwms([MOTIFS[-2]]), PEAKS)[0]
    np.testing.assert_allclose([found["fpr"], found["tpr"]], [fpr, tpr])


def test_reads_between_flanks_keep_their_order_for_pairing_with_other_models():
    found = []
    scoring = Pwms(MOTIFS[:1]).bind([PEAKS.positives, PEAKS.controls], "N", "N")
    scoring.each(lambda batch: found.append(batch.scores_in_order()[0]))
    expected = np.concatenate([sum_occupancy(MOTIFS[0], side) for side in SIDES])
    np.testing.assert_allclose(found[0] / found[0].sum(), expected / expected.sum())
