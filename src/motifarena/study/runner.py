"""The command of every rule: `python -m motifarena.study.runner RESULTS DIGEST THREADS`."""

import gc
import logging
import os
import resource
import sys
import time
from importlib import import_module
from pathlib import Path

from motifarena.errors import InputError
from motifarena.study.work import Call, Work

log = logging.getLogger("motifarena")


def run_job(work: Work, digest: str, threads: int) -> None:
    """Do one job of the stored plan, and write its receipt."""
    from motifarena.study.job import Job
    from motifarena.study.survey import Survey

    survey, calls = work.read_plan()
    call = calls[digest]
    _start_log(work, call, digest)
    if call.publishes:
        work.retire(calls)
    module, name = call.function.split(":")
    function = getattr(import_module(module), name)
    job = Job(work, Survey.from_dict(survey), calls, digest, threads)
    started = time.process_time()
    gc.freeze()
    gc.enable()
    paths = function(job)
    costs = {
        "cpu_seconds": time.process_time(),
        "start_up_seconds": started,
        "peak_memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    }
    work.write_receipt(work.receipt(call.step, digest, call.publishes), paths, **costs)
    if call.publishes:
        work.retire(calls)
    log.info("done in %.1f CPU seconds", costs["cpu_seconds"])


def _start_log(work: Work, call: Call, digest: str) -> None:
    """Everything goes to the job's log; warnings and errors go to the user too."""
    path = Path(work.log(call.step, digest))
    path.parent.mkdir(parents=True, exist_ok=True)
    console = logging.StreamHandler()
    console.setLevel(logging.WARNING)
    for level in ("INFO", "WARNING", "ERROR"):
        logging.addLevelName(getattr(logging, level), level.lower())
    handlers = [console, logging.FileHandler(path, encoding="utf-8")]
    logging.basicConfig(format="%(levelname)s: %(message)s", handlers=handlers, force=True)
    logging.raiseExceptions = False
    log.setLevel(logging.INFO)
    log.info("%s %s", call.step, call.argument or "")


def main() -> None:
    results, digest, threads = sys.argv[1:]
    os.environ["POLARS_MAX_THREADS"] = threads
    # Imports make no garbage, and looking for some is a sixth of a job's start-up.
    gc.disable()
    try:
        run_job(Work(results), digest, int(threads))
    except (InputError, OSError) as error:
        for line in str(error).splitlines():
            log.error("%s", line)
        sys.exit(1)


if __name__ == "__main__":
    main()
