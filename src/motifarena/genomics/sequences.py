"""The one sequence encoding: a byte a base, all sequences of a set end to end."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint8]

LETTERS = "ACGTN"
UNKNOWN = 4
"""The code of every letter other than A, C, G and T (or U), which are 0 to 3."""

_CODES = bytes(
    "ACGT".index(letter) if letter in "ACGT" else UNKNOWN
    for letter in (bytes(range(256)).upper().replace(b"U", b"T").decode("latin-1"))
)
_LETTERS = LETTERS.encode().ljust(256, b"N")


def encode(text: str | bytes) -> Codes:
    """Read-only codes of a text, whatever its case."""
    raw = text.encode("ascii", "replace") if isinstance(text, str) else text
    return np.frombuffer(raw.translate(_CODES), np.uint8)


def decode(codes: Codes) -> str:
    return codes.tobytes().translate(_LETTERS).decode()


def reverse_complement(codes: Codes) -> Codes:
    """Along the last axis."""
    return np.array([3, 2, 1, 0, UNKNOWN], np.uint8)[codes[..., ::-1]]


@dataclass(frozen=True, eq=False)
class Sequences:
    """Sequence `i` is `codes[offsets[i]:offsets[i + 1]]`."""

    codes: Codes
    offsets: NDArray[np.int64]
    names: Sequence[str] = ()
    """One for each sequence, or none."""

    @classmethod
    def from_strings(cls, texts: Iterable[str], names: Sequence[str] = ()) -> Self:
        listed = list(texts)
        offsets = np.cumsum([0, *map(len, listed)], dtype=np.int64)
        return cls(encode("".join(listed)), offsets, names)

    @classmethod
    def from_rows(cls, rows: Codes, names: Sequence[str] = ()) -> Self:
        """From (sequences, length) codes."""
        count, length = rows.shape
        offsets = np.arange(count + 1, dtype=np.int64) * length
        return cls(np.ascontiguousarray(rows).ravel(), offsets, names)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Codes:
        return self.codes[self.offsets[index] : self.offsets[index + 1]]

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    @property
    def rows(self) -> Codes:
        """(sequences, length) codes, for a set whose sequences have one length."""
        return self.codes.reshape(len(self), -1)

    def strings(self) -> list[str]:
        text, bounds = decode(self.codes), self.offsets.tolist()
        return [text[start:end] for start, end in pairwise(bounds)]

    def take(self, indices: NDArray[np.integer]) -> "Sequences":
        lengths = self.offsets[indices + 1] - self.offsets[indices]
        names = [self.names[index] for index in indices] if self.names else ()
        return _stretches(self.codes, self.offsets[indices], lengths, names)


def concatenate(sets: Sequence[Sequences]) -> Sequences:
    """The sequences of several sets in one, with their names if all have them."""
    offsets = np.cumsum(np.concatenate([[0], *(each.lengths for each in sets)]))
    names = [name for each in sets for name in each.names] if all(s.names for s in sets) else ()
    return Sequences(np.concatenate([each.codes for each in sets]), offsets, names)


def middles(sequences: Sequences, length: int | NDArray[np.int64]) -> Sequences:
    """The central `length` bases of each, or all of a shorter one."""
    lengths = np.minimum(sequences.lengths, length)
    starts = sequences.offsets[:-1] + (sequences.lengths - lengths) // 2
    return _stretches(sequences.codes, starts, lengths)


def _stretches(
    codes: Codes, starts: NDArray[np.int64], lengths: NDArray[np.int64], names: Sequence[str] = ()
) -> Sequences:
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    source = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
    return Sequences(codes[source], offsets, names)


def as_bytes(sequences: Sequences) -> Iterator[bytes]:
    codes = sequences.codes.tobytes()
    return (codes[start:end] for start, end in pairwise(sequences.offsets.tolist()))


def both_strands(sequences: Sequences) -> tuple[Iterator[bytes], Iterator[bytes]]:
    """The codes of each sequence, and of each one's reverse complement."""
    codes, bounds = (
        reverse_complement(sequences.codes).tobytes(),
        len(sequences.codes) - sequences.offsets,
    )
    return as_bytes(sequences), (codes[start:end] for end, start in pairwise(bounds.tolist()))
