"""The study's one split, as the jobs that learn or test see it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.registry import ASSAYS
from motifarena.assays.store import load_prepared
from motifarena.genomics.prepared import Prepared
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
    prepared = load_prepared(prepared_path(batch, experiment.name))
    return split_prepared(prepared, experiment, job.settings, job.resources(experiment), **training)


def split_prepared(
    prepared: Prepared,
    experiment: Experiment,
    split: Mapping[str, Any],
    resources: Resources,
    **training: Any,
) -> Parts:
    """`split` holds the `split_settings`."""
    assay = ASSAYS[experiment.assay]
    if prepared.data is None or not assay.can_split:
        return Parts(None, None, "")
    settings = assay.settings.model_validate(split["protocol"])

    def part(is_held_out: bool, **options: Any) -> Any | None:
        which = SplitPart(is_held_out, split["held_out"], split["seed"])
        return assay.part(which, prepared, experiment, settings, resources, **options)

    return Parts(part(False, **training), part(True), assay.split_by(experiment, prepared.summary))
