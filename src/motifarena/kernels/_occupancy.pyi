import numpy as np
from numpy.typing import NDArray

def interleave_words(
    codes: NDArray[np.uint8],
    starts: NDArray[np.int64],
    lengths: NDArray[np.int64],
    before: NDArray[np.uint8],
    after: NDArray[np.uint8],
) -> tuple[NDArray[np.uint64], NDArray[np.int64]]: ...
def end_words(reads: NDArray[np.uint8], bases: int) -> NDArray[np.uint32]: ...
def score_blocks(
    backend: int,
    statistic: int,
    columns: NDArray[np.floating],
    tables: NDArray[np.floating],
    words: NDArray[np.uint64],
    bounds: NDArray[np.int64],
    frame: NDArray[np.uint64] | None,
    inset: int,
    skip_first: int,
    skip_last: int,
    ends: NDArray[np.floating] | None,
    end_rows: NDArray[np.uint32] | None,
    out: NDArray[np.floating],
) -> None: ...
