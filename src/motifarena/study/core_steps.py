"""The steps of every study, from users' files to the tables."""

from motifarena.assays.contrast import ContrastSettings
from motifarena.io import sources
from motifarena.results.versions import PREPARATION_VERSION, READING_VERSION, SCORING_VERSION
from motifarena.study.plan import Batch, Study, Task
from motifarena.study.survey import ANNOTATION_KEYS

_PREPARING, _SCORING = "motifarena.study.preparing", "motifarena.study.scoring"


def plan_core_steps(study: Study) -> None:
    config = study.config
    annotations = [part for key in ANNOTATION_KEYS for part in getattr(config, key) or ()]
    downloads = _plan_downloads(study, annotations)

    def reading(argument: str | None, source: sources.Source) -> Task:
        after = [downloads[url] for url in sources.urls(source)]
        return Task(argument, after, (study.fingerprint(source), READING_VERSION))

    genomes = [reading(*genome) for genome in config.genomes.items()]
    study.scatter("genome", f"{_PREPARING}:index", genomes)
    collections = [reading(*collection) for collection in sorted(config.motifs.items())]
    collect = study.scatter("collect", f"{_SCORING}:collect", collections)
    tables = [reading(None, getattr(config, key) or ()) for key in ANNOTATION_KEYS]
    after = [collect, *(job for table in tables for job in table.after)]
    motifs = study.scatter("motifs", f"{_SCORING}:annotate", [Task(None, after, tables)])

    batches = [_preparing(study, batch, downloads) for batch in study.batches]
    prepare = study.scatter("prepare", f"{_PREPARING}:prepare", batches)
    tiles = []
    for batch, prepared in zip(study.batches, prepare.digests, strict=True):
        uses = config.protocol(batch.assay), config.pseudocount, SCORING_VERSION
        tiles += [Task(batch, [prepared, collection], uses) for collection in collect.digests]
    score = study.scatter("score", f"{_SCORING}:score", tiles)

    uses_of_tables = study.survey.rows, config.benchmark_settings()
    study.step("tables", "motifarena.study.assemble:run", [motifs, prepare, score], uses_of_tables)


def _plan_downloads(study: Study, annotations: list[str]) -> dict[str, str]:
    """The job of each URL."""
    config = study.config
    lists = [*config.motifs.values(), *config.genomes.values(), *study.survey.urls.values()]
    urls = sorted({url for source in [*lists, annotations] for url in sources.urls(source)})
    step = study.scatter("download", f"{_PREPARING}:download", map(Task, urls))
    return dict(zip(urls, step.digests, strict=True))


def _preparing(study: Study, batch: Batch, downloads: dict[str, str]) -> Task:
    survey, settings = study.survey, study.config.protocol(batch.assay)
    genomes = sorted({survey.rows[name]["genome"] for name in batch.names} - {""})
    urls = [url for name in batch.names for url in survey.urls.get(name, ())]
    uses = (
        [survey.digests[name] for name in batch.names],
        settings.model_dump(mode="json", exclude={"top_fractions"}),
        study.config.seed if isinstance(settings, ContrastSettings) else None,
        PREPARATION_VERSION,
    )
    return Task(batch, [*map(study.genome_job, genomes), *(downloads[url] for url in urls)], uses)
