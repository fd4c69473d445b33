"""The study's one split, as the jobs that learn or test see it."""

from pathlib import Path
from typing import Any, NamedTuple

from motifarena.assays.experiment import Experiment
from motifarena.assays.registry import ASSAYS
from motifarena.assays.store import load_prepared, load_summary
from motifarena.genomics.splits import SplitPart
from motifarena.results.versions import SPLIT_VERSION
from motifarena.study.config import Config
from motifarena.study.job import Job
from motifarena.study.preparing import prepared_path


class Parts(NamedTuple):
    """Each is of its assay's `data_type`, or None if nothing is in it."""

    training: Any | None
    held_out: Any | None
    split_by: str
    """Two experiments of an assay hold out the same data only if this is the same."""


def split_settings(config: Config, assay: str) -> dict[str, Any]:
    """What a job needs, beside its experiments, to split them."""
    return {
        "protocol": config.protocol(assay).model_dump(mode="json"),
        "held_out": config.held_out,
        "seed": config.seed,
        "split_version": SPLIT_VERSION,
    }


def split_experiment(job: Job, experiment: Experiment, batch: Path, **training: Any) -> Parts:
    """Of an experiment in a prepared batch. The keywords of `Assay.part` shape what is learnt."""
    summary = load_summary(prepared_path(batch, experiment.name))
    return Parts(
        part_of(job, experiment, batch, is_held_out=False, **training),
        part_of(job, experiment, batch, is_held_out=True),
        ASSAYS[experiment.assay].split_by(experiment, summary),
    )


def part_of(
    job: Job, experiment: Experiment, batch: Path, *, is_held_out: bool, **options: Any
) -> Any | None:
    assay, whole = ASSAYS[experiment.assay], load_prepared(prepared_path(batch, experiment.name))
    settings = assay.settings.model_validate(job.settings["protocol"])
    part = SplitPart(is_held_out, job.settings["held_out"], job.settings["seed"])
    return assay.part(part, whole, experiment, settings, job.resources(experiment), **options)
