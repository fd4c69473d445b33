"""The whole procedure, alignment and selection included, on data whose answer is known."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from motifarena.forest import evaluation
from motifarena.forest.api import evaluate_forest
from motifarena.forest.inputs import Source, read_examples
from motifarena.forest.structure import published_tables
from motifarena.genomics.genome import Genome
from motifarena.models.motif import Motif
from motifarena.study.stages.forest import ModelSettings

MODELS = ["pwm", "dependencies", "structure", "both", "full"]


def examples_of(world, settings, motif=None):
    return read_examples(
        Source([world.bed], Genome(world.genome), motif=motif), "sites", settings, 0
    )


def aucs(examples, settings):
    scores = evaluation.held_out_scores(examples, published_tables(), settings, 0, threads=1)
    means = evaluation.measure_splits(scores).group_by("model").agg(pl.mean("auc"))
    return dict(means.rows())


# With 250 sites, an AUC by chance has a standard error of 0.02.
NULL = ModelSettings(splits=5, trees=10, flank=10, slack=20)
CHANCE = pytest.approx(dict.fromkeys(MODELS, 0.5), abs=0.06)


@pytest.mark.parametrize("motif", [None, Motif("given", np.eye(4)[[0, 3, 2, 0, 1, 3, 1, 0]] + 0.1)])
def test_random_loci_are_at_chance(plant, motif):
    assert aucs(examples_of(plant(["N" * 12] * 250), NULL, motif), NULL) == CHANCE


def test_shuffled_labels_are_at_chance(plant):
    examples = examples_of(plant(["TTGACNGGATCA"] * 250), NULL)
    shuffled = replace(examples, labels=np.random.default_rng(1).permutation(examples.labels))
    assert aucs(shuffled, NULL) == CHANCE


def test_overlapping_random_loci_are_at_chance(plant):
    """Each locus is given three times: a copy on the training side would give it away."""
    world = plant(["N" * 12] * 100)
    rows = (f"chr1\t{start + by}\t{end + by}\n" for start, end, _ in world.sites for by in range(3))
    world.bed.write_text("".join(rows))
    settings = ModelSettings(splits=5, trees=10, flank=2)
    assert max(aucs(examples_of(world, settings), settings).values()) < 0.6


@pytest.mark.parametrize(
    ("site", "characteristic", "gap"),
    [("NTGA{0}{0}NNN", "dinucleotides", 1), ("{0}NTGANN{0}N", "distant base pairs", 7)],
)
def test_a_dependency_that_no_pwm_can_see_is_found(plant, site, characteristic, gap):
    """Two positions hold the same base, each of the four as often."""
    world = plant([site.format(base) for base in "AACCGGTT" * 15])
    options = {"splits": 2, "trees": 30, "flank": 2, "slack": 0}
    found = evaluate_forest(world.bed, world.genome, threads=1, **options)
    precision = dict(found.summary.select("model", "average_precision").rows())
    assert precision["dependencies"] > precision["pwm"] + 0.05
    assert precision["full"] > precision["pwm"] + 0.05
    pairs = [each for each in found.model.features if each.characteristic == characteristic]
    twins = {each.word for each in pairs if each.places[1] - each.places[0] == gap}
    assert twins >= {"AA", "CC", "GG", "TT"}


def test_results_repeat_for_a_seed_on_any_number_of_threads(world):
    def tables(**options):
        found = evaluate_forest(
            world.bed, world.genome, splits=2, trees=5, flank=0, width=6, **options
        )
        return found.tables["curves"].rows(), found.tables["features"].rows()

    assert tables(seed=3, threads=1) == tables(seed=3, threads=2)


def test_the_summary_of_known_scores():
    """Four sites and ten negatives. Three negatives outscore the PWM's third site."""
    sites = {"pwm": [20, 19, 6.5, -1], "full": [20, 19, 18, 4.5]}
    scores = pl.DataFrame(
        [
            {"split": split, "model": model, "is_site": number < 4, "score": float(score)}
            for split in (1, 2)
            for model, own in sites.items()
            for number, score in enumerate([*own, *range(10)])
        ]
    )
    splits, curves = evaluation.measure_splits(scores), evaluation.pooled_curves(scores)
    pwm, full = evaluation.summarise(splits, curves, 0.01).to_dicts()
    assert pwm["auc"] == pytest.approx(
        roc_auc_score([1] * 4 + [0] * 10, [*sites["pwm"], *range(10)])
    )
    assert pwm["average_precision"] == pytest.approx((1 + 1 + 3 / 6 + 4 / 14) / 4)
    assert full["gain"] == pytest.approx((3 + 4 / 9) / 4 - pwm["average_precision"])
    assert (full["sensitivity"], full["fpr"], pwm["fpr"]) == (0.75, 0, 0.3)


def test_the_full_model_beats_the_pwm_on_real_ihf_sites(shared):
    """One factor, to stay quick: benchmarks/forest_accuracy.py measures them all."""
    files = shared / "sites/ecoli_sites.bed", shared / "sites/ecoli_K12.fa.gz"
    settings = ModelSettings(splits=5, trees=50)
    examples = read_examples(Source(files[:1], Genome(files[1]), "IHF"), "sites", settings, 0)
    auc = aucs(examples, settings)
    assert auc["full"] > auc["pwm"] > 0.85
