import numpy as np
from numpy.typing import NDArray

MOTIFS_AT_ONCE: int
AXES_AT_ONCE: int

def correlate(
    backend: int, x: NDArray[np.floating], rows: NDArray[np.int64], y: NDArray[np.float64]
) -> NDArray[np.float64]: ...
def project(
    backend: int, x: NDArray[np.float32], rows: NDArray[np.int64], axes: NDArray[np.float32]
) -> NDArray[np.float64]: ...
