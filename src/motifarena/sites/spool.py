"""Holding results until a whole scan is known, in bounded memory."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import TypeVar

Item = TypeVar("Item")

IN_MEMORY = 1 << 27


@contextmanager
def spooled(items: Iterable[Item], folder: Path | None = None) -> Iterator[Iterator[Item]]:
    """Run through `items` on entry, then replay them. Many spill to a nameless file in `folder`."""
    with SpooledTemporaryFile(IN_MEMORY, dir=str(folder) if folder else None) as spool:
        count = 0
        for item in items:
            pickle.dump(item, spool, pickle.HIGHEST_PROTOCOL)
            count += 1
        spool.seek(0)
        yield (pickle.load(spool) for _ in range(count))
