"""What the Snakefile calls: from Snakemake's config to a plan that is stored for the jobs."""

import atexit
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from motifarena.errors import InputError
from motifarena.study.config_file import ConfigFile
from motifarena.study.core_steps import plan_core_steps
from motifarena.study.home import EXAMPLE_GENOME, WORKFLOW_HOME
from motifarena.study.plan import Study
from motifarena.study.survey import Survey, take_survey
from motifarena.study.work import Work


@contextmanager
def plain_errors() -> Iterator[None]:
    """Stop at bad input with one line, where Snakemake would show a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        # Snakemake catches SystemExit too, and nothing has been started that needs closing.
        os._exit(1)


def open_study(values: Mapping[str, Any], workflow: Any) -> Study:
    """Plan the steps up to the tables. On a cluster's node, the run's own survey is used."""
    file = _config_file(values, workflow)
    config = file.config()
    if workflow.is_main_process:
        if EXAMPLE_GENOME in config.genomes.values() and not Path(EXAMPLE_GENOME).parent.exists():
            from motifarena.study.example import simulate_example

            simulate_example(Path(EXAMPLE_GENOME).parent)
        survey, _, problems = take_survey(config, file)
        if problems:
            raise problems[0]
    else:
        survey = Survey.from_dict(Work(config.results).read_plan()[0])
    study = Study(survey)
    plan_core_steps(study)
    return study


def store_plan(study: Study, workflow: Any) -> None:
    """Call this once every step is planned."""
    if not workflow.is_main_process:
        return
    work = study.work
    if not workflow.output_settings.dryrun:
        atexit.register(work.lock().close)
        work.write_plan(study.survey.as_dict(), study.calls)
    for job, call in study.calls.items():
        work.revoke_if_broken(study.receipt(job), call.publishes)
    if all(map(os.path.exists, study.targets)):
        print(f"note: the results in {work.results}/ are up to date", file=sys.stderr)


def drop_default_rate_limit(workflow: Any) -> None:
    """Under any limit, Snakemake polls once a second for each job that has ever finished.

    That is a tenth of a large study's CPU time, and no run nears the default of 100 a second.
    """
    limiter = workflow.scheduler.job_rate_limiter
    if limiter and (limiter.max_jobs, limiter.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


def _config_file(values: Mapping[str, Any], workflow: Any) -> ConfigFile:
    """The example is no default to merge into: it is used only where no study is given."""
    paths = [os.path.relpath(path) for path in workflow.configfiles]
    if "motifs" in values or "experiments" in values or paths:
        return ConfigFile.merged(values, list(dict.fromkeys(paths)))
    if os.path.exists("config/config.yaml"):
        file = ConfigFile.read("config/config.yaml")
    else:
        file = ConfigFile.read(WORKFLOW_HOME / "config/config.yaml")
        values = {"experiments": str(WORKFLOW_HOME / file.values["experiments"]), **values}
    file.values = {**file.values, **values}
    return file
