"""The five models side by side, on sites that none of them has seen."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from motifarena.arrays import Floats, Mask
from motifarena.forest.examples import Examples
from motifarena.forest.training import FORESTS, Trainer
from motifarena.genomics.splits import FOLDS, held_out
from motifarena.metrics import roc
from motifarena.models.forest.features import Table
from motifarena.parallel import Progress, thread_map
from motifarena.study.stages.forest import ModelSettings

CURVE_POINTS = 200


def held_out_scores(
    examples: Examples,
    tables: Mapping[str, Table],
    settings: ModelSettings,
    seed: int,
    threads: int | None = None,
    progress: Progress | None = None,
) -> pl.DataFrame:
    """`split`, `model`, `is_site` and `score` of the test examples of every split."""

    def score_split(split: tuple[int, Mask]) -> pl.DataFrame:
        number, is_test = split
        trainer, test = (
            Trainer(examples.take(~is_test), tables, seed + number),
            examples.take(is_test),
        )
        aligned = trainer.aligner.align(test.strands, test.reaches)
        scores = {"pwm": aligned.pwm_scores}
        scores |= {kind: trainer.grow(kind, settings.trees, 1).score(aligned) for kind in FORESTS}
        return pl.concat(
            pl.DataFrame({"split": number, "model": kind, "is_site": test.labels, "score": values})
            for kind, values in scores.items()
        )

    splits = held_out(examples.groups, settings.splits, np.random.default_rng([seed, 1]))
    return pl.concat(thread_map(score_split, list(enumerate(splits, 1)), threads, progress))


def measure_splits(scores: pl.DataFrame) -> pl.DataFrame:
    rows = []
    for (split, model), part in scores.group_by("split", "model", maintain_order=True):
        classes = _by_class(part)
        auc, precision = roc.DeLongPlacements.of(*classes).auc, roc.average_precision(*classes)
        rows.append({"split": split, "model": model, "auc": auc, "average_precision": precision})
    return pl.DataFrame(rows)


def pooled_curves(scores: pl.DataFrame) -> pl.DataFrame:
    """Each model's counts at each threshold, added over the splits."""
    curves = []
    for (model,), part in scores.group_by("model", maintain_order=True):
        curve = roc.curves(*_by_class(part))
        curve["precision"][0] = curve["precision"][1]
        curves.append(pl.DataFrame({"model": model, **curve}))
    return pl.concat(curves)


def _by_class(scores: pl.DataFrame) -> tuple[Floats, Floats]:
    labels, values = scores["is_site"].to_numpy(), scores["score"].to_numpy()
    return values[labels], values[~labels]


def thinned(curves: pl.DataFrame) -> pl.DataFrame:
    cell = (pl.col("fpr", "tpr", "precision") * CURVE_POINTS).round()
    return curves.filter(pl.struct("model", cell).is_first_distinct())


def summarise(splits: pl.DataFrame, curves: pl.DataFrame, fpr: float) -> pl.DataFrame:
    """A row a model. `fpr` is at the `sensitivity` that the full model has at the given rate."""
    precision = pl.col("average_precision")
    gain = precision - precision.filter(pl.col("model") == "pwm").first().over("split")
    # Nadeau and Bengio's correction: splits share training sites, so they are not independent.
    error = pl.std("gain") * (1 / pl.len() + 1 / (FOLDS - 1)).sqrt()
    means = (
        splits.with_columns(gain=gain)
        .group_by("model", maintain_order=True)
        .agg(pl.mean("auc", "average_precision", "gain"), gain_se=error)
    )
    # Where even the highest threshold passes more negatives, that threshold stands in.
    full = curves.filter(pl.col("tpr") > 0, model="full")
    sensitivity = full["tpr"][max(int((full["fpr"] <= fpr).sum()) - 1, 0)]
    reached = curves.filter(pl.col("tpr") >= sensitivity).group_by("model").agg(pl.min("fpr"))
    matched = means.with_columns(sensitivity=sensitivity)
    return matched.join(reached, "model", maintain_order="left")
