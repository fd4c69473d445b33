"""What the Snakefile calls: from Snakemake's config to a study, and the start of a run."""

import atexit
import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from motifarena.errors import InputError
from motifarena.io.files import StrPath
from motifarena.study.config_file import ConfigFile
from motifarena.study.home import EXAMPLE_GENOME, WORKFLOW_HOME
from motifarena.study.last_run import lock, read_last_run, write_last_run
from motifarena.study.plan import Study
from motifarena.study.survey import Survey, take_survey

RUNNING = "MOTIFARENA_RUNNING"
"""A run names its results in this variable, which the jobs that it submits inherit."""


@contextmanager
def plain_errors() -> Iterator[None]:
    """Stop at bad input with one line, where Snakemake would show a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        if isinstance(error, OSError):
            error = InputError(error.strerror or str(error), error.filename)
        print(f"error: {error}", file=sys.stderr, flush=True)
        # Snakemake catches SystemExit too, and nothing has been started that needs closing.
        os._exit(1)


def open_study(values: Mapping[str, Any], files: Sequence[StrPath], main_folder: StrPath) -> Study:
    """From Snakemake's config, the files that it was read from, and the main Snakefile's folder."""
    running = json.loads(os.environ.get(RUNNING, "{}"))
    if running.get("directory") == os.getcwd():
        survey = Survey.from_dict(read_last_run(Path(running["results"]))["survey"])
        return Study(survey, is_submitted=True)
    redo = values.get("redo", [])
    file = _config_file({key: value for key, value in values.items() if key != "redo"}, files)
    config = file.config()
    if EXAMPLE_GENOME in config.genomes.values() and not Path(EXAMPLE_GENOME).parent.exists():
        from motifarena.study.example import simulate_example

        simulate_example(Path(EXAMPLE_GENOME).parent)
    survey, _, problems = take_survey(config, file, missing_ok=not _is_ours(main_folder))
    if problems:
        raise problems[0]
    return Study(survey, redo=list(map(str, redo if isinstance(redo, list) else [redo])))


def start_run(study: Study, main_folder: StrPath) -> None:
    """Hold the results until this process ends, and store what its jobs and `clean` will ask."""
    held = ExitStack()
    held.enter_context(lock(study.results))
    atexit.register(held.close)
    write_last_run(study.results, study.survey.as_dict(), list(study.jobs))
    if _is_ours(main_folder):
        os.environ[RUNNING] = json.dumps({"directory": os.getcwd(), "results": str(study.results)})


def growing(amount: float) -> Callable[[Any, int], int]:
    """A rule's memory or run time, doubled at each retry."""
    return lambda wildcards, attempt: round(amount * 2 ** (attempt - 1))


def _is_ours(folder: StrPath) -> bool:
    """Whether the workflow runs by itself, and not within another."""
    home = WORKFLOW_HOME.resolve()
    return Path(folder).resolve() in (home, home / "workflow")


def _config_file(values: Mapping[str, Any], files: Sequence[StrPath]) -> ConfigFile:
    """The example is no default to merge into: it is used only where no study is given."""
    paths = [os.path.relpath(path) for path in files]
    if "motifs" in values or "experiments" in values or paths:
        return ConfigFile.merged(values, list(dict.fromkeys(paths)))
    if os.path.exists("config/config.yaml"):
        file = ConfigFile.read("config/config.yaml")
    else:
        file = ConfigFile.read(WORKFLOW_HOME / "config/config.yaml")
        values = {"experiments": str(WORKFLOW_HOME / file.values["experiments"]), **values}
    file.values = {**file.values, **values}
    return file
