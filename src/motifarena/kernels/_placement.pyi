import numpy as np
from numpy.typing import NDArray

LANES: int
STATISTICS: tuple[str, ...]

class Profiles:
    def __init__(
        self, coordinates: NDArray[np.float64], sums: NDArray[np.float64], starts: NDArray[np.int64]
    ) -> None: ...

def place_band(
    queries: Profiles,
    blocks: Profiles,
    members: NDArray[np.int64],
    first_query: int,
    first_targets: NDArray[np.int64],
    target_count: int,
    strands: int,
    min_overlap: int,
    backend: int,
    ncor: NDArray[np.float64],
    placements: NDArray[np.int16],
) -> None: ...
def sum_overlaps(
    statistic: str,
    query_cells: NDArray[np.float64],
    query_starts: NDArray[np.int64],
    target_cells: NDArray[np.float64],
    target_starts: NDArray[np.int64],
    queries: NDArray[np.int64],
    targets: NDArray[np.int64],
    placements: NDArray[np.int16],
    values: NDArray[np.float64],
) -> None: ...
