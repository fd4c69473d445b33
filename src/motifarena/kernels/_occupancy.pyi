import numpy as np
from numpy.typing import NDArray

def interleave_words(
    codes: NDArray[np.uint8],
    starts: NDArray[np.int64],
    lengths: NDArray[np.int64],
    flank5: NDArray[np.uint8],
    flank3: NDArray[np.uint8],
    width: int,
    bounds: NDArray[np.int64],
    words: NDArray[np.uint16],
) -> None: ...
def score_blocks(
    backend: int,
    statistic: int,
    columns: NDArray[np.floating],
    tables: NDArray[np.floating],
    words: NDArray[np.uint16],
    bounds: NDArray[np.int64],
    skip_first: int,
    skip_last: int,
    ends: NDArray[np.floating] | None,
    end_rows: NDArray[np.uint32] | None,
    out: NDArray[np.floating],
) -> None: ...
