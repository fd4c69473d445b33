"""The stage's jobs: one for each experiment and one for the known sites, then the tables."""

from motifarena.errors import InputError
from motifarena.results.versions import FOREST_VERSION
from motifarena.study.plan import Step, Study, Task
from motifarena.study.stages.forest import ForestSettings, ModelSettings


def plan_forests(study: Study) -> tuple[Step, Step]:
    settings = study.config.forest
    assert settings
    tables = [study.fingerprint(table) for table in settings.tables]
    options = settings.model_dump(include=set(ModelSettings.model_fields))
    shared = (options, tables, study.config.seed, FOREST_VERSION)
    tasks = [
        Task(name, [study.prepare_job(name), study.steps["selection"]], shared)
        for name in _experiments(study, settings)
    ]
    if settings.sites:
        genome = [study.genome_job(settings.genome)] if study.config.genomes else []
        tasks.append(
            Task(None, genome, (shared, study.fingerprint(settings.sites), settings.factors))
        )
    if not tasks:
        raise InputError("forest: needs `sites`, or a ChIP-seq experiment in the sheet")
    grow = study.scatter("grow_forests", "motifarena.forest.stage:grow", tasks)
    return grow, study.step("forest", "motifarena.forest.stage:gather", [grow])


def _experiments(study: Study, settings: ForestSettings) -> list[str]:
    chipseq = [name for name, row in study.survey.rows.items() if row["assay"] == "chipseq"]
    if settings.experiments is None:
        return [] if settings.sites else chipseq
    for name in settings.experiments:
        if name not in chipseq:
            raise InputError(f"forest.experiments: the sheet has no ChIP-seq experiment {name!r}")
    return list(dict.fromkeys(settings.experiments))
