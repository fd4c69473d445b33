import numpy as np
from numpy.typing import NDArray

def label_scores(
    bits: NDArray[np.unsignedinteger], positives: int, floor: int
) -> NDArray[np.unsignedinteger]: ...
def walk_sorted(
    keys: NDArray[np.unsignedinteger], positives: int, kept: NDArray[np.int64], ulps: int
) -> NDArray[np.float64]: ...
def walk_histogram(
    bits: NDArray[np.int32],
    positives: int,
    kept: NDArray[np.int64],
    lowest: int,
    shift: int,
    bins: int,
) -> NDArray[np.float64]: ...
