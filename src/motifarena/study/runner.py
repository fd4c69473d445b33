"""The command of every rule: `python -m motifarena.study.runner RESULTS DIGEST THREADS`."""

import gc
import logging
import os
import resource
import sys
import time
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path

from motifarena.errors import InputError
from motifarena.io.files import StrPath
from motifarena.study.job import Job
from motifarena.study.survey import Survey
from motifarena.study.work import Work

JobFunction = Callable[[Job], Iterable[Path]]

log = logging.getLogger("motifarena")


def load_job(results: StrPath, digest: str, threads: int) -> tuple[Job, JobFunction]:
    work = Work(results)
    survey, calls = work.read_plan()
    module, name = calls[digest].function.split(":")
    job = Job(work, Survey.from_dict(survey), calls, digest, threads)
    return job, getattr(import_module(module), name)


def run_job(job: Job, function: JobFunction) -> None:
    """Do the job, write its receipt, and remove the results that it makes obsolete."""
    work, call, start_up = job.work, job.calls[job.digest], time.process_time()
    if call.publishes:
        work.retire(job.calls)
    paths = function(job)
    work.write_receipt(
        work.receipt(call.step, job.digest, call.publishes),
        paths,
        start_up_seconds=start_up,
        cpu_seconds=time.process_time(),
        peak_memory=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    )
    if call.publishes:
        work.retire(job.calls)


def _start_log(job: Job) -> None:
    """Everything goes to the job's log; warnings and errors go to the user too."""
    call = job.calls[job.digest]
    path = Path(job.work.log(call.step, job.digest))
    path.parent.mkdir(parents=True, exist_ok=True)
    console = logging.StreamHandler()
    console.setLevel(logging.WARNING)
    for level in ("INFO", "WARNING", "ERROR"):
        logging.addLevelName(getattr(logging, level), level.lower())
    handlers: list[logging.Handler] = [console, logging.FileHandler(path, encoding="utf-8")]
    logging.basicConfig(format="%(levelname)s: %(message)s", handlers=handlers, force=True)
    logging.raiseExceptions = False
    log.setLevel(logging.INFO)
    log.info("%s %s", call.step, call.argument or "")


def main() -> None:
    results, digest, threads = sys.argv[1:]
    os.environ["POLARS_MAX_THREADS"] = threads
    try:
        # Imports make no garbage, and looking for some slows every job's start.
        gc.disable()
        job, function = load_job(results, digest, int(threads))
        gc.freeze()
        gc.enable()
        _start_log(job)
        run_job(job, function)
    except Exception as error:
        # Polars tells of a full disk with an error of its own.
        if not isinstance(error, InputError | OSError) and "(os error " not in str(error):
            log.info("the job crashed", exc_info=True)
            raise
        for line in str(error).splitlines():
            log.error("%s", line)
        sys.exit(1)
    log.info("done in %.1f CPU seconds", time.process_time())


if __name__ == "__main__":
    main()
