"""The second set of tables: every contestant on the held-out part, where trained ones may meet."""

from pathlib import Path

from motifarena.assays.registry import ASSAYS
from motifarena.assays.store import load_prepared, save_prepared
from motifarena.errors import InputError
from motifarena.genomics.prepared import Prepared, size_of
from motifarena.models.fitting.training_set import MIN_SEQUENCES
from motifarena.study.job import Job
from motifarena.study.parts import part_of, split_settings
from motifarena.study.plan import Study
from motifarena.study.preparing import prepared_path
from motifarena.study.roster import roster_of
from motifarena.study.tiles import Tiles, plan_batch, plan_tables


def plan_held_out(study: Study, whole: Tiles) -> Tiles | None:
    """None if no model is trained."""
    roster = roster_of(study.survey)
    if roster == roster.untrained():
        return None
    collections = dict(zip(roster.collections, whole.collections, strict=True))
    batches, untested = [], []
    for assay, names, prepared, *_ in whole.batches:
        if ASSAYS[assay].can_split:
            settings = split_settings(study.config, assay)
            part = study.job_on(names, f"held_out_parts/{assay}", settings, after=[prepared])
            batches.append(
                plan_batch(study, assay, names, prepared, collections, roster.models, part)
            )
        elif ASSAYS[assay].is_all_held_out:
            batches.append(plan_batch(study, assay, names, prepared, collections, roster.models))
        else:
            untested += [
                (model, name)
                for model, entry in roster.models.items()
                for name in names
                if entry.trained and entry.takes(name)
            ]
    if not batches:
        raise InputError("models: no experiment has a held-out part to test a trained model on")
    tables = plan_tables(
        study, whole.motifs, collections, batches, held_out=True, untested=untested
    )
    return whole._replace(batches=batches, tables=tables)


def hold_out(job: Job, batch: Path) -> None:
    """Store the held-out part of each experiment of a batch, as if it were all of it."""
    for experiment in job.experiments:
        _, summary = whole = load_prepared(prepared_path(batch, experiment.name))
        data = part_of(whole, experiment, job.settings, job.resources(experiment), is_held_out=True)
        if data and size_of(data) >= MIN_SEQUENCES:
            summary = summary.of_part(data)
        elif summary.status == "ok":
            cause = f"fewer than {MIN_SEQUENCES} sequences are held out"
            data, summary = None, summary._replace(status="skipped", message=cause)
        save_prepared(Prepared(data, summary), prepared_path(job.output, experiment.name))
