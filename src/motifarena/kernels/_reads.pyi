import numpy as np
from numpy.typing import NDArray

_Bytes = NDArray[np.uint8]

def pack_words(reads: _Bytes, lead: _Bytes) -> _Bytes: ...
def split_runs(words: _Bytes, shared: int) -> tuple[_Bytes, _Bytes]: ...
def fill_words(
    first: NDArray[np.float64], second: NDArray[np.float64], out: NDArray[np.floating]
) -> None: ...
def score_reads(
    backend: int,
    best: bool,
    tables: NDArray[np.floating],
    runs: _Bytes,
    words: _Bytes,
    out: NDArray[np.floating],
) -> None: ...
