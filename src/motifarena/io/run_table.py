"""ENA's and SRA's tables of runs, which tell what a file named by accession was submitted as."""

import re
from pathlib import PurePosixPath

from motifarena.errors import InputError
from motifarena.io.delimited import read_delimited
from motifarena.io.files import StrPath

ACCESSION = re.compile(r"[DES]RR\d+")

_NAMES = (
    "submitted_ftp",
    "run_alias",
    "library_name",
    "sample_alias",
    "sample_name",
    "experiment_alias",
    "sample_title",
)


def read_run_names(path: StrPath) -> dict[str, list[str]]:
    """The names of each run, the submitted file's first. Empty if this is no table of runs."""
    try:
        synonyms = {"Run": "run_accession"}
        rows = list(read_delimited(path, ["run_accession"], _NAMES, synonyms=synonyms))
    except InputError:
        return {}
    runs = {}
    for _, cells in (row for row in rows if ACCESSION.fullmatch(row.cells["run_accession"])):
        cells["submitted_ftp"] = PurePosixPath(cells["submitted_ftp"].partition(";")[0]).name
        runs[cells["run_accession"]] = [cells[name] for name in _NAMES if cells[name]]
    return runs
