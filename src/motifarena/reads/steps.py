"""What the steps from reads to peaks share: their programs, their counts and their failures."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import wraps
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from motifarena.errors import InputError
from motifarena.study.job import REFUSED, Job

Counts = dict[str, Any]
_PROGRAMS = {"cutadapt": "cutadapt", "BWA": "pybwa", "MACS3": "MACS3"}
_OF_THE_MACHINE = ("MemoryError", "No space left", "quota exceeded", "[Errno")


def step(work: Callable[[Job], Counts]) -> Callable[[Job], None]:
    """Store a step's counts, or why its reads are refused, which later steps then pass on.

    So bad reads fail their experiments, and no job.
    """

    @wraps(work)
    def run(job: Job) -> None:
        if absent := [name for name, module in _PROGRAMS.items() if not find_spec(module)]:
            raise InputError(f"reads need {', '.join(absent)}: pip install 'motifarena[reads]'")
        try:
            for folder in job.folders:
                if (folder / REFUSED).exists():
                    raise InputError((folder / REFUSED).read_text(encoding="utf-8"))
            (job.output / "counts.json").write_text(json.dumps(work(job)))
        except InputError as error:
            if error.is_transient:
                raise
            shutil.rmtree(job.output)
            job.output.mkdir()
            (job.output / REFUSED).write_text(str(error), encoding="utf-8")
            job.log(str(error))

    return run


def counts_in(folder: Path) -> Counts:
    counts: Counts = json.loads((folder / "counts.json").read_bytes())
    return counts


def run_program(job: Job, package: str, command: str, *arguments: object) -> str:
    """Run one that is installed beside this Python. Gives its last words if the input is bad."""
    words = [str(argument) for argument in arguments]
    job.log(" ".join([command, *words]))
    script = [sys.executable, "-m", command] if package == command else [_script(package, command)]
    done = subprocess.run([*script, *words], capture_output=True, text=True, errors="replace")
    job.log(done.stdout + done.stderr)
    last = "".join(done.stderr.strip().splitlines()[-1:])
    if done.returncode < 0 or (done.returncode and any(s in done.stderr for s in _OF_THE_MACHINE)):
        raise OSError(f"{command} was stopped ({done.returncode}): {last}")
    return done.stderr.strip() or "it failed" if done.returncode else ""


def _script(package: str, command: str) -> str:
    """A job's PATH need not hold the environment that it runs in."""
    from importlib.metadata import files

    return next((str(f.locate()) for f in files(package) or () if f.name == command), command)
