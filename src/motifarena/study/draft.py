"""Drafting a sheet from files' contents and names. What they do not tell stays blank."""

import glob
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import polars as pl

from motifarena.assays.selex import LIGAND
from motifarena.errors import InputError
from motifarena.io import sources
from motifarena.io.files import open_text
from motifarena.io.intervals import find_layout
from motifarena.io.peaks import experiments_in
from motifarena.io.reads import cycles_in
from motifarena.io.sniff import content_of
from motifarena.parallel import Progress

_SHORTEST_PEAK, _LONGEST_PEAK = 50, 100_000
_EXTENSIONS = re.compile(
    r"(?i)(?<=.)(\.(gz|bgz|bz2|xz|zst|txt|[ct]sv|bed|\w+peak|xls|gff3?|f(ast)?[aq]|fna|seq))+$"
)
_REMAP = re.compile(r"(?:GSE\d+|ENCSR\w+|[DES]RP\d+|PRJ\w+|E-\w+-\d+)\.([^._]+)[^.]*\..+")
_ONE_PEAK = re.compile(r"(?i)\.?|.*peak[_-]?\d+[a-z]?")
_UNIPROBE = re.compile(r"(?i)(?:[a-z]+\d\d[a-z]?\.)?([^_]+)_(?:.*_)?deBruijn(?:_v\d)?")
_NUMBERED = re.compile(r"(?i)(.*?)[_.-]?(?<![a-z\d])(cycle|round|r|c|)[_-]?(\d\d?)")


class Draft(NamedTuple):
    sheet: pl.DataFrame
    left_out: list[InputError]
    """Why each file that is in no row is not."""


class _File(NamedTuple):
    cell: str
    """As the sheet names it."""
    path: Path
    stem: str


@dataclass
class _Row:
    experiment: str
    assay: str
    files: list[_File]
    gene: str = ""
    controls: list[_File] = field(default_factory=list)
    select: str = ""
    control_select: str = ""


def draft_sheet(files: sources.Source, progress: Progress | None = None) -> Draft:
    """A row for each experiment in `files`: paths, folders, globs or URLs."""
    found = list(dict.fromkeys(_files(files)))
    rows: list[_Row] = []
    reads: list[_File] = []
    left_out: list[InputError] = []
    for done, file in enumerate(found, 1):
        try:
            if (content := _content(file)) != "reads":
                rows += _rows_of(file, content)
            elif len(cycles := cycles_in(file.path)) > 1:
                rows.append(_count_table_row(file, cycles))
            else:
                reads.append(file)
        except InputError as error:
            left_out.append(error)
        if progress:
            progress(done, len(found))
    rows += _selex_rows(reads, left_out)
    if not rows:
        reason = f" ({left_out[0]})" if left_out else ""
        raise InputError(f"found no experiment among the files{reason}")
    _name_apart(rows)
    return Draft(_table(rows), left_out)


def _files(source: sources.Source) -> Iterator[_File]:
    listings: sources.Listings = {}
    for part in sources.split(source):
        is_url = sources.is_url(part)
        for path in [sources.fetch(part)] if is_url else sources.locate([part], listings):
            yield _File(part if is_url else str(path), path, _EXTENSIONS.sub("", path.name))


def _content(file: _File) -> str:
    """FASTA may hold the sequences of peaks, but also reads or a genome."""
    content = content_of(file.path)
    if content != "fasta":
        return content
    with open_text(file.path) as stream:
        head = stream.read(_LONGEST_PEAK)
    records = head.split(">")[1:]
    if len(records) == 1 and len(head) == _LONGEST_PEAK:
        raise InputError("is a genome: name it under `genomes` in the config", file.cell)
    longest = max(len(record.partition("\n")[2].strip()) for record in records)
    return "reads" if LIGAND.search(file.stem) or longest < _SHORTEST_PEAK else "fasta"


def _rows_of(file: _File, content: str) -> list[_Row]:
    if content == "probes":
        return [_Row(file.stem, "pbm", [file], _gene(_UNIPROBE, file.stem))]
    gene = _gene(_REMAP, file.stem)
    # Looking for a catalogue means parsing the peaks, which most files' first name rules out.
    if content == "peaks" and not gene and not _ONE_PEAK.fullmatch(first := _first_name(file)):
        if names := experiments_in(file.path):
            return [_Row(n, "chipseq", [file], _gene(_REMAP, n), select=n) for n in names]
        gene = _gene(_REMAP, first)
    return [_Row(file.stem, "chipseq", [file], gene)]


def _first_name(file: _File) -> str:
    layout = find_layout(file.path)
    return layout.table.first_row[layout.columns["name"]] if "name" in layout.columns else ""


def _gene(convention: re.Pattern[str], name: str) -> str:
    match = convention.fullmatch(name)
    return match[1].upper() if match else ""


def _count_table_row(file: _File, cycles: list[str]) -> _Row:
    """Columns that are numbered from 0 are one experiment's cycles; others may be anything."""
    row = _Row(file.stem, "selex", [file], _jolma_gene(file.stem))
    numbered = [_NUMBERED.fullmatch(cycle) for cycle in cycles]
    if [match and int(match[3]) for match in numbered] == list(range(len(cycles))):
        row.control_select, row.select = cycles[0], ",".join(cycles[1:])
    return row


def _selex_rows(files: list[_File], left_out: list[InputError]) -> list[_Row]:
    """Pool each experiment's cycles. Its control is its own cycle 0, or else that of its ligand."""
    rows: list[_Row] = []
    for (_, name), cycles in _series(files).items():
        row = _Row(name, "selex", [], _jolma_gene(name))
        for cycle, file in sorted(cycles):
            (row.controls if cycle == 0 else row.files).append(file)
        rows.append(row)
    libraries = defaultdict(list)
    for row in rows:
        if not row.files and (ligand := LIGAND.search(row.experiment)):
            libraries[ligand[0]].append(row.controls)
    for row in rows:
        ligand = LIGAND.search(row.experiment)
        if ligand and not row.controls and len(libraries[ligand[0]]) == 1:
            row.controls = libraries[ligand[0]][0]
    used = {file for row in rows if row.files for file in row.files + row.controls}
    cause = "is an input library, and it is not clear whose"
    left_out += [InputError(cause, file.cell) for file in files if file not in used]
    return [row for row in rows if row.files]


def _series(files: list[_File]) -> dict[tuple[str, str], list[tuple[int, _File]]]:
    """The cycles and files of each experiment, by its folder and name."""
    numbered = {file: _NUMBERED.fullmatch(file.stem) for file in files}
    from_zero = {
        (file.path.parent, match[1])
        for file, match in numbered.items()
        if match and not int(match[3])
    }
    series = defaultdict(list)
    for file, match in numbered.items():
        has_ligand = bool(LIGAND.search(file.stem))
        # Without another sign, _1 and _2 or R1 and R2 may be replicates or the ends of a read.
        if match and (has_ligand or len(match[2]) > 1 or (file.path.parent, match[1]) in from_zero):
            folder = "" if has_ligand else os.path.dirname(file.cell)
            name = match[1] or file.path.absolute().parent.name
            series[folder, name].append((int(match[3]), file))
        else:
            series[file.cell, file.stem].append((1, file))
    return series


def _jolma_gene(name: str) -> str:
    first = name.partition("_")[0]
    return first.upper() if LIGAND.search(name) and not LIGAND.search(first) else ""


def _name_apart(rows: list[_Row]) -> None:
    """Tell equal names apart by their folders, and failing that by a number."""
    for row in rows:
        # These would start a comment or a formula.
        row.experiment = re.sub(r"^[#=+\-@\s]", "_", row.experiment)
    counts = Counter(row.experiment for row in rows)
    for row in rows:
        if counts[row.experiment] > 1 and (folder := row.files[0].path.parent.name):
            row.experiment = f"{folder}_{row.experiment}"
    taken = Counter(row.experiment for row in rows)
    numbers = Counter[str]()
    for row in rows:
        name = row.experiment
        while taken[row.experiment] > (row.experiment == name):
            numbers[name] += 1
            row.experiment = f"{name}_{numbers[name]}"


def _cell(files: list[_File]) -> str:
    """A list that reads back as these files, and that no spreadsheet takes for a formula."""
    cells = [re.sub(r"^(?=[=+\-@\s])", "./", file.cell) for file in files]
    if len(cells) > 1:
        cells = [c if sources.is_url(c) else glob.escape(c).replace(",", "[,]") for c in cells]
    return ", ".join(cells)


def _table(rows: list[_Row]) -> pl.DataFrame:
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
