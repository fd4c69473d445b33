import numpy as np
from numpy.typing import NDArray

class Parser:
    line: int
    within_record: bool
    def __init__(self, marker: str, table: NDArray[np.uint8]) -> None: ...
    def parse(
        self, text: bytes
    ) -> tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.int64]]: ...
