import numpy as np
from numpy.typing import NDArray

MOTIFS_AT_ONCE: int

def correlate(
    x: NDArray[np.floating], rows: NDArray[np.int64], y: NDArray[np.float64]
) -> NDArray[np.float64]: ...
