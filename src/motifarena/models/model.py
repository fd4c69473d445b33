"""What every kind of model offers: sequences in, scores out.

`Models.bind` lays sequences out once. `Scoring.each` then hands out the models a `Batch` at a
time, on threads, so that all their scores are never in memory at once.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from motifarena.arrays import Floats, Indices, Integers, Mask
from motifarena.errors import InputError
from motifarena.genomics.sequences import Sequences
from motifarena.kernels.auc import Rescore
from motifarena.kernels.occupancy import Scores

if TYPE_CHECKING:
    from motifarena.genomics.genome import IndexedFasta


class Approximation(NamedTuple):
    """The fast case: occupancies in single precision, which a metric corrects where it must."""

    score: Callable[[Mask], Scores]
    """Of some of the batch's models, scaled as in `kernels.occupancy`."""
    score_and_search: Callable[[Mask, int, bool], tuple[Scores, Scores]] | None
    """`score` and, in the same pass, the first so many sequences' best hits or else their starts.

    Reads between flanks have none.
    """
    rescore: Rescore
    rescore_best_hits: Rescore
    usable: Mask
    """For each model, whether single precision can hold its scores."""
    noise_bits: int
    """How many of a score's last bits rounding may have changed."""


class Batch(ABC):
    """A few models on some sequences. Each method gives a (models, sequences) array.

    The array may be a buffer that the next call overwrites.
    """

    indices: Indices
    """Of these models among all."""
    window = 1
    """The length of a site. No sequence that is shorter has a score."""

    @abstractmethod
    def scores(self) -> Scores:
        """In double precision, and higher where binding is stronger. Only their order counts."""

    def scores_in_order(self) -> Scores:
        """`scores` in the order of the sequences, even between flanks."""
        return self.scores()

    def linear(self, scores: Scores) -> Floats:
        """`scores` or `best_hits` on the scale that should follow log intensity; NaN for none."""
        return np.asarray(scores, np.float64)

    def best_hits(self) -> Scores | None:
        """The score of each sequence's best window, if these models have windows."""
        return None

    def best_hit_pvalues(self, background: Floats) -> Floats | None:
        """Of one such window, under the (4, 4) frequencies of dinucleotides."""
        return None

    def best_starts(self, approximate: bool = False) -> Scores | None:
        """Where that window starts; if `approximate`, maybe one that ties it to four digits."""
        return None

    def approximation(self) -> Approximation | None:
        return None


class Scoring(ABC):
    """Models that are bound to some sequences."""

    @abstractmethod
    def each(
        self,
        work: Callable[[Batch], object],
        *,
        among: Iterable[int] | None = None,
        at_once: int = 32,
        approximate: bool = False,
    ) -> None:
        """Call `work` on batches of up to `at_once` of the models, or of those `among` them.

        A model that can score none of the sequences is left out. `approximate` says that `work`
        will use approximations, of which more fit in a vector.
        """


class Models(ABC):
    """Some models of one kind, with the threads to run them on."""

    @abstractmethod
    def __len__(self) -> int: ...

    def best_sites(self, genome: "IndexedFasta", count: int) -> Integers:
        """As `scanning.best_sites` gives them. Only a matrix has any."""
        raise InputError("only a matrix has best sites in a genome")

    @abstractmethod
    def bind(self, sets: Sequence[Sequences], flank5: str = "", flank3: str = "") -> Scoring:
        """Scores come set by set. With flanks, they are in no stated order within a set."""
