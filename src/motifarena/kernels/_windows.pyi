from typing import Any

import numpy as np
from numpy.typing import NDArray

from motifarena.kernels.backends import Backend

MAX_LOSS: int
MAX_SPAN: int

class Sieve:
    def __init__(
        self,
        losses: NDArray[np.int32],
        bounds: NDArray[np.int64],
        pairs: NDArray[np.int32],
        pair_starts: NDArray[np.int64],
        budgets: NDArray[np.int32],
        backend: Backend,
    ) -> None: ...
    def search(
        self, codes: NDArray[np.uint8], begin: int, end: int, limit: int
    ) -> NDArray[np.uint64] | None: ...

def unpack(
    keys: NDArray[np.uint64],
    begin: int,
    offsets: NDArray[np.int64],
    widths: NDArray[np.int64],
    best_scores: NDArray[np.int64],
) -> list[NDArray[Any]]: ...
def count_windows(
    codes: NDArray[np.uint8], offsets: NDArray[np.int64], widest: int
) -> NDArray[np.int64]: ...
