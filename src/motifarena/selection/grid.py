"""An experiments × motifs array that lives on disk, so that memory does not grow with a study."""

import tempfile
import weakref
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


class Grid:
    """A temporary file of rows, which is mapped only while some are copied out of it."""

    def __init__(self, width: int, dtype: DTypeLike) -> None:
        self._width, self._dtype = width, dtype
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def append(self, rows: NDArray[Any]) -> None:
        self._file.write(np.ascontiguousarray(rows, self._dtype).data)
        self._file.flush()

    def __getitem__(self, rows: Indices) -> NDArray[Any]:
        cells = np.asarray(np.memmap(self._file, self._dtype, "r"))
        return cells.reshape(-1, self._width)[rows]
