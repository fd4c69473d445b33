"""What the protocol of every assay has in common."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from motifarena.motifs.motif import PSEUDOCOUNT, Motif
from motifarena.parallel import Progress
from motifarena.protocols.experiment import Experiment, Resources
from motifarena.protocols.measured import Measured
from motifarena.protocols.prepared import Contrast, Prepared
from motifarena.settings import Settings

Measures = dict[str, Measured]


class ProtocolSettings(Settings):
    passing: ClassVar[float]
    """An experiment passes when some motif exceeds this in the ranking metric."""

    @property
    @abstractmethod
    def all_metrics(self) -> tuple[str, ...]:
        """Every metric that is measured. The first ranks motifs."""


@dataclass(frozen=True)
class Protocol:
    title: str
    settings: type[ProtocolSettings]
    prepare: Callable[[Experiment, Any, Resources], Prepared]
    measure: Callable[..., list[Measures]]
    """Takes the motifs, the data of several experiments, and the settings."""


class ContrastSettings(ProtocolSettings):
    """Of the assays that tell bound sequences from controls."""

    passing = 0.75

    @property
    def fractions(self) -> tuple[float, ...]:
        """The shares of best-scoring sequences that are compared; none means all of them."""
        return ()


def measure_contrasts(
    motifs: Sequence[Motif],
    contrasts: Iterable[Contrast],
    settings: ContrastSettings,
    *,
    pseudocount: float = PSEUDOCOUNT,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[Measures]:
    """A metric is null where an experiment lacks the control set that it needs."""
    from motifarena.protocols.ranking import measure_contrast

    further = [
        name for name in settings.all_metrics if name in {"auprc", "auc_best_hit", "centrality"}
    ]
    null = Measured(*np.full((2, len(motifs)), np.nan))
    results = []
    for contrast in contrasts:
        measured = measure_contrast(
            motifs,
            contrast,
            top_fractions=settings.fractions,
            further=further,
            pseudocount=pseudocount,
            threads=threads,
            progress=progress,
        )
        results.append({name: measured.get(name, null) for name in settings.all_metrics})
    return results
