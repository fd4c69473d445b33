"""ChIP-seq: how well windows on the best peaks stand out from windows beside them."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from pydantic import Field, field_validator

from motifarena.assays.chipseq_draft import draft_libraries, holds_bed_reads, is_chip_library
from motifarena.assays.chipseq_regions import WHOLE, Choice, Regions, is_fasta, read_regions
from motifarena.assays.contrast import ContrastAssay, ContrastSettings
from motifarena.assays.drafting import DraftFile, DraftRow
from motifarena.assays.experiment import Experiment, Resources
from motifarena.errors import InputError
from motifarena.genomics.lengths import match_lengths, match_windows, refuse_masking
from motifarena.genomics.prepared import Contrast, Prepared, Summary
from motifarena.genomics.sequences import Sequences
from motifarena.io.read_files import is_sequenced
from motifarena.metrics.evidence import Evidence
from motifarena.wording import counted

if TYPE_CHECKING:
    import polars as pl

    from motifarena.genomics.splits import SplitPart


_READING = ("format", "columns", "first_base")

FurtherMetric = Literal[
    "auprc", "auc_best_hit", "centrality", "auc_gc_matched", "auc_dinucleotide", "pseudo_roc"
]


class ChipseqSettings(ContrastSettings):
    top_peaks: int = Field(2000, ge=1)
    """How many of the strongest peaks are kept."""
    width: int = Field(250, ge=1, le=100_000)
    """The length of the window on each peak's centre."""
    shifts: tuple[int, ...] = Field((500,), min_length=1)
    """The controls are the windows moved by each of these distances."""
    min_peaks: int = Field(100, ge=0)
    """A list with fewer peaks is skipped."""
    max_dropped: float = Field(0.1, ge=0, le=1)
    """The share of peaks that may lie off the genome before it is taken for the wrong assembly."""
    metrics: tuple[FurtherMetric, ...] = ()
    """Further measures, beside `auc`."""
    format: str = ""
    """Such as `narrowPeak`, `bed`, `gff`, `macs` or `homer`; else told from each file."""
    columns: str = ""
    """What columns hold, such as `score=7, summit=none`; else told from each file."""
    first_base: int | None = Field(None, ge=0, le=1)
    """Whether starts count from 0 or from 1; else told from each file."""
    control_format: str = ""
    """As `format`, for a `control` that is another file."""
    control_columns: str = ""
    """As `columns`, for that control."""
    control_first_base: int | None = Field(None, ge=0, le=1)
    """As `first_base`, for that control."""

    @field_validator("shifts")
    @classmethod
    def _controls_differ(cls, shifts: tuple[int, ...]) -> tuple[int, ...]:
        if 0 in shifts:
            raise ValueError("a shift of 0 would make each peak its own control")
        return shifts

    @property
    def all_metrics(self) -> tuple[str, ...]:
        return ("auc", *dict.fromkeys(self.metrics))

    def passes(self, best_value: float, summary: Summary) -> bool:
        """On a shorter list, one of many motifs may pass by chance."""
        return best_value > self.passing and summary.n_read >= self.min_peaks

    @property
    def reach(self) -> int:
        """How far from a peak's centre its windows go."""
        return self.width // 2 + 1 + max(map(abs, self.shifts))

    @property
    def block(self) -> int:
        """The length of the stretches in which the genome is held out."""
        from motifarena.genomics.splits import BLOCK

        return max(BLOCK, 10 * self.reach)


class ChipSeq(ContrastAssay[ChipseqSettings]):
    name, title, examples = "chipseq", "ChIP-seq", "peaks"
    settings = ChipseqSettings
    batch_size = 96
    takes_genome = True
    related = "CUT&RUN, ChIP-exo and DAP-seq"
    row_options: tuple[str, ...] = ("top_peaks", "width", "shifts", "min_peaks", "max_dropped")
    row_options += (*_READING, *(f"control_{name}" for name in _READING))
    contents = ("peaks", "fasta")
    evidence = Evidence(0.5, 0.55, 0.6, "is central in the peaks", "site_centrality")
    enrichment = Evidence(0, 0.2, 0.4, "is enriched beyond composition", "partial_r")
    further_evidence = ("site_centrality", "partial_r", "site_offset")
    why_no_signal = (
        "Check that the peaks and the genome are of the same assembly: peaks from another "
        "assembly usually show only in this way. Otherwise the immunoprecipitation failed, or the "
        "protein has no motif among these."
    )
    why_indirect = "The protein may bind through that factor or beside it."

    def read(
        self,
        experiment: Experiment,
        settings: ChipseqSettings,
        resources: Resources,
        *,
        choose: Choice | None = None,
        choose_controls: Choice | None = None,
    ) -> Prepared:
        from motifarena.genomics.shuffle import shuffle_dinucleotides

        _refuse_reads(experiment, settings)
        if experiment.control_paths:
            settings = settings.model_copy(update={"shifts": ()})
        read = partial(read_regions, experiment.positive_paths, experiment.select, choose=choose)
        found = read(settings, resources)
        if found.summary.status != "ok":
            return Prepared(None, found.summary)

        kind, controls, notes = "shifted", found.shifted, []
        if experiment.control_paths:
            own = () if experiment.shares_file_with_control else _READING
            reading = {name: getattr(settings, f"control_{name}") for name in own}
            plain = settings.model_copy(update={"min_peaks": 0, "metrics": (), **reading})
            paths, select = experiment.control_paths, experiment.control_select
            given = read_regions(paths, select, plain, resources, choose_controls, one_factor=False)
            if given.summary.status != "ok":
                return Prepared(None, given.summary)
            kind = "given"
            found, controls = _of_one_length(found, given, read, settings, resources)
        elif controls is None:
            rng = np.random.default_rng([resources.seed, 1])
            kind, controls = "dinucleotide-shuffled", shuffle_dinucleotides(found.sequences, rng)

        positives, summary, _, gc_matched = found
        if found.are_windows and not choose:  # Chosen peaks are of a list that has passed.
            refuse_masking(positives, controls, resources.genome)
        further = {}
        if gc_matched is not None:
            further["auc_gc_matched"] = gc_matched
        elif "auc_gc_matched" in settings.metrics:
            notes.append("auc_gc_matched needs peaks on a genome, not FASTA")
        if "auc_dinucleotide" in settings.metrics:
            rng = np.random.default_rng([resources.seed, 2])
            further["auc_dinucleotide"] = shuffle_dinucleotides(positives, rng)
        summary = summary._replace(
            message="; ".join(notes), n_controls=len(controls), control_kind=kind
        )
        return Prepared(Contrast(positives, controls, further_controls=further), summary)

    def part(
        self,
        part: "SplitPart",
        whole: Prepared,
        experiment: Experiment,
        settings: ChipseqSettings,
        resources: Resources,
        **options: Any,
    ) -> Contrast | None:
        """The peaks that the benchmark uses, by their loci; FASTA has only its sequences."""
        if whole.data is None or not whole.summary.ranked_by:
            return super().part(part, whole, experiment, settings, resources)
        # No row's own options may move the blocks, which all experiments share.
        block, own = settings.block, settings.for_experiment(experiment)
        # The whole list has passed these checks already.
        lenient = {"min_peaks": 1, "max_dropped": 1, "metrics": ()}
        # Controls in FASTA are cut to the width, and a sequence's part depends on all its bases.
        is_fixed = is_fasta(experiment.control_paths, experiment.control_select)
        width = own.width if is_fixed else options.get("width") or own.width
        own = own.model_copy(update=lenient | {"width": width})
        narrow = options.get("choose") or (lambda peaks: peaks)

        def inside(peaks: "pl.DataFrame") -> "pl.DataFrame":
            return part.peaks(peaks.head(own.top_peaks), own.reach, block)

        found = self.read(
            experiment, own, resources, choose=lambda p: narrow(inside(p)), choose_controls=inside
        ).data
        if found is None:
            return None
        controls = found.controls if found.controls.names else part.sequences(found.controls)
        further = {name: part.sequences(x) for name, x in whole.data.further_controls.items()}
        further = {name: each for name, each in further.items() if len(each)}
        parted: Contrast = replace(found, controls=controls, further_controls=further)
        return parted if len(controls) else None

    def split_by(self, experiment: Experiment, summary: Summary) -> str:
        """Regions given as FASTA may overlap another experiment's without being equal."""
        return (
            f"loci of {experiment.genome}" if summary.ranked_by else f"regions of {experiment.name}"
        )

    def needs_genome(self, experiment: Experiment) -> bool:
        """FASTA does not. A file that is absent or corrupt is left for `read`."""
        from motifarena.io.sniff import content_of

        try:
            return is_sequenced(experiment.paths[0]) or content_of(experiment.paths[0]) == "peaks"
        except (InputError, OSError):
            return False

    def methods(self, settings: Mapping[str, Any], experiments: "pl.DataFrame") -> str:
        shifts = " and ".join(f"{shift:+,}" for shift in settings["shifts"])
        text = (
            "For ChIP-seq, performance was the area under the ROC curve (AUC) for windows of "
            f"{settings['width']:,} bp on the strongest peaks (at most {settings['top_peaks']:,}), "
            f"against the same windows shifted by {shifts} bp."
        )
        for kind, number in Counter(experiments["control_kind"].drop_nulls()).items():
            if kind != "shifted":
                some = counted(number, "experiment")
                text += f" For {some}, the controls were {kind} sequences instead."
        return text

    def recognises(self, file: DraftFile) -> bool:
        return is_chip_library(file) or super().recognises(file)

    def draft_pooled(self, files: list[DraftFile], left_out: list[InputError]) -> list[DraftRow]:
        return draft_libraries(files, self.name, left_out)

    def draft(self, file: DraftFile) -> list[DraftRow]:
        """A catalogue gives a row for each of its experiments."""
        from motifarena.io.catalogues import is_numbered, label_of
        from motifarena.io.interval_layout import find_layout, layout_of
        from motifarena.io.peaks import experiments_in, first_name

        if is_sequenced(file.path):
            return []
        gene = label_of(file.stem).factor
        # Looking for a catalogue means parsing the peaks, which most files' first name rules out.
        content, table = file.sniffed
        first = ""
        if content == "peaks":
            first = first_name(layout_of(table) if table else find_layout(file.path))
        if first not in ("", ".") and not is_numbered(first):
            if labels := dict(experiments_in(file.path)):
                return [DraftRow(n, self.name, [file], tf, select=n) for n, tf in labels.items()]
            gene = gene or label_of(first).factor
        return [DraftRow(file.stem, self.name, [file], gene)]


def _refuse_reads(experiment: Experiment, settings: ChipseqSettings) -> None:
    for path in filter(is_sequenced, experiment.paths):
        hint = "list it in a study's sheet, or use assay density if the reads are aligned"
        raise InputError(f"holds reads, whose peaks only `run` calls: {hint}", path)
    if settings.format or settings.columns or experiment.select:
        return
    for path in experiment.positive_paths:
        if not is_fasta([path], "") and holds_bed_reads(DraftFile(str(path), path)):
            hint = "use assay density, or give `format` as bed if they are peaks"
            raise InputError(f"seems to hold aligned reads: {hint}", path)


def _of_one_length(
    found: Regions,
    given: Regions,
    read: Callable[[ChipseqSettings, Resources], Regions],
    settings: ChipseqSettings,
    resources: Resources,
) -> tuple[Regions, Sequences]:
    """The positives and the `given` controls, cut so that length favours neither."""
    controls, said = given.sequences, ""
    if not found.are_windows:
        rng = np.random.default_rng([resources.seed, 4])
        positives, controls, said = match_lengths(found.sequences, controls, rng)
        found = found._replace(sequences=positives)
    elif not given.are_windows:
        width, controls, said = match_windows(settings.width, controls)
        if width < settings.width:
            found = read(settings.model_copy(update={"width": width}), resources)
    read_as = f"{found.summary.read_as}; the control as {given.summary.read_as}"
    if said:
        read_as = f"{read_as.replace(WHOLE, '')}; {said}"
    return found._replace(summary=found.summary._replace(read_as=read_as)), controls
