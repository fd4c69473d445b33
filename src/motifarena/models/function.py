"""Models that are plain functions, from sequences to a score for each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from motifarena.arrays import Floats, Indices
from motifarena.genomics.sequences import Sequences, concatenate, encode
from motifarena.kernels.occupancy import Scores
from motifarena.models.model import Batch, Models, Scoring
from motifarena.parallel import Progress, thread_map

Function = Callable[[Sequences], ArrayLike]
"""Its scores may have any sign, and should be on the scale of log affinity."""


@dataclass(frozen=True)
class Functions(Models):
    functions: Sequence[Function]
    threads: int | None = 1
    progress: Progress | None = None

    def __len__(self) -> int:
        return len(self.functions)

    def bind(self, sets: Sequence[Sequences], flank5: str = "", flank3: str = "") -> Scoring:
        return _Scoring(self, with_flanks(concatenate(sets), flank5, flank3))


def with_flanks(sequences: Sequences, flank5: str, flank3: str) -> Sequences:
    if not (flank5 or flank3):
        return sequences
    before, after = (np.tile(encode(flank), (len(sequences), 1)) for flank in (flank5, flank3))
    return Sequences.from_rows(np.hstack([before, sequences.rows, after]))


@dataclass
class _Batch(Batch):
    indices: Indices
    function: Function
    sequences: Sequences

    def scores(self) -> Floats:
        return self._values

    def linear(self, scores: Scores) -> Floats:
        return np.where(np.isfinite(scores), scores, np.nan).astype(np.float64)

    @cached_property
    def _values(self) -> Floats:
        scores = np.asarray(self.function(self.sequences), np.float64)
        return scores.reshape(1, len(self.sequences))


class _Scoring(Scoring):
    """A function may be slow, so it is called once however many metrics use its scores."""

    def __init__(self, models: Functions, sequences: Sequences) -> None:
        self._models, self._sequences = models, sequences
        self._batches: dict[int, _Batch] = {}

    def each(
        self,
        work: Callable[[Batch], object],
        *,
        among: Iterable[int] | None = None,
        at_once: int = 32,
        approximate: bool = False,
    ) -> None:
        models = self._models
        indices = list(range(len(models)) if among is None else among)
        thread_map(lambda index: work(self._batch(index)), indices, models.threads, models.progress)

    def _batch(self, index: int) -> _Batch:
        if index not in self._batches:
            function = self._models.functions[index]
            self._batches[index] = _Batch(np.array([index]), function, self._sequences)
        return self._batches[index]
