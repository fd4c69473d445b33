"""HT-SELEX: how well the best-scoring selected reads stand out from the best of the library."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from motifarena.assays.contrast import ContrastAssay, ContrastSettings
from motifarena.assays.drafting import DraftFile, DraftRow
from motifarena.assays.experiment import Experiment, Resources
from motifarena.errors import InputError
from motifarena.genomics.prepared import Contrast, Prepared, Summary
from motifarena.metrics.evidence import Evidence
from motifarena.metrics.roc import auc_name

if TYPE_CHECKING:
    import polars as pl

LIGAND = re.compile(r"(?<![A-Za-z0-9])([ACGT]+)([1-9]\d{1,2})N([ACGT]*)(?![A-Za-z0-9])")
"""In a Jolma-style name: the barcode, the number of random bases, and the bases after them."""
_CYCLE_ZERO = re.compile(r"(?i)(cycle|round|[_-][rc]?)0+(\.[a-z]\w*)+$")
_NUMBERED = re.compile(r"(?i)(.*?)[_.-]?(?<![a-z\d])(cycle|round|r|c|)[_-]?(\d\d?)")
_SHORTEST_PEAK = 50
PRIMER5 = "TCCATCACGAATGATACGGCGACCACCGAACACTCTTTCCCTACACGACGCTCTTCCGATC"
PRIMER3 = "ATCGTATGCCGTCTTCTGCTTGCCGACTCCG"


class SelexSettings(ContrastSettings):
    top_fractions: tuple[Annotated[float, Field(gt=0, le=1)], ...] = Field((0.1, 0.5), min_length=1)
    """The shares of best-scoring reads that are compared. The first ranks motifs."""
    max_reads: int = Field(1_000_000, ge=1)
    """The most distinct reads that are sampled, of the selected and of the control each."""
    flank: int = Field(20, ge=0, le=200)
    """How many constant bases on either side of the insert are scored."""
    metrics: tuple[Literal["auprc", "auc_best_hit", "auc_dinucleotide"], ...] = ()
    """Further measures, taken on the first of the top fractions."""

    @property
    def fractions(self) -> tuple[float, ...]:
        return self.top_fractions

    @property
    def all_metrics(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*map(auc_name, self.top_fractions), *self.metrics]))


class Ligand(NamedTuple):
    flank5: str
    length: int | None
    flank3: str


def ligand_of(experiment: Experiment, flank: int) -> Ligand:
    """The sheet's flanks, or else those that the experiment's name or all its files' imply."""
    in_files = {parts for path in experiment.positive_paths for parts in LIGAND.findall(path.name)}
    found = LIGAND.findall(experiment.name)[:1] or list(in_files)
    before, length, after = "", None, ""
    if len(found) == 1:
        barcode, random_bases, suffix = found[0]
        before, length, after = PRIMER5 + barcode, int(random_bases), suffix + PRIMER3
    for given in (experiment.flank5, experiment.flank3):
        if not re.fullmatch("[ACGTUN]*", given.upper()):
            raise InputError(f"the flank {given!r} of {experiment.name} is not DNA")
    before, after = experiment.flank5.upper() or before, experiment.flank3.upper() or after
    return Ligand(before[max(len(before) - flank, 0) :], length, after[:flank])


class Selex(ContrastAssay[SelexSettings]):
    name, title, examples = "selex", "HT-SELEX", "reads"
    settings = SelexSettings
    batch_size = 16
    measuring_only = frozenset({"top_fractions"})
    related = "SMiLE-seq"
    row_options = ("max_reads", "flank")
    contents = ("reads",)
    evidence = Evidence(0.5, 0.65, 0.85, "is enriched in the selected reads")
    why_no_signal = (
        "The selection may have failed or the cycle be too early, or the protein has no motif "
        "among these."
    )
    why_indirect = "The sample may be contaminated, or it or the motif mislabelled."

    def read(
        self, experiment: Experiment, settings: SelexSettings, resources: Resources
    ) -> Prepared:
        from motifarena.genomics.shuffle import shuffle_bases, shuffle_dinucleotides
        from motifarena.io.reads import sample_reads

        flank5, length, flank3 = ligand_of(experiment, settings.flank)
        size, seed = settings.max_reads, resources.seed
        positives, length, n_read = sample_reads(
            experiment.positive_paths,
            size,
            length=length,
            select=experiment.select,
            exclude=experiment.control_select if experiment.shares_file_with_control else "",
            seed=seed,
        )
        if experiment.control_paths:
            kind = "input library"
            controls = sample_reads(
                experiment.control_paths,
                size,
                length=length,
                select=experiment.control_select,
                seed=seed,
            ).reads
        else:
            kind, controls = "shuffled", shuffle_bases(positives, np.random.default_rng([seed, 1]))

        summary = Summary(
            "ok",
            _pooled_library(experiment),
            n_read,
            len(positives),
            n_read - len(positives),
            len(controls),
            kind,
        )
        for role, reads in (("selected", positives), ("control", controls)):
            if round(min(settings.top_fractions) * len(reads)) < 1:
                message = (
                    f"only {len(reads)} distinct {role} reads are {length} bases of ACGT: "
                    "are they trimmed to the insert?"
                )
                return Prepared(None, summary._replace(status="failed", message=message))
        further = {}
        if "auc_dinucleotide" in settings.metrics:
            rng = np.random.default_rng([seed, 2])
            further["auc_dinucleotide"] = shuffle_dinucleotides(positives, rng)
        return Prepared(Contrast(positives, controls, flank5, flank3, further), summary)

    def evidence_metrics(self, settings: SelexSettings) -> tuple[str, ...]:
        """A wider share of the reads still tells apart motifs that are perfect on the best."""
        return tuple(dict.fromkeys(map(auc_name, settings.top_fractions)))

    def methods(self, settings: Mapping[str, Any], experiments: "pl.DataFrame") -> str:
        return (
            "For HT-SELEX, performance was the area under the ROC curve (AUC) for the best-scoring "
            f"{100 * settings['top_fractions'][0]:g}% of at most {settings['max_reads']:,} "
            "distinct reads, against the same share of the input library or, without one, of "
            f"shuffled reads; up to {settings['flank']:,} bp of constant flank were included on "
            "each side."
        )

    def recognises(self, file: DraftFile) -> bool:
        """FASTA holds reads if they are too short for peaks, or its name has a ligand."""
        if file.content == "fasta":
            return file.longest_record() < _SHORTEST_PEAK or bool(LIGAND.search(file.stem))
        return super().recognises(file)

    def draft(self, file: DraftFile) -> list[DraftRow]:
        """A count table. Columns that are numbered from 0 are cycles; others may be anything."""
        from motifarena.io.reads import cycles_in

        if len(cycles := cycles_in(file.path)) < 2:
            return []
        row = DraftRow(file.stem, self.name, [file], _jolma_gene(file.stem))
        numbered = [_NUMBERED.fullmatch(cycle) for cycle in cycles]
        if [match and int(match[3]) for match in numbered] == list(range(len(cycles))):
            row.control_select, row.select = cycles[0], ",".join(cycles[1:])
        return [row]

    def draft_pooled(self, files: list[DraftFile], left_out: list[InputError]) -> list[DraftRow]:
        """Pool each experiment's cycles. Its control is its own cycle 0, or else its ligand's."""
        rows: list[DraftRow] = []
        for (_, name), cycles in _series(files).items():
            row = DraftRow(name, self.name, [], _jolma_gene(name))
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


def _pooled_library(experiment: Experiment) -> str:
    """A glob over all the cycles takes in the input library, which dilutes the selected reads."""
    for path in experiment.positive_paths:
        if _CYCLE_ZERO.search(path.name):
            return f"{path.name} looks like the input library, but is not given as the control"
    return ""


def _series(files: list[DraftFile]) -> dict[tuple[str, str], list[tuple[int, DraftFile]]]:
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
