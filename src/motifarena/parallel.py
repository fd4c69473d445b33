"""Threads for kernels that release the GIL."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[int, int], None]
"""Called with the amount of work done and the total."""


def usable_cores() -> int:
    """The cores that this process may use: on a cluster, fewer than the node has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def thread_map(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[Result]:
    """Apply `function` to each item, keeping their order. No `threads` means every usable core."""
    results = []
    # BLAS's own threads would only compete with these.
    with _blas().limit(limits=1), ThreadPoolExecutor(threads or usable_cores()) as pool:
        for result in pool.map(function, items):
            results.append(result)
            if progress:
                progress(len(results), len(items))
    return results
