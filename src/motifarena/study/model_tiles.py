"""The jobs of a model that is no matrix: one that runs it, if it is a program, and its tile."""

from pathlib import Path, PurePosixPath
from typing import Any

from motifarena.study.digests import labelled
from motifarena.study.job import FAILED, Job
from motifarena.study.plan import Study
from motifarena.study.stages.models import ModelEntry


def plan_model_tile(
    study: Study, name: str, entry: ModelEntry, scoring: dict[str, Any], whole: Job, prepared: Job
) -> Job:
    """Measure an entry on a `prepared` batch, which is the `whole` or its held-out part."""
    settings = scoring | {"model": name, "kind": entry.kind, "batch": prepared.name, "scores": ""}
    settings["split"] = study.sections("held_out", "seed") if entry.trained else None
    if entry.trained and entry.kind == "files":
        settings["genomes"] = {x: study.survey.rows[x]["genome"] for x in scoring["names"]}
    files, after = study.survey.files(entry.sources), [prepared]
    if entry.is_program:
        # An untrained program runs once: its scores of all sequences serve the held-out part too.
        running = _running(study, name, entry, scoring, prepared if entry.trained else whole)
        settings["scores"], files, after = running.name, [], [prepared, running]
    label = f"{name[:30]}-{PurePosixPath(prepared.name).name}"
    settings["sources"] = entry.files or entry.scores
    return study.job(f"model_shards/{scoring['assay']}", label, settings, files=files, after=after)


def _running(
    study: Study, name: str, entry: ModelEntry, scoring: dict[str, Any], prepared: Job
) -> Job:
    settings = entry.model_dump(include={"function", "command", "conda", "needs"}) | {
        "assay": scoring["assay"],
        "batch": prepared.name,
        "genes": {each: list(study.survey.rows[each]["genes"]) for each in scoring["names"]},
    }
    job = study.job(
        f"scores/{labelled(name)}/{scoring['assay']}",
        PurePosixPath(prepared.name).name,
        settings,
        files=[*study.survey.files(entry.sources), *entry.files_in_command()],
        after=[prepared],
    )
    job.is_forced = Path(job.path, FAILED).exists()  # The cause may have passed.
    return job
