"""Running one job, so that its output appears whole and with a record of what it was made from."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from motifarena.errors import InputError
from motifarena.io.checksums import UNKNOWN, stamp_of, state_of
from motifarena.results.provenance import Provenance
from motifarena.results.publishing import publishing, states_under
from motifarena.study.job import PROVENANCE, Job


def run_job(
    step: Callable[..., None],
    settings: Path,
    inputs: Sequence[Path],
    output: Path | None,
    threads: int,
) -> None:
    """`output` is a Parquet file, a folder of the job's own, or by default the results."""
    job = Job.load(settings)
    if not (output or job.step):
        raise InputError("this step writes no results, so it needs an --output")
    output = output or job.results
    record = Provenance(
        job.name,
        read={file: state_of(file) for file in job.files_read()},
        after={name: Provenance.load(job.results / name).content for name in job.after},
    )
    with publishing(output, job.step, record) if job.step else _staging(output, record) as staged:
        step(replace(job, output=staged, threads=threads), *inputs)
        for file, state in record.read.items():
            if stamp_of(file) != state.stamp:  # There is no telling which version was read.
                record.read[file] = UNKNOWN


@contextmanager
def _staging(output: Path, record: Provenance) -> Iterator[Path]:
    record_path = output.with_name(output.name.removesuffix(".parquet") + PROVENANCE)
    if output.exists() and not record_path.exists():
        raise InputError("exists already, and is not this step's", output)
    folder = output.with_name(f".{output.name}.{os.getpid()}.partial")
    staged = folder / output.name
    (folder if output.suffix == ".parquet" else staged).mkdir(parents=True, exist_ok=True)
    try:
        yield staged
        record.written = states_under(folder)
        shutil.rmtree(output, ignore_errors=True)
        record_path.unlink(missing_ok=True)
        staged.replace(output)
        record.save(record_path)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
