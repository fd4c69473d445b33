"""JSON: JASPAR's API, for one matrix or many, and HOCOMOCO's annotation, with one a line."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from motifarena.errors import InputError
from motifarena.io.motifs.formats.record import BASES, Record
from motifarena.models.motif import Matrix

_START = re.compile(r'\s*(?:(?:#|//|```).*\n\s*)?(\[\s*)?\{\s*"')
_SPACE = re.compile(r"\s*")
_GENE = ("masterlist_info", "species", "HUMAN", "gene_symbol")


def recognises(text: str) -> bool:
    return bool(_START.match(text))


def read(text: str) -> Iterator[Record]:
    for line, value in _values(text):
        entries = value.get("results", [value]) if isinstance(value, dict) else value
        for entry in entries if isinstance(entries, list) else [entries]:
            yield _record(entry, line)


def _values(text: str) -> Iterator[tuple[int, Any]]:
    decoder, line, counted, at = json.JSONDecoder(), 1, 0, 0
    while (space := _SPACE.match(text, at)) and (at := space.end()) < len(text):
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise InputError(f"the JSON is malformed: {error.msg}", line=error.lineno) from None
        except (RecursionError, ValueError):
            raise InputError("the JSON is nested too deeply, or a number too long") from None
        yield line, value


def _record(entry: Any, line: int) -> Record:
    keys = [key for key in ("pcm", "pfm", "pwm") if isinstance(entry, dict) and key in entry]
    if not keys:
        cause = "this JSON has no `pfm` or `pcm`: of JASPAR's API, fetch each matrix, not a list"
        raise InputError(cause, line=line)
    name = _text(entry, "name")
    if "matrix_id" in entry:
        family = _text(entry, "family") or _text(entry, "class")
        record = Record(line, _text(entry, "matrix_id"), name, family)
    else:
        record = Record(line, name, _text(entry, *_GENE))
    try:
        record.matrix = matrix_of(entry[keys[0]])
    except (KeyError, TypeError, ValueError, OverflowError):
        cause = f"motif {record.id} does not have a number for each of A, C, G and T only"
        raise InputError(cause, line=line) from None
    return record


def matrix_of(values: Any) -> Matrix:
    """From a list for each base, by its letter, or else from a list for each position."""
    if isinstance(values, Mapping):
        bases = "ACGU" if "U" in values else BASES
        values = np.array([values[base] for base in bases if len(values) == 4], float).T
    matrix: Matrix = np.array(values, float)
    if matrix.shape[1:] != (4,):
        raise ValueError
    return matrix


def _text(entry: Any, *keys: str) -> str:
    for key in keys:
        entry = entry.get(key) if isinstance(entry, dict) else None
    return (
        "::".join(dict.fromkeys(map(str, entry)))
        if isinstance(entry, list)
        else str(entry or "").strip()
    )
