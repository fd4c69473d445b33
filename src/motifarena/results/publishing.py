"""Putting a step's files into the results: together, and never over a file of the user's."""

import json
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from motifarena.errors import InputError
from motifarena.io.checksums import UNKNOWN, FileState, if_unchanged, state_of
from motifarena.results.provenance import FOLDER, Provenance, record_name, records_in

_ADOPTED = "adopted"
_WRITTEN_WITHOUT_RECORDS = (
    "assay_agreement best_per_experiment best_per_gene embedding experiment_quality "
    "experiment_top_motifs experiments family_flows family_performance genes left_out "
    "library motif_performance motif_properties motifs origins property_trends ranks "
    "smallest_library top_motifs"
)


@contextmanager
def publishing(results: Path, step: str, record: Provenance) -> Iterator[Path]:
    """Yield an empty folder. Once the block has succeeded, its files replace the step's last."""
    _adopt(results)
    for leftover in (results / FOLDER).glob(f".{step}.*.partial"):
        shutil.rmtree(leftover, ignore_errors=True)
    staging = results / FOLDER / f".{step}.{os.getpid()}.partial"
    staging.mkdir(parents=True)
    try:
        yield staging
        record.written = states_under(staging)
        refuse_foreign(results, record.written, owned_files(results))
        path = results / record_name(step)
        earlier = Provenance.load(path).written
        # Claimed first, so that the files are known as ours after a kill at any moment.
        Provenance(written=dict.fromkeys(record.written, UNKNOWN) | earlier).save(path)
        for name in record.written:
            (results / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).replace(results / name)
        _remove(results, {name: earlier[name] for name in earlier.keys() - record.written.keys()})
        record.save(path)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def states_under(folder: Path) -> dict[str, FileState]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): state_of(path) for path in files}


def owned_files(results: Path) -> set[str]:
    """The results that a study has written, which a run may therefore replace."""
    records = records_in(results).values() or [_without_records(results)]
    return {name for record in records for name in record.written}


def refuse_foreign(results: Path, names: Iterable[str], owned: Collection[str]) -> None:
    for name in names:
        if name not in owned and os.path.lexists(results / name):
            cause = "is not a study's, and the results would replace it: move it"
            raise InputError(f"{cause}, or change `results`", results / name)


def retire(results: Path, steps: Collection[str]) -> None:
    """Remove the results of all but these steps."""
    records, kept = records_in(results), set(map(record_name, steps))
    needed = {name for each in kept & records.keys() for name in records[each].written}
    for name in records.keys() - kept:
        written = records[name].written
        _remove(results, {file: written[file] for file in written.keys() - needed})
        (results / name).unlink()


def _remove(results: Path, files: dict[str, FileState]) -> None:
    """One that the user has edited is the user's now."""
    for name, state in files.items():
        path = results / name
        inside = not Path(name).is_absolute() and ".." not in Path(name).parts
        if inside and (state == UNKNOWN or if_unchanged(path, state)):
            path.unlink(missing_ok=True)
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):
                    (results / parent).rmdir()


def _adopt(results: Path) -> None:
    """Record results that have no records, as outdated, before any of them is replaced."""
    if not records_in(results) and (record := _without_records(results)).written:
        record.written = {name: state_of(results / name) for name in record.written}
        record.save(results / record_name(_ADOPTED))


def _without_records(results: Path) -> Provenance:
    """Release 0.1 kept none: its core tables are known by name, and its stages' by receipts."""
    if not (results / "experiments.parquet").exists():
        return Provenance()
    names = [f"{table}.parquet" for table in _WRITTEN_WITHOUT_RECORDS.split()]
    names += ["best_per_gene.tsv", "best_per_experiment.tsv", "report.html"]
    names += ["library.meme", "smallest_library.meme"]
    names += [
        path.relative_to(results).as_posix() for path in results.glob("pairs/*/pairs.parquet")
    ]
    for receipt in results.glob("work/published/*.receipt"):
        with suppress(ValueError, KeyError):
            names += json.loads(receipt.read_bytes())["files"]
    return Provenance(written={name: UNKNOWN for name in names if (results / name).exists()})
