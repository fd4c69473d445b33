"""The jobs of every study, from users' files to the tables."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from motifarena.assays.registry import ASSAYS
from motifarena.io import sources
from motifarena.results.provenance import HELD_OUT
from motifarena.results.versions import READING_VERSION, SCORING_VERSION
from motifarena.study.digests import cut_batches
from motifarena.study.job import Job
from motifarena.study.model_tiles import plan_model_tile
from motifarena.study.plan import Study
from motifarena.study.roster import roster_of
from motifarena.study.stages.models import ModelEntry
from motifarena.study.survey import ANNOTATION_KEYS


class Batch(NamedTuple):
    assay: str
    names: list[str]
    prepared: Job
    tiles: list[Job]
    """One for each collection."""
    model_tiles: list[Job]
    """One for each other entry of `models` that scores any of these experiments."""


class Tiles(NamedTuple):
    collections: list[Job]
    motifs: Job
    batches: list[Batch]
    tables: Job


def plan_tiles(study: Study) -> Tiles:
    """Of all the data, which no trained model may be tested on."""
    config, roster = study.config, roster_of(study.survey)
    read = {name: _reading(study, name, entry) for name, entry in roster.collections.items()}
    annotations = {key: getattr(config, key) for key in ANNOTATION_KEYS}
    motifs = study.job(
        "motifs", "all", annotations, files=_annotations(study), after=[*read.values()]
    )
    untrained = roster.untrained()
    collections = {name: read[name] for name in untrained.collections}
    batches = [
        plan_batch(
            study, assay, batch, _preparing(study, assay, batch), collections, untrained.models
        )
        for assay, names in study.names_by_assay().items()
        for batch in cut_batches(names, config.batch_size(assay))
    ]
    return Tiles(
        [*read.values()], motifs, batches, plan_tables(study, motifs, collections, batches)
    )


def plan_tables(
    study: Study,
    motifs: Job,
    collections: Mapping[str, Job],
    batches: list[Batch],
    *,
    held_out: bool = False,
    untested: Sequence[tuple[str, str]] = (),
) -> Job:
    """`untested` are the trained models, each with an experiment that has no held-out part."""
    names = {name for batch in batches for name in batch.names}
    models = sorted({tile.settings["model"] for batch in batches for tile in batch.model_tiles})
    split = study.sections("held_out") if held_out else {}
    settings = {
        "config": study.config.benchmark_settings() | split,
        "folder": HELD_OUT if held_out else "",
        "experiments": [row for name, row in study.survey.rows.items() if name in names],
        "collections": list(collections),
        "batches": [
            [b.assay, b.names, b.prepared.name, [t.name for t in b.tiles]] for b in batches
        ],
        "model_tiles": [[tile.name for tile in batch.model_tiles] for batch in batches],
        "untested": untested,
        "genes": {name: getattr(study.config.models.get(name), "genes", None) for name in models},
    }
    jobs = (job for b in batches for job in (b.prepared, *b.tiles, *b.model_tiles))
    return study.step(
        f"{HELD_OUT}_tables" if held_out else "tables",
        settings,
        after=[*collections.values(), motifs, *jobs],
        files=_annotations(study),
    )


def _annotations(study: Study) -> list[str]:
    tables = (getattr(study.config, key) or () for key in ANNOTATION_KEYS)
    return [file for table in tables for file in study.survey.files(table)]


def _reading(study: Study, name: str, entry: ModelEntry) -> Job:
    source = entry.files or []
    settings = {"collection": name, "source": source, "version": READING_VERSION}
    if any(map(sources.is_release, sources.split(source))):
        settings["pyjaspar"] = version("pyjaspar")
    return study.job("collections", name[:60], settings, files=study.survey.files(source))


def _preparing(study: Study, assay: str, names: list[str]) -> Job:
    preparation = ASSAYS[assay].preparation(study.config.protocol(assay), study.config.seed)
    return study.job_on(names, f"prepared/{assay}", preparation)


def plan_batch(
    study: Study,
    assay: str,
    names: list[str],
    whole: Job,
    collections: Mapping[str, Job],
    models: Mapping[str, ModelEntry],
    held_out: Job | None = None,
) -> Batch:
    """Score a batch that is prepared `whole`, or else its `held_out` part."""
    config, protocol, prepared = study.config, study.config.protocol(assay), held_out or whole
    scoring = {
        "assay": assay,
        "names": names,
        "protocol": protocol.model_dump(mode="json"),
        "pseudocount": config.pseudocount,
        "version": SCORING_VERSION,
    }
    folder = (
        f"{'held_out_shards' if held_out else 'shards'}/{assay}/{PurePosixPath(prepared.name).name}"
    )
    tiles = [_tile(study, folder, scoring, each, prepared) for each in collections.values()]
    model_tiles = [
        plan_model_tile(study, name, entry, scoring | {"names": taken}, whole, prepared)
        for name, entry in models.items()
        if (taken := list(filter(entry.takes, names)))
    ]
    return Batch(assay, names, prepared, tiles, model_tiles)


def _tile(study: Study, folder: str, scoring: dict[str, Any], collection: Job, batch: Job) -> Job:
    label, assay, sites = PurePosixPath(collection.name).name, scoring["assay"], []
    if count := ASSAYS[assay].sites_wanted(study.config.protocol(assay)):
        # Nothing of the batch is in their names, so all batches share these jobs.
        used = {
            "collection": f"{collection.name}.parquet",
            "count": count,
            "version": SCORING_VERSION,
        }
        sites = [
            study.job("best_sites", label, used, genomes=[genome], after=[collection])
            for genome in batch.genomes
        ]
        scoring = scoring | {"best_sites": [job.name for job in sites]}
    return study.job(folder, label, scoring, after=[collection, batch, *sites])
