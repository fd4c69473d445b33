"""What a forest is told about a window."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.arrays import Floats
from motifarena.genomics.sequences import LETTERS, UNKNOWN
from motifarena.models.forest.aligner import Aligned

Values = NDArray[np.float32]
Table = Floats
"""A structural characteristic. It has an axis of four for each base of the k-mer."""
MAX_K = 8

PWM = "PWM score"
BASES, DINUCLEOTIDES, DISTANT_PAIRS = "bases", "dinucleotides", "distant base pairs"
DEPENDENCIES = (BASES, DINUCLEOTIDES, DISTANT_PAIRS)


class Feature(NamedTuple):
    characteristic: str
    places: tuple[int, ...] = ()
    """The bases of the window that it reads; none for a mean over the window, or the PWM."""
    word: str = ""
    """For a dependency, the feature is whether the places hold these letters."""

    def name(self, flank: int) -> str:
        """Position 1 is the motif's first."""
        at = [place - flank + 1 for place in self.places]
        if not at:
            return PWM if self.characteristic == PWM else f"mean {self.characteristic}"
        if self.characteristic == DISTANT_PAIRS:
            return f"{self.word[0]} at {at[0]} with {self.word[1]} at {at[1]}"
        span = f"{at[0]}" if len(at) == 1 else f"{at[0]}..{at[-1]}"
        return f"{self.word or self.characteristic} at {span}"


class Describer:
    """Computes the features of some windows. Its arrays have a column for each window."""

    def __init__(self, aligned: Aligned, tables: Mapping[str, Table]) -> None:
        self.pwm_scores, self.tables = aligned.pwm_scores, tables
        self.bases = np.ascontiguousarray(aligned.windows.T)
        self._words: dict[int, NDArray[np.intp]] = {1: self.bases.astype(np.intp)}
        self._lookups: dict[str, Values] = {}

    def words(self, k: int) -> NDArray[np.intp]:
        """(starts, windows): each k-mer as a number in base five."""
        if k not in self._words:
            self._words[k] = self.words(k - 1)[:-1] * (UNKNOWN + 1) + self.bases[k - 1 :]
        return self._words[k]

    def lookup(self, characteristic: str) -> Values:
        """Its value for each of `words`: the table's mean, where a base is unknown."""
        if characteristic not in self._lookups:
            table = self.tables[characteristic]
            padded = np.full((UNKNOWN + 1,) * table.ndim, table.mean(), np.float32)
            padded[(slice(UNKNOWN),) * table.ndim] = table
            self._lookups[characteristic] = padded.ravel()
        return self._lookups[characteristic]

    def profiles(self, characteristic: str) -> Values:
        """(starts, windows) values of a structural characteristic."""
        return self.lookup(characteristic).take(self.words(self.tables[characteristic].ndim))

    def values(self, features: Sequence[Feature]) -> Values:
        values = np.empty((len(features), self.bases.shape[1]), np.float32)
        for row, (characteristic, places, word) in zip(values, features, strict=True):
            if word:
                row[:] = self.bases[places[0]] == LETTERS.index(word[0])
                row *= self.bases[places[-1]] == LETTERS.index(word[-1])
            elif places:
                row[:] = self.lookup(characteristic).take(self.words(len(places))[places[0]])
            elif characteristic == PWM:
                row[:] = self.pwm_scores
            else:
                row[:] = self.profiles(characteristic).mean(axis=0)
        return values
