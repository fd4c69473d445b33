"""The choice among the instruction sets that each vector loop is compiled for."""

import math
import os
import threading
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from motifarena.errors import InputError
from motifarena.kernels._cpu import backend_count


class Backend(NamedTuple):
    number: int
    name: str
    vector_bytes: int


BACKENDS = (Backend(0, "baseline", 16), Backend(1, "avx2", 32), Backend(2, "avx512", 64))
AVAILABLE = BACKENDS[: backend_count()]


def active_backend() -> Backend:
    """The widest back end that this CPU has, unless `MOTIFARENA_SIMD` names another."""
    wanted = os.environ.get("MOTIFARENA_SIMD") or AVAILABLE[-1].name
    for backend in AVAILABLE:
        if backend.name == wanted:
            return backend
    names = ", ".join(backend.name for backend in AVAILABLE)
    raise InputError(f"MOTIFARENA_SIMD is {wanted!r}, but this CPU has only {names}")


def aligned_empty(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """An array that starts on a cache line, so that no vector load straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.empty(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(shape)


class ThreadBuffer(threading.local):
    """Memory that each thread reuses: fresh pages cost more than the arithmetic that fills them.

    Each type has its own, so single-precision scores outlast a rescoring in double.
    """

    def __init__(self) -> None:
        self._arrays: dict[DTypeLike, NDArray[Any]] = {}

    def empty(self, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
        size = math.prod(shape)
        if len(self._arrays.get(dtype, ())) <= size:
            self._arrays[dtype] = np.empty(size + 1, dtype)
        return self._arrays[dtype][:size].reshape(shape)
