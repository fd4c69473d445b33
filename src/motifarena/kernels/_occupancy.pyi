import numpy as np
from numpy.typing import NDArray

def interleave_words(
    codes: NDArray[np.uint8],
    starts: NDArray[np.int64],
    lengths: NDArray[np.int64],
) -> tuple[NDArray[np.uint64], NDArray[np.int64]]: ...
def score_blocks(
    backend: int,
    statistic: int,
    columns: NDArray[np.floating],
    tables: NDArray[np.floating],
    words: NDArray[np.uint64],
    bounds: NDArray[np.int64],
    out: NDArray[np.floating],
) -> None: ...
