"""Drafting the sheet's rows from SELEX files."""

import os
from collections import defaultdict

from motifarena.assays.drafting import DraftFile, DraftRow
from motifarena.assays.selex_names import LIGAND, NUMBERED, named_gene, parse_run, second_mates
from motifarena.errors import InputError
from motifarena.io.read_files import is_fastq

_GENOMIC = ("_AffSeq_", "_AffiSeq_", "@AFS")
_IS_IT_SELEX = (
    "are the reads of {} from SELEX? If from ChIP, make the assay `chipseq`, and list both mates"
)


def draft_table(file: DraftFile, assay: str) -> list[DraftRow]:
    """A count table. Columns that are numbered from 0 are cycles; others may be anything."""
    from motifarena.io.reads import cycles_in

    if not file.sniffed.table or len(cycles := cycles_in(file.path)) < 2:
        return []
    row = DraftRow(file.stem, assay, [file], named_gene(file.stem))
    numbered = [NUMBERED.fullmatch(cycle) for cycle in cycles]
    if [match and int(match[3]) for match in numbered] == list(range(len(cycles))):
        first, *later = cycles
        row.control_select = first if cycles[first] else ""
        row.select = ",".join(later)
    return [row]


def draft_series(files: list[DraftFile], assay: str, left_out: list[InputError]) -> list[DraftRow]:
    """Pool each experiment's cycles. Its control is its own cycle 0, or else its ligand's."""
    mates = second_mates(file.path for file in files)
    causes = {}
    for file in files:
        if any(mark in file.stem for mark in _GENOMIC):
            causes[file] = "is GHT-SELEX, whose reads are genomic: call peaks, and use `chipseq`"
        elif file.path in mates:
            causes[file] = "is a second mate, which repeats the molecules of the first"
    rows: list[DraftRow] = []
    for (_, name), cycles in _series([file for file in files if file not in causes]).items():
        row = DraftRow(name, assay, [], named_gene(cycles[0][1].stem))
        for cycle, file in sorted(cycles, key=lambda pair: (pair[0], pair[1].cell)):
            (row.controls if cycle == 0 else row.files).append(file)
        rows.append(row)
        if len(cycles) == 1 and is_fastq(file.path) and parse_run(file.stem).cycle is None:
            row.question = "" if LIGAND.search(file.stem) else _IS_IT_SELEX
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
    left_out += [InputError(causes.get(f, cause), f.cell) for f in files if f not in used]
    return [row for row in rows if row.files]


def _series(files: list[DraftFile]) -> dict[tuple[str, str], list[tuple[int, DraftFile]]]:
    """The cycles and files of each experiment, by its folder and name."""
    runs = {file: parse_run(file.stem) for file in files}
    numbered = {file: NUMBERED.fullmatch(run.series) for file, run in runs.items()}
    from_zero = {
        (file.path.parent, match[1])
        for file, match in numbered.items()
        if match and not int(match[3])
    }
    series = defaultdict(list)
    for file, (name, cycle, _) in runs.items():
        has_ligand, match = bool(LIGAND.search(name)), numbered[file]
        # Without another sign, _1 and _2 or R1 and R2 may be replicates or the ends of a read.
        if cycle is None and match and (has_ligand or (file.path.parent, match[1]) in from_zero):
            name, cycle = match[1], int(match[3])
        folder = "" if has_ligand else os.path.dirname(file.cell)
        key = file.cell if cycle is None and name == file.stem else folder
        series[key, name or file.path.absolute().parent.name].append(
            (1 if cycle is None else cycle, file)
        )
    return series
