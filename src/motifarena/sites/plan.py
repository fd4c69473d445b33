"""The stage's jobs: a scan, an evaluation on known sites, or both."""

from motifarena.study.job import Job
from motifarena.study.plan import Study
from motifarena.study.stages.sites import SitesSettings


def plan_scan(study: Study, motifs: Job, settings: SitesSettings) -> Job:
    used = settings.model_dump(include={"scan", "pvalue", "clusters", "background", "regions"})
    return study.step(
        "scan",
        {"sites": used},
        after=[motifs, *(["tables", "analyses"] if settings.scan == "library" else [])],
        files=study.survey.files(settings.scanned_files()),
        genomes=[study.genome(settings.genome)],
    )


def plan_evaluation(study: Study, settings: SitesSettings) -> Job:
    used = settings.model_dump(exclude={"scan", "pvalue", "clusters"})
    return study.step(
        "site_accuracy",
        {"sites": used, "seed": study.config.seed},
        files=study.survey.files([*settings.scanned_files(), *settings.evaluated_files()]),
        genomes=[study.genome(settings.genome)],
    )
