import numpy as np
from numpy.typing import NDArray

MOTIFS_AT_ONCE: int

def correlate(
    backend: int, x: NDArray[np.floating], rows: NDArray[np.int64], y: NDArray[np.float64]
) -> NDArray[np.float64]: ...
def take_shifted(
    x: NDArray[np.float32], rows: NDArray[np.int64], out: NDArray[np.float32]
) -> None: ...
