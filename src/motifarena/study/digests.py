"""Digests, which name a job by all that determines its output, and the batches cut by them."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel


def digest(*parts: Any) -> str:
    text = json.dumps(parts, sort_keys=True, default=_plain)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def labelled(label: str, *parts: Any) -> str:
    """A safe file name that a person can read, and that changes with the label or any part."""
    readable = re.sub(r"[^A-Za-z0-9_-]+", "_", label).strip("_-")[:100] or "unnamed"
    return f"{readable}-{digest(label, *parts)[:10]}"


def _plain(value: Any) -> Any:
    return value.model_dump(mode="json") if isinstance(value, BaseModel) else str(value)


def cut_batches(names: Iterable[str], mean_size: int) -> list[list[str]]:
    """Cut the sorted names where a name's digest says so: an added name moves no other cut."""
    runs: list[list[str]] = [[]]
    for name in sorted(names):
        if int(digest(name), 16) % mean_size == 0:
            runs.append([])
        runs[-1].append(name)
    return [batch for run in runs if run for batch in _cut_to_size(run, 2 * mean_size)]


def _cut_to_size(names: list[str], most: int) -> Iterator[list[str]]:
    if len(names) <= most:
        yield names
        return
    cut = min(range(1, len(names)), key=lambda index: digest(names[index]))
    yield from _cut_to_size(names[:cut], most)
    yield from _cut_to_size(names[cut:], most)
