"""Drafting the sheet's rows from the reads of ChIP experiments and their inputs."""

import re
from collections import Counter
from os.path import commonprefix

import numpy as np

from motifarena.assays.drafting import DraftFile, DraftRow
from motifarena.assays.selex_names import LIGAND
from motifarena.errors import InputError
from motifarena.io.read_files import is_aligned, is_fastq, libraries_of

_INPUT = re.compile(r"(?i)(?<![a-z])(input|igg|control|ctrl|mock|wce)(?![a-z])")
_CHIP = re.compile(r"(?i)(?<![a-z])(chip|ip|dap|cut\W?(and|n)?\W?(run|tag))(\W?seq)?(?![a-z])")
_SELEX = re.compile(r"(?i)selex|smile|cycle|round")
_OF_LIBRARY = re.compile(r"(?i)(?<![a-z])rep(licate)?[\W_]?\d+|_(S\d+|L\d{3}|R[12]|001)(?=_|$)")
_UNFINISHED = re.compile(r"(?i)[._-]+(L\d*|r|read|pair)?$")
_STRANDED = re.compile(r"(?m)^\S+\t(\d{1,12})\t(\d{1,12})\t\S+\t(\S+)\t([-+])$")
_FEWEST_READS, _READ_LENGTHS, _MAPPING_QUALITIES = 1000, range(25, 152), 62


def is_chip_library(file: DraftFile) -> bool:
    """Only its name tells a ChIP experiment's FASTQ file from SELEX's."""
    if not is_fastq(file.path) or LIGAND.search(file.stem) or _SELEX.search(file.stem):
        return is_aligned(file.path)
    return bool(_CHIP.search(file.stem) or _INPUT.search(file.stem))


def holds_bed_reads(file: DraftFile) -> bool:
    """BED6 of many rows with a strand and few scores, most of them as long as each other."""
    if not _STRANDED.search(file.head(2000)):
        return False
    if "tagalign" in file.path.name.lower():
        return True
    if len(rows := _STRANDED.findall(file.head(200 * _FEWEST_READS))) < _FEWEST_READS:
        return False
    starts, ends, scores, strands = zip(*rows, strict=True)
    first, last = np.array([starts, ends], np.int64)
    lengths = Counter((last - first).tolist()).most_common(3)
    usual = sum(count for length, count in lengths if length in _READ_LENGTHS)
    # Peaks of one width may all be marked +, but then they do not overlap.
    overlapping = np.mean((first[:-1] <= first[1:]) & (first[1:] < last[:-1]))
    is_stranded = len(set(strands)) == 2 or overlapping > 0.01
    return bool(is_stranded and usual > len(rows) / 2 and len(set(scores)) <= _MAPPING_QUALITIES)


def draft_libraries(
    files: list[DraftFile], assay: str, left_out: list[InputError]
) -> list[DraftRow]:
    """A row for each library. Its inputs are those beside it whose names say nothing else."""
    by_path = {str(file.path): file for file in files}
    rows, inputs = list[DraftRow](), list[DraftRow]()
    for library in libraries_of(by_path):
        own = [by_path[path] for mates in library for path in mates]
        name = commonprefix([file.stem for file in own])  # noqa: RUF071
        row = DraftRow(_UNFINISHED.sub("", name) if len(own) > 1 else name, assay, own)
        (inputs if _INPUT.search(name) else rows).append(row)
    for row in rows:
        fitting = [each for each in inputs if _may_be_input(each, row)]
        closest = max((len(_words(each)) for each in fitting), default=0)
        row.controls = [f for each in fitting if len(_words(each)) == closest for f in each.files]
    used = {file for row in rows for file in row.controls}
    cause = "is an input, and it is not clear whose: give it as a row's `control`"
    left_out += [InputError(cause, f.cell) for each in inputs for f in each.files if f not in used]
    return rows


def _may_be_input(library: DraftRow, row: DraftRow) -> bool:
    ours, theirs = library.files[0].path, row.files[0].path
    is_alike = ours.parent == theirs.parent and is_fastq(ours) == is_fastq(theirs)
    return is_alike and _words(library) <= _words(row)


def _words(row: DraftRow) -> set[str]:
    name = _OF_LIBRARY.sub("", _INPUT.sub("", _CHIP.sub("", row.experiment)))
    return set(re.findall(r"[^\W_]+", name.lower()))
