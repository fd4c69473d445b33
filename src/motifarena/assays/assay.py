"""What the protocol of every assay has in common."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from motifarena.genomics.prepared import Contrast, Prepared
from motifarena.metrics.measured import PASSING_AUC, Measured
from motifarena.metrics.roc import measure_contrast
from motifarena.models.motif import Motif
from motifarena.settings import Settings

Measures = dict[str, Measured]


class ProtocolSettings(Settings):
    passing: ClassVar[float]

    @property
    @abstractmethod
    def all_metrics(self) -> tuple[str, ...]:
        """Every metric that is measured. The first ranks motifs."""


@dataclass(frozen=True)
class Protocol:
    title: str
    settings: type[ProtocolSettings]
    prepare: Callable[..., Prepared]
    """Takes an `Experiment`, the settings and `Resources`."""
    measure: Callable[..., list[Measures]]
    """Takes the motifs, the data of several experiments, the settings, and `pseudocount`,
    `threads` and `progress`."""


class ContrastSettings(ProtocolSettings):
    """Of the assays that tell bound sequences from controls."""

    passing = PASSING_AUC

    @property
    def fractions(self) -> tuple[float, ...]:
        """The shares of best-scoring sequences that are compared; none means all of them."""
        return ()


def measure_contrasts(
    motifs: Sequence[Motif],
    contrasts: Iterable[Contrast],
    settings: ContrastSettings,
    **options: Any,
) -> list[Measures]:
    """A metric is null where an experiment lacks the control set that it needs."""
    names, null = settings.all_metrics, Measured.null(len(motifs))
    measured = (
        measure_contrast(motifs, each, top_fractions=settings.fractions, further=names, **options)
        for each in contrasts
    )
    return [{name: each.get(name, null) for name in names} for each in measured]
