"""An experiments × motifs array that lives on disk, so that memory does not grow with a study."""

import os
import tempfile
import weakref
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from motifarena.arrays import Indices


class Grid:
    """A temporary file of rows. Mapping it would be slower, and count as memory in use."""

    def __init__(self, width: int, dtype: DTypeLike) -> None:
        self._width, self._dtype = width, dtype
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def append(self, rows: NDArray[Any]) -> None:
        self._file.write(np.ascontiguousarray(rows, self._dtype).data)
        self._file.flush()

    def __getitem__(self, rows: Indices) -> NDArray[Any]:
        cells = np.empty((len(rows), self._width), self._dtype)
        for row, target in zip(rows.tolist(), cells, strict=True):
            os.preadv(self._file.fileno(), [target.data], row * target.nbytes)
        return cells
