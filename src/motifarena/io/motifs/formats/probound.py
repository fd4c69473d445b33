"""ProBound's fits. A file holds one model, or one for each step of a fit, of which the last counts.

Each binding mode is a motif. Its coefficients are log-affinities, -ΔΔG/RT.
"""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from motifarena.errors import InputError
from motifarena.io.motifs.formats.record import BASES, Record
from motifarena.models.dinucleotide import as_pairs


def recognises(text: str) -> bool:
    return text.lstrip().startswith("{") and '"bindingModes"' in text


def read(text: str) -> Iterator[Record]:
    model, line = _last_model(text)
    try:
        letters = model.get("modelSettings", {}).get("letterOrder", BASES)
        if not set(BASES) <= set(letters):
            raise InputError(f"is a ProBound model of the letters {letters}, not of DNA", line=line)
        modes = model["coefficients"]["bindingModes"]
        # A mode of no positions stands for unspecific binding.
        yield from [_record(mode, letters, line) for mode in modes if mode["mononucleotide"]]
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError):
        cause = "is no fitted ProBound model: each binding mode needs all its coefficients"
        raise InputError(cause, line=line) from None


def _last_model(text: str) -> tuple[Any, int]:
    """With the line that it starts on."""
    start = text.rfind("\n{") + 1
    line = text.count("\n", 0, start) + 1
    try:
        return json.loads(text[start:]), line
    except json.JSONDecodeError as error:
        cause = f"is broken or cut short: {error.msg}"
        raise InputError(cause, line=line + error.lineno - 1) from None


def _record(mode: dict[str, Any], letters: str, line: int) -> Record:
    """Letters beyond A, C, G and T, which stand for modified bases, are left out."""
    order, size = [letters.index(base) for base in BASES], len(letters)
    bases = np.array(mode["mononucleotide"], float).reshape(-1, size)[:, order]
    neighbours, *further = mode.get("dinucleotide") or [[]]
    if any(map(any, further)):
        cause = "has terms for bases that are not neighbours, which no matrix can hold"
        raise InputError(cause, line=line)
    if not any(neighbours):
        return Record(line, kind="log-affinities", matrix=bases)
    pairs = np.array(neighbours, float).reshape(len(bases) - 1, size, size)[:, order][..., order]
    weights = as_pairs(bases) + pairs.reshape(-1, 16)
    # Any constant may be added to a row. With this one, none can be taken for counts.
    return Record(line, matrix=weights - weights.mean(axis=1, keepdims=True))
