import numpy as np
from numpy.typing import NDArray

def best_placements(
    strands: NDArray[np.uint8],
    reaches: NDArray[np.int64],
    weights: NDArray[np.float64],
    matrices: NDArray[np.int64],
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]: ...
def expected_counts(
    strands: NDArray[np.uint8],
    reaches: NDArray[np.int64],
    weights: NDArray[np.float64],
    matrices: NDArray[np.int64],
) -> NDArray[np.float64]: ...
def vote(
    values: NDArray[np.float32],
    roots: NDArray[np.int32],
    features: NDArray[np.int32],
    thresholds: NDArray[np.float32],
    children: NDArray[np.int32],
    shares: NDArray[np.float32],
) -> NDArray[np.float64]: ...
