import numpy as np
from numpy.typing import NDArray

def shuffle_bases(codes: NDArray[np.uint8], offsets: NDArray[np.int64], seed: int) -> None: ...
def shuffle_dinucleotides(
    codes: NDArray[np.uint8], offsets: NDArray[np.int64], seed: int
) -> None: ...
def fingerprint(
    codes: NDArray[np.uint8], offsets: NDArray[np.int64], length: int, seed: int, ceiling: int
) -> tuple[NDArray[np.uint64], NDArray[np.uint8]]: ...
