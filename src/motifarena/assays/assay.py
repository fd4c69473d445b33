"""What the protocol of every assay has in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from motifarena.assays.experiment import Experiment, Resources
from motifarena.errors import InputError
from motifarena.genomics.prepared import Contrast, Prepared
from motifarena.metrics.measured import PASSING_AUC, Measured
from motifarena.metrics.roc import measure_contrast
from motifarena.models.motif import Motif
from motifarena.results.versions import PREPARATION_VERSION
from motifarena.settings import Settings

Measures = dict[str, Measured]


class ProtocolSettings(Settings):
    passing: ClassVar[float]

    @property
    @abstractmethod
    def all_metrics(self) -> tuple[str, ...]:
        """Every metric that is measured. The first ranks motifs."""


SettingsT = TypeVar("SettingsT", bound=ProtocolSettings)


class Assay(ABC, Generic[SettingsT]):
    """All that the code knows about one kind of experiment."""

    name: str
    """In the sheet's `assay` column, and of its section of the config."""
    title: str
    examples: str
    """What its files list, such as `peaks`."""
    settings: type[SettingsT]
    batch_size: int
    """The mean number of experiments in a job, unless the config gives another."""
    takes_genome = False
    uses_seed = True
    measuring_only: frozenset[str] = frozenset()
    """The settings that can change without preparing again."""

    def prepare(
        self, experiment: Experiment, settings: SettingsT, resources: Resources, **hooks: Any
    ) -> Prepared:
        """Read an experiment's files, with its own options in place of the study's settings."""
        if experiment.options:
            settings = settings.checked(**settings.model_dump() | dict(experiment.options))
        return self.read(experiment, settings, resources, **hooks)

    @abstractmethod
    def read(self, experiment: Experiment, settings: SettingsT, resources: Resources) -> Prepared:
        """What `prepare` does once the experiment's options are in the settings."""

    @abstractmethod
    def measure(
        self, motifs: Sequence[Motif], data: Iterable[Any], settings: SettingsT, **options: Any
    ) -> list[Measures]:
        """Every metric of `settings`, for the prepared data of each of several experiments."""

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

    def needs_genome(self, experiment: Experiment) -> bool:
        """Of an assay that takes one. The experiment's files may not exist yet."""
        return True


class ContrastSettings(ProtocolSettings):
    """Of the assays that tell bound sequences from controls."""

    passing = PASSING_AUC

    @property
    def fractions(self) -> tuple[float, ...]:
        """The shares of best-scoring sequences that are compared; none means all of them."""
        return ()


ContrastSettingsT = TypeVar("ContrastSettingsT", bound=ContrastSettings)


class ContrastAssay(Assay[ContrastSettingsT]):
    def measure(
        self,
        motifs: Sequence[Motif],
        data: Iterable[Contrast],
        settings: ContrastSettingsT,
        **options: Any,
    ) -> list[Measures]:
        """A metric is null where an experiment lacks the control set that it needs."""
        names, null = settings.all_metrics, Measured.null(len(motifs))
        measured = (
            measure_contrast(
                motifs, each, top_fractions=settings.fractions, further=names, **options
            )
            for each in data
        )
        return [{name: each.get(name, null) for name in names} for each in measured]
