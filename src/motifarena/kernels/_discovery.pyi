import numpy as np
from numpy.typing import NDArray

def encode_words(codes: NDArray[np.uint8]) -> NDArray[np.uint16]: ...
def count_words(
    words: NDArray[np.uint16],
    offsets: NDArray[np.int64],
    head: int,
    gap: int,
    tail: int,
    canonical: NDArray[np.uint16],
) -> NDArray[np.int32]:
    """How many sequences hold each word of `head` bases, a gap and `tail` bases (3 or 4 each).

    A word counts for the one that `canonical` maps it to.
    """

def score_windows(
    words: NDArray[np.uint16],
    offsets: NDArray[np.int64],
    odds: NDArray[np.float64],
    priors: NDArray[np.float64] | None,
    windows: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Each sequence's sum over its windows of the product of `odds` and prior.

    A window has 4 or more bases, and a row of `odds` holds 4 bases or 16 pairs of bases.
    Leaves the products in (positions, strands) `windows`, and 0 where none starts.
    """

def count_bases(
    words: NDArray[np.uint16],
    offsets: NDArray[np.int64],
    windows: NDArray[np.float64],
    weights: NDArray[np.float64],
    columns: int,
    cells: int,
    negligible: float,
) -> NDArray[np.float64]:
    """(columns, cells) counts of the bases or pairs in all windows, by each sequence's weight."""
