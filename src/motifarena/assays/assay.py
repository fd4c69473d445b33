"""What the rest of the code may ask of an assay."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from motifarena.arrays import Floats
from motifarena.assays.curves import Curve
from motifarena.assays.drafting import DraftFile, DraftRow
from motifarena.assays.experiment import Experiment, Resources
from motifarena.errors import InputError
from motifarena.genomics.prepared import Prepared, Summary
from motifarena.genomics.sequences import Sequences, concatenate
from motifarena.io.read_files import is_aligned
from motifarena.metrics.evidence import Evidence
from motifarena.metrics.measured import Measured, Measures, Scale
from motifarena.metrics.paired import Influences
from motifarena.models.model import Batch, Models, Scoring
from motifarena.models.motif import PSEUDOCOUNT, Motif
from motifarena.models.pwm import Pwms
from motifarena.parallel import Progress
from motifarena.results.versions import PREPARATION_VERSION
from motifarena.settings import Settings

if TYPE_CHECKING:
    import polars as pl

    from motifarena.genomics.splits import SplitPart


class ProtocolSettings(Settings):
    """An assay's section of the config. Every key has a default."""

    landmarks: ClassVar[Scale]
    """Of the metric that ranks."""

    @property
    @abstractmethod
    def all_metrics(self) -> tuple[str, ...]:
        """Every metric that is measured. The first ranks motifs."""

    @property
    def passing(self) -> float:
        return self.landmarks.passing

    def passes(self, best_value: float, summary: Summary) -> bool:
        return best_value > self.passing

    @property
    def top_fraction(self) -> float:
        """The share of best-scoring sequences that the ranking metric compares."""
        return 1.0

    def for_experiment(self, experiment: Experiment) -> Self:
        """With the experiment's own options in place of the study's."""
        if not experiment.options:
            return self
        return self.checked(**self.model_dump() | dict(experiment.options))


SettingsT = TypeVar("SettingsT", bound=ProtocolSettings)


class Assay(ABC, Generic[SettingsT]):
    """All that the code knows about one kind of experiment."""

    name: str
    """In the sheet's `assay` column, and of its section of the config."""
    title: str
    examples: str
    """What its files list, such as `peaks`."""
    related: str = ""
    """Other techniques whose experiments go under this name."""
    settings: type[SettingsT]
    data_type: type
    """Of what `read` prepares: a dataclass of such fields as `store` can save."""
    batch_size: int = 16
    """The mean number of experiments in a job, unless the config gives another."""
    score_mb = 1000
    """The memory that a scoring job asks for at first."""
    takes_genome = False
    uses_seed = True
    can_split = False
    """Whether `part` divides its data into what is learnt from and what is held out."""
    is_all_held_out = False
    """Whether nothing learns from its data, so that all of them can test a trained model."""
    measuring_only: frozenset[str] = frozenset()
    """The settings that can change without preparing again."""
    row_options: tuple[str, ...] = ()
    """The settings that the sheet may give for one experiment. Only `read` sees them."""
    contents: tuple[str, ...] = ()
    """What `io.sniff` calls its files."""
    evidence: Evidence | None = None
    """What shows that a motif is bound directly. By default, the ranking metric's landmarks."""
    enrichment: Evidence | None = None
    """Where `evidence` rests on position: what confirms it or, with no centre, replaces it."""
    in_vivo = True
    """Whether other proteins are present, so that a partner's motif may show."""
    further_evidence: tuple[str, ...] = ()
    """The metrics that `measure_with_evidence` adds."""
    why_no_signal = ""
    """Advice on an experiment in which no motif shows evidence."""
    why_indirect = ""
    """Advice on an experiment that another gene's motif leads."""

    @abstractmethod
    def read(self, experiment: Experiment, settings: SettingsT, resources: Resources) -> Prepared:
        """Prepare an experiment from its files. Its own options are in `settings` already."""

    @abstractmethod
    def measure_models(
        self, models: Models, data: Iterable[Any], settings: SettingsT
    ) -> list[Measures]:
        """Every metric of `settings`, on the prepared data of each of several experiments."""

    @abstractmethod
    def methods(self, settings: Mapping[str, Any], experiments: "pl.DataFrame") -> str:
        """For the report, from a study's stored settings and its scored rows of `experiments`."""

    def measure_with_evidence(
        self, models: Models, data: Iterable[Any], settings: SettingsT
    ) -> list[Measures]:
        """As `measure_models`, for all the `scored_metrics`."""
        return self.measure_models(models, data, settings)

    def curves(self, model: Models, data: Any, settings: SettingsT) -> list[Curve]:
        """What `evaluate --report` plots for one model that has a value."""
        return []

    def evidence_metrics(self, settings: SettingsT) -> tuple[str, ...]:
        """Those of the evidence table. In this order, they decide between motifs that tie."""
        return self.further_evidence or settings.all_metrics[:1]

    def scored_metrics(self, settings: SettingsT) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*settings.all_metrics, *self.evidence_metrics(settings)]))

    def influences(self, models: Models, data: Any, settings: SettingsT) -> Influences | None:
        """For paired tests of the ranking metric on one experiment; None if it allows none."""
        return None

    def needs_genome(self, experiment: Experiment) -> bool:
        """Asked only of an assay that takes one. The experiment's files may not exist yet."""
        return True

    def part(
        self,
        part: "SplitPart",
        whole: Prepared,
        experiment: Experiment,
        settings: SettingsT,
        resources: Resources,
        **options: Any,
    ) -> Any | None:
        """The data in one part of the study's split, if any. `settings` are the study's.

        Peaks take the options `width`, for other windows, and `choose`, to narrow them further.
        """
        return whole.data if self.is_all_held_out and part.is_held_out else None

    def sequences(self, data: Any) -> Sequences | None:
        """All that a model scores in prepared data; None if only matrices can be measured."""
        sets = [each for each in vars(data).values() if isinstance(each, Sequences)]
        return concatenate(sets) if sets else None

    def sites_wanted(self, settings: SettingsT) -> int:
        """How many of `Models.best_sites` it asks for. A study finds them once for all batches."""
        return 0

    def split_by(self, experiment: Experiment, summary: Summary) -> str:
        """Two experiments of an assay hold out the same data only if this is the same."""
        return "sequence"

    def recognises(self, file: DraftFile) -> bool:
        return bool(self.contents) and not is_aligned(file.path) and file.content in self.contents

    def draft(self, file: DraftFile) -> list[DraftRow]:
        """The sheet's rows for a file that it recognises; none leaves it to `draft_pooled`."""
        return [DraftRow(file.stem, self.name, [file])]

    def draft_pooled(self, files: list[DraftFile], left_out: list[InputError]) -> list[DraftRow]:
        """The rows that take several files each. Adds to `left_out` why a file is in none."""
        return []

    @cached_property
    def usual_metric(self) -> str:
        """The one that ranks under default settings."""
        return self.settings.model_construct().all_metrics[0]

    def prepare(
        self, experiment: Experiment, settings: SettingsT, resources: Resources, **hooks: Any
    ) -> Prepared:
        own = settings.for_experiment(experiment)
        try:
            return self.read(experiment, own, resources, **hooks)
        except InputError as error:
            if not error.is_transient:
                self._refuse_other_content(experiment.paths[0], error)
            raise

    def _refuse_other_content(self, path: Path, error: InputError) -> None:
        """Say what `motifarena sheet` takes a file for, if that explains why it cannot be read."""
        try:
            content = DraftFile(str(path), path).content
        except InputError:
            return
        if self.contents and content not in {*self.contents, "fasta"}:
            cause = f"{error.cause} (it seems to hold {content}: is the assay {self.name} right?)"
            raise InputError(cause, error.path, error.line) from None

    def measure(
        self,
        models: Models | Sequence[Motif],
        data: Iterable[Any],
        settings: SettingsT,
        *,
        pseudocount: float = PSEUDOCOUNT,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> list[Measures]:
        """The keywords apply to motifs: other models carry their own."""
        if not isinstance(models, Models):
            models = Pwms(models, pseudocount, threads, progress)
        return self.measure_models(models, data, settings)

    def preparation(self, settings: SettingsT, seed: int) -> dict[str, Any]:
        """Plain values that, with an experiment's row and files, determine how it is prepared."""
        return {
            "settings": settings.model_dump(mode="json", exclude=set(self.measuring_only)),
            "seed": seed if self.uses_seed else None,
            "version": PREPARATION_VERSION,
        }

    def genome_of(self, experiment: Experiment, genomes: Collection[str]) -> str:
        """Which of the config's genomes an experiment is on; empty for none."""
        if not self.takes_genome:
            return ""
        if experiment.genome or len(genomes) == 1:
            return experiment.genome or next(iter(genomes))
        if not self.needs_genome(experiment):
            return ""
        if genomes:
            raise InputError(f"the genome is empty: name one of {', '.join(genomes)}")
        raise InputError(
            f"{self.examples} need a genome: add `genomes: {{NAME: FASTA}}` to the config"
        )


def measure_batches(
    models: Models, scoring: Scoring, metric: Callable[[Batch], Floats | None]
) -> Measured:
    """`metric` gives a batch's (2, models) values and errors, or None where it does not apply."""
    measured = Measured.null(len(models))

    def work(batch: Batch) -> None:
        if (found := metric(batch)) is not None:
            measured.value[batch.indices], measured.se[batch.indices] = found

    scoring.each(work)
    return measured


def influences_of(
    models: Models, scoring: Scoring, examples: int, metric: Callable[[Batch], Influences]
) -> Influences:
    """`metric` gives those of one batch."""
    found = Influences.null(len(models), examples)

    def work(batch: Batch) -> None:
        found.value[batch.indices], found.terms[batch.indices] = metric(batch)

    scoring.each(work)
    return found
