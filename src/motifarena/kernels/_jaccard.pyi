from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

class WordSets:
    tails: NDArray[np.float64]
    def __init__(
        self,
        losses: list[NDArray[np.intc]],
        background: Sequence[float],
        pvalue: float,
        upper: bool,
    ) -> None: ...

def jaccard_pairs(
    query_sets: WordSets,
    target_sets: WordSets,
    queries: NDArray[np.int64],
    targets: NDArray[np.int64],
    strands: int,
    backend: int,
    similarities: NDArray[np.float64],
    placements: NDArray[np.int16],
) -> None: ...
