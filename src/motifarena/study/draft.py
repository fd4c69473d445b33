"""Drafting a sheet from files' contents and names. What they do not tell stays blank."""

import glob
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from motifarena.assays.assay import Assay
from motifarena.assays.drafting import DraftFile, DraftRow
from motifarena.assays.registry import ASSAYS
from motifarena.assays.selex_names import LIGAND
from motifarena.errors import InputError
from motifarena.io import sources
from motifarena.io.run_table import ACCESSION, read_run_names
from motifarena.parallel import Progress
from motifarena.wording import first_few

_TABLE = re.compile(r"(?i)\.(txt|[ct]sv|xlsx)(\.gz)?$")

log = logging.getLogger(__name__)


class Draft(NamedTuple):
    sheet: pl.DataFrame
    left_out: list[InputError]
    """Why each file that is in no row is not."""


def draft_sheet(files: sources.Source, progress: Progress | None = None) -> Draft:
    """A row for each experiment in `files`: paths, folders, globs or URLs."""
    spellings = {file.path: file for file in _files(files)}
    found = _named_by_run_table([spellings[path] for path in sources.distinct(spellings)])
    rows: list[DraftRow] = []
    pooled = defaultdict(list)
    left_out: list[InputError] = []
    for done, file in enumerate(found, 1):
        try:
            assay = _assay_of(file)
            rows += (own := assay.draft(file))
            if not own:
                pooled[assay].append(file)
        except InputError as error:
            left_out.append(error)
        if progress:
            progress(done, len(found))
    for assay, together in pooled.items():
        rows += assay.draft_pooled(together, left_out)
    if not rows:
        reason = f" ({left_out[0]})" if left_out else ""
        raise InputError(f"found no experiment among the files{reason}")
    _name_apart(rows)
    for question in dict.fromkeys(row.question for row in rows if row.question):
        asked = sorted(row.experiment for row in rows if row.question == question)
        log.warning("%s", question.format(first_few(asked, 5)))
    return Draft(_table(rows), left_out)


def _files(source: sources.Source) -> Iterator[DraftFile]:
    listings: sources.Listings = {}
    for part in sources.split(source):
        is_url = sources.is_url(part)
        for path in [sources.fetch(part)] if is_url else sources.locate([part], listings):
            yield DraftFile(part if is_url else str(path), path)


def _named_by_run_table(files: list[DraftFile]) -> list[DraftFile]:
    """Files such as `ERR194737.fastq.gz` take their names from a table of runs among the rest."""
    accessions = {file: match[0] for file in files if (match := ACCESSION.match(file.stem))}
    names: dict[str, list[str]] = {}
    kept = []
    for file in files:
        may_be_table = accessions and file not in accessions and _TABLE.search(file.path.name)
        names |= (runs := read_run_names(file.path) if may_be_table else {})
        kept += [] if runs else [file]
    for at, file in enumerate(kept):
        if known := names.get(accessions.get(file, "")):
            kept[at] = replace(file, alias=next(filter(LIGAND.search, known), known[0]))
    return kept


def _assay_of(file: DraftFile) -> Assay[Any]:
    """Later assays are asked first, so that a new one can claim files that resemble another's."""
    for assay in reversed(ASSAYS.values()):
        if assay.recognises(file):
            return assay
    raise InputError("holds the data of no assay", file.cell)


def _name_apart(rows: list[DraftRow]) -> None:
    """Tell equal names apart by their folders, and failing that by a number."""
    for row in rows:
        # These would start a comment or a formula.
        row.experiment = re.sub(r"^[#=+\-@\s]", "_", row.experiment)
    folders = defaultdict(set)
    for row in rows:
        folders[row.experiment].add(row.files[0].path.parent)
    for row in rows:
        if len(folders[row.experiment]) > 1 and (folder := row.files[0].path.parent.name):
            row.experiment = f"{folder}_{row.experiment}"
    taken = Counter(row.experiment for row in rows)
    numbers = Counter[str]()
    for row in rows:
        name = row.experiment
        while taken[row.experiment] > (row.experiment == name):
            numbers[name] += 1
            row.experiment = f"{name}_{numbers[name]}"


def _cell(files: list[DraftFile]) -> str:
    """A list that reads back as these files, and that no spreadsheet takes for a formula."""
    cells = [re.sub(r"^(?=[=+\-@\s])", "./", file.cell) for file in files]
    if len(cells) > 1:
        cells = [c if sources.is_url(c) else glob.escape(c).replace(",", "[,]") for c in cells]
    return ", ".join(cells)


def _table(rows: list[DraftRow]) -> pl.DataFrame:
    columns = {
        "experiment": [row.experiment for row in rows],
        "assay": [row.assay for row in rows],
        "gene": [row.gene for row in rows],
        "path": [_cell(row.files) for row in rows],
        "genome": ["" for _ in rows],
        "control": [_cell(row.controls) for row in rows],
        "select": [row.select for row in rows],
        "control_select": [row.control_select for row in rows],
    }
    return pl.DataFrame(columns).select(pl.all().replace("", None)).sort("assay", "experiment")
