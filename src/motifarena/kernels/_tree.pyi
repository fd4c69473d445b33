import numpy as np
from numpy.typing import NDArray

def nearest_neighbour_chain(
    distances: NDArray[np.float64], count: int, linkage: str
) -> NDArray[np.float64]: ...
def summarise_nodes(
    parents: NDArray[np.int64],
    begins: NDArray[np.int64],
    ends: NDArray[np.int64],
    lengths: NDArray[np.int64],
    distances: NDArray[np.float64],
    placements: NDArray[np.signedinteger],
) -> tuple[NDArray[np.float64], NDArray[np.int64]]: ...
