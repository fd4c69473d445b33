"""The jobs of every study, from users' files to the tables."""

from importlib.metadata import version
from pathlib import PurePosixPath
from typing import NamedTuple

from motifarena.assays.registry import ASSAYS
from motifarena.io import sources
from motifarena.results.versions import READING_VERSION, SCORING_VERSION
from motifarena.study.digests import cut_batches
from motifarena.study.job import Job
from motifarena.study.plan import Study
from motifarena.study.survey import ANNOTATION_KEYS


class Batch(NamedTuple):
    assay: str
    names: list[str]
    prepared: Job
    tiles: list[Job]
    """One for each collection."""


class Tiles(NamedTuple):
    collections: list[Job]
    motifs: Job
    batches: list[Batch]
    tables: Job


def plan_tiles(study: Study) -> Tiles:
    config = study.config
    collections = [_reading(study, name) for name in sorted(config.motifs)]
    annotations = {key: getattr(config, key) for key in ANNOTATION_KEYS}
    tables = [file for source in annotations.values() for file in study.survey.files(source or ())]
    motifs = study.job("motifs", "all", annotations, files=tables, after=collections)
    batches = [
        _batch(study, assay, batch, collections)
        for assay, names in study.names_by_assay().items()
        for batch in cut_batches(names, config.batch_size(assay))
    ]
    listed = [
        [assay, names, prepared.name, [tile.name for tile in tiles]]
        for assay, names, prepared, tiles in batches
    ]
    gathering = study.step(
        "tables",
        {
            "config": config.benchmark_settings(),
            "experiments": list(study.survey.rows.values()),
            "batches": listed,
        },
        after=[*collections, motifs, *(job for b in batches for job in (b.prepared, *b.tiles))],
        files=tables,
    )
    return Tiles(collections, motifs, batches, gathering)


def _reading(study: Study, name: str) -> Job:
    source = study.config.motifs[name]
    settings = {"collection": name, "source": source, "version": READING_VERSION}
    if any(map(sources.is_release, sources.split(source))):
        settings["pyjaspar"] = version("pyjaspar")
    return study.job("collections", name[:60], settings, files=study.survey.files(source))


def _batch(study: Study, assay: str, names: list[str], collections: list[Job]) -> Batch:
    config, protocol = study.config, study.config.protocol(assay)
    preparation = ASSAYS[assay].preparation(protocol, config.seed)
    prepared = study.job_on(names, f"prepared/{assay}", preparation)
    scoring = {
        "assay": assay,
        "names": names,
        "protocol": protocol.model_dump(mode="json"),
        "pseudocount": config.pseudocount,
        "version": SCORING_VERSION,
    }
    folder = f"shards/{assay}/{PurePosixPath(prepared.name).name}"
    tiles = [
        study.job(
            folder, PurePosixPath(collection.name).name, scoring, after=[collection, prepared]
        )
        for collection in collections
    ]
    return Batch(assay, names, prepared, tiles)
