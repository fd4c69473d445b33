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
    """Each sequence's sum over its windows of the product of (width >= 4, 4) `odds` and prior.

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
    """(width, 4) counts of the bases in all windows, each times its sequence's weight."""
