"""The stage's jobs. Learning is apart from scoring, so that a new collection does not repeat it."""

from pathlib import PurePosixPath

from motifarena.assays.registry import ASSAYS
from motifarena.errors import InputError
from motifarena.results.versions import DISCOVERY_VERSION, SCORING_VERSION
from motifarena.study.job import Job
from motifarena.study.parts import split_settings
from motifarena.study.plan import Study
from motifarena.study.stages.discovery import DiscoverySettings
from motifarena.study.tiles import Batch, Tiles


def plan_discovery(
    study: Study, tiles: Tiles, settings: DiscoverySettings
) -> tuple[list[Job], list[Job], Job]:
    """The jobs that learn, those that score the held-out parts, and the one that compares."""
    config = study.config
    for name in settings.agree_with:
        if name not in study.survey.rows or not study.survey.rows[name]["genome"]:
            raise InputError(f"discovery.agree_with: the sheet has no ChIP-seq experiment {name!r}")
    batches = [batch for batch in tiles.batches if ASSAYS[batch.assay].can_split]
    if not batches:
        raise InputError("discovery: no experiment of the sheet has sequences to learn from")
    learning = [_learning(study, batch, settings) for batch in batches]
    scoring = [
        study.job(
            f"held_out/{batch.assay}",
            PurePosixPath(learnt.name).name,
            {
                "assay": batch.assay,
                "protocol": learnt.settings["protocol"],
                "pseudocount": config.pseudocount,
                "version": SCORING_VERSION,
            },
            after=[tiles.motifs, learnt],
        )
        for batch, learnt in zip(batches, learning, strict=True)
    ]
    used = {
        "config": config.benchmark_settings() | {"discovery": settings.model_dump(mode="json")},
        "discovered": [job.name for job in learning],
        "held_out": [job.name for job in scoring],
    }
    return learning, scoring, study.step("discovery", used, after=["tables", *learning, *scoring])


def _learning(study: Study, batch: Batch, settings: DiscoverySettings) -> Job:
    second_lists = {name: each for name, each in settings.agree_with.items() if name in batch.names}
    used = {
        "discovery": settings.model_dump(mode="json") | {"agree_with": second_lists},
        **split_settings(study.config, batch.assay),
        "version": DISCOVERY_VERSION,
    }
    files = study.survey.files(list(second_lists.values()))
    return study.job_on(batch.names, f"discovered/{batch.assay}", used, files, [batch.prepared])
