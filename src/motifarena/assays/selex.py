"""HT-SELEX: how well the best-scoring selected reads stand out from the best of the library."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from pydantic import Field

from motifarena.assays.chipseq_draft import is_chip_library
from motifarena.assays.contrast import ContrastAssay, ContrastSettings
from motifarena.assays.drafting import DraftFile, DraftRow, stem_of
from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.selex_draft import draft_series, draft_table
from motifarena.assays.selex_names import LIGAND, parse_run
from motifarena.errors import InputError
from motifarena.genomics.prepared import Contrast, Prepared, Summary
from motifarena.metrics.evidence import Evidence
from motifarena.metrics.roc import auc_name

if TYPE_CHECKING:
    import polars as pl

_CYCLE_ZERO = re.compile(r"(?i)(cycle|round|[_-][rc]?)0+(\.[a-z]\w*)+$")
_SHORTEST_PEAK = 50


class SelexSettings(ContrastSettings):
    top_fractions: tuple[Annotated[float, Field(gt=0, le=1)], ...] = Field((0.1, 0.5), min_length=1)
    """The shares of best-scoring reads that are compared. The first ranks motifs."""
    max_reads: int = Field(1_000_000, ge=1)
    """The most distinct reads that are sampled, of the selected and of the control each."""
    flank: int = Field(20, ge=0, le=200)
    """How many constant bases on either side of the insert are scored."""
    trim5: int | None = Field(None, ge=0)
    """How many bases of a read stand before its insert. By default the reads show it."""
    trim3: int | None = Field(None, ge=0)
    """How many stand after it. If only one of the two is given, the other is 0."""
    columns: str = ""
    """Which column of a table holds the reads, as in `read=2`. By default the table shows it."""
    metrics: tuple[Literal["auprc", "auc_best_hit", "auc_dinucleotide"], ...] = ()
    """Further measures, taken on the first of the top fractions."""

    @property
    def fractions(self) -> tuple[float, ...]:
        return self.top_fractions

    @property
    def all_metrics(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*map(auc_name, self.top_fractions), *self.metrics]))


class Selex(ContrastAssay[SelexSettings]):
    name, title, examples = "selex", "HT-SELEX", "reads"
    settings = SelexSettings
    batch_size = 16
    measuring_only = frozenset({"top_fractions"})
    related = "SMiLE-seq"
    row_options = ("max_reads", "flank", "trim5", "trim3", "columns")
    contents = ("reads",)
    evidence = Evidence(0.5, 0.65, 0.85, "is enriched in the selected reads")
    in_vivo = False
    why_no_signal = (
        "The selection may have failed or the cycle be too early, or the protein has no motif "
        "among these."
    )
    why_indirect = "The sample may be contaminated, or it or the motif mislabelled."

    def read(
        self, experiment: Experiment, settings: SelexSettings, resources: Resources
    ) -> Prepared:
        from motifarena.assays.selex_reads import InsertReader
        from motifarena.genomics.shuffle import shuffle_bases, shuffle_dinucleotides

        seed, flank = resources.seed, settings.flank
        reader = InsertReader(
            experiment, settings.max_reads, seed, settings.trim5, settings.trim3, settings.columns
        )
        (positives, length, n_read, _), library = reader.read()
        before, _, after, design = reader.ligand
        flank5, flank3 = before[max(len(before) - flank, 0) :], after[:flank]
        flanks = f"flanks {flank5}...{flank3}, {design}" if flank5 or flank3 else "no flanks"
        if library:
            kind, controls = "input library", library.reads
        else:
            kind, controls = "shuffled", shuffle_bases(positives, np.random.default_rng([seed, 1]))

        summary = Summary(
            "ok",
            "; ".join(filter(None, [_pooled_library(experiment), *reader.warnings])),
            n_read,
            len(positives),
            n_read - len(positives),
            len(controls),
            kind,
            read_as="; ".join([*reader.read_as, flanks]),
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
        if is_chip_library(file):
            return False
        if file.content == "fasta":
            return file.longest_record() < _SHORTEST_PEAK or bool(LIGAND.search(file.stem))
        return super().recognises(file)

    def draft(self, file: DraftFile) -> list[DraftRow]:
        return draft_table(file, self.name)

    def draft_pooled(self, files: list[DraftFile], left_out: list[InputError]) -> list[DraftRow]:
        return draft_series(files, self.name, left_out)


def _pooled_library(experiment: Experiment) -> str:
    """A glob over all the cycles takes in the input library, which dilutes the selected reads."""
    for path in experiment.positive_paths:
        if _CYCLE_ZERO.search(path.name) or parse_run(stem_of(path.name)).cycle == 0:
            return f"{path.name} looks like the input library, but is not given as the control"
    return ""
