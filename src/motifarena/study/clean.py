"""Removing the work of earlier settings."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from motifarena.errors import InputError
from motifarena.io.files import StrPath
from motifarena.results.provenance import Provenance, records_in
from motifarena.study.job import PROVENANCE, SETTINGS
from motifarena.study.last_run import lock, read_last_run

_PARTIAL = re.compile(r"\..+\.\d+\.partial")


def clean_results(results: StrPath = "results", *, dry_run: bool = False) -> dict[Path, int]:
    """Remove the shards and other work that neither the results nor the last run have used.

    Gives each file with its size. Only files that a job's record lists are touched.
    """
    folder = Path(results)
    if not (records_in(folder) or read_last_run(folder)):
        raise InputError("holds no study: run one first", folder)
    with lock(folder):
        paths = sorted({*_unused(folder), *_partial(folder)})
        sizes = {path: path.lstat().st_size for path in paths if os.path.lexists(path)}
        for path in () if dry_run else sizes:
            path.unlink()
            with suppress(OSError):
                os.removedirs(path.parent)
    return sizes


def _unused(results: Path) -> Iterator[Path]:
    records = list(records_in(results).values())
    needed = {*read_last_run(results).get("jobs", ()), *(record.settings for record in records)}
    while records:
        earlier = {name for record in records for name in record.after}
        needed |= {name.removesuffix(PROVENANCE) for name in earlier}
        records = [Provenance.load(results / name) for name in earlier]
    for settings in results.glob(f"work/**/*{SETTINGS}"):
        name = settings.relative_to(results).as_posix().removesuffix(SETTINGS)
        if name not in needed:
            provenance, label = results / (name + PROVENANCE), name.removeprefix("work/")
            yield from (settings, provenance, results / name / ".snakemake_timestamp")
            yield from (settings.parent / file for file in Provenance.load(provenance).written)
            yield from (results / f"logs/{label}.log", results / f"benchmarks/{label}.tsv")


def _partial(results: Path) -> Iterator[Path]:
    """What killed jobs have left."""
    for path in results.glob("**/.*.partial"):
        if _PARTIAL.fullmatch(path.name):
            yield from (each for each in (path, *path.rglob("*")) if not each.is_dir())
