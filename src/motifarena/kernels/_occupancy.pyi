import numpy as np
from numpy.typing import NDArray

def interleave_words(
    codes: NDArray[np.uint8],
    starts: NDArray[np.int64],
    lengths: NDArray[np.int64],
) -> tuple[NDArray[np.uint64], NDArray[np.int64]]: ...
def score_blocks(
    backend: int,
    place_mask: int,
    columns: NDArray[np.floating],
    tables: NDArray[np.floating],
    words: NDArray[np.uint64],
    bounds: NDArray[np.int64],
    sums: NDArray[np.floating],
    best: NDArray[np.floating],
) -> None: ...
