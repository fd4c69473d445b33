"""An evaluation's tables: how the models did, and what the full one looks at."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from motifarena.forest import evaluation
from motifarena.forest.examples import Examples
from motifarena.forest.structure import structure_tables
from motifarena.forest.training import Trainer
from motifarena.models.forest.model import ForestModel
from motifarena.parallel import Progress
from motifarena.study.stages.forest import ModelSettings

_PROFILE = {"characteristic": str, "position": float, "sites": float, "negatives": float}


@dataclass(frozen=True, eq=False)
class ForestEvaluation:
    model: ForestModel
    """The full model, trained on all the sites."""
    tables: Mapping[str, pl.DataFrame]
    """`summary`, `splits` and `curves` of held-out sites; `features`, `profiles` and `models`."""

    @property
    def summary(self) -> pl.DataFrame:
        return self.tables["summary"]


def evaluate_examples(
    examples: Examples,
    settings: ModelSettings,
    seed: int,
    threads: int | None = None,
    progress: Progress | None = None,
) -> ForestEvaluation:
    structure = structure_tables(settings.tables)
    scores = evaluation.held_out_scores(examples, structure, settings, seed, threads, progress)
    splits, curves = evaluation.measure_splits(scores), evaluation.pooled_curves(scores)
    trainer = Trainer(examples, structure, seed)
    model = trainer.grow("full", settings.trees, threads)
    about = {"origin": model.origin, "splits": settings.splits, "pwm": model.aligner.pwm.tolist()}
    tables = {
        "summary": evaluation.summarise(splits, curves, settings.fpr),
        "splits": splits,
        "curves": evaluation.thinned(curves),
        "features": model.feature_table(),
        "profiles": _profiles(trainer, model),
        "models": pl.DataFrame([about]),
    }
    named = {
        name: table.with_columns(gene=pl.lit(model.factor)).select("gene", *table.columns)
        for name, table in tables.items()
    }
    return ForestEvaluation(model, named)


def _profiles(trainer: Trainer, model: ForestModel) -> pl.DataFrame:
    """The mean of each chosen characteristic along the sites, and along the negatives."""
    labels, frames = trainer.examples.labels, [pl.DataFrame(schema=_PROFILE)]
    for name, table in model.tables.items():
        values = trainer.describer.profiles(name)
        middles = np.arange(len(values)) + (table.ndim + 1) / 2 - model.aligner.flank
        means = (values[:, side].mean(axis=1, dtype=float) for side in (labels, ~labels))
        frames.append(pl.DataFrame([[name] * len(values), middles, *means], _PROFILE, orient="col"))
    return pl.concat(frames)
