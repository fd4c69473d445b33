"""HT-SELEX: how well the best-scoring selected reads stand out from the best of the library."""

import re
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from motifarena.assays.assay import ContrastAssay, ContrastSettings
from motifarena.assays.experiment import Experiment, Resources
from motifarena.errors import InputError
from motifarena.genomics.prepared import Contrast, Prepared, Summary
from motifarena.metrics.roc import auc_name

LIGAND = re.compile(r"(?<![A-Za-z0-9])([ACGT]+)([1-9]\d{1,2})N([ACGT]*)(?![A-Za-z0-9])")
"""In a Jolma-style name: the barcode, the number of random bases, and the bases after them."""
_CYCLE_ZERO = re.compile(r"(?i)(cycle|round|[_-][rc]?)0+(\.[a-z]\w*)+$")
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


def _pooled_library(experiment: Experiment) -> str:
    """A glob over all the cycles takes in the input library, which dilutes the selected reads."""
    for path in experiment.positive_paths:
        if _CYCLE_ZERO.search(path.name):
            return f"{path.name} looks like the input library, but is not given as the control"
    return ""
