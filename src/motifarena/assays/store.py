"""Storing a prepared experiment in one `.npz` file, with sequences at two bits a base.

Its data is a dataclass whose fields are `Sequences`, arrays, paths, genomes, values that JSON can
hold, or mappings from names to any of these.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motifarena.assays.registry import ASSAYS
from motifarena.errors import InputError
from motifarena.genomics.prepared import Prepared, Summary
from motifarena.genomics.sequences import UNKNOWN, Sequences
from motifarena.io.files import StrPath, atomic

FORMAT_VERSION = 2


def save_prepared(prepared: Prepared, path: StrPath) -> None:
    header: dict[str, Any] = {"version": FORMAT_VERSION, "summary": prepared.summary._asdict()}
    arrays: dict[str, Any] = {}
    if (data := prepared.data) is not None:
        values = {field.name: getattr(data, field.name) for field in fields(data)}
        header |= {"type": type(data).__name__, "data": _encode(values, "data", arrays)}
    with atomic(path) as partial, partial.open("wb") as stream:
        np.savez(stream, header=json.dumps(header), **arrays)


def load_summary(path: StrPath) -> Summary:
    with np.load(path) as arrays:
        return Summary(**_header(arrays, path)["summary"])


def load_prepared(path: StrPath) -> Prepared:
    types, data = {each.data_type.__name__: each.data_type for each in ASSAYS.values()}, None
    with np.load(path) as arrays:
        header = _header(arrays, path)
        if "data" in header:
            data = types[header["type"]](**_decode(header["data"], arrays))
    return Prepared(data, Summary(**header["summary"]))


def _header(arrays: Mapping[str, NDArray[Any]], path: StrPath) -> Any:
    header = json.loads(str(arrays["header"]))
    if header["version"] > FORMAT_VERSION:
        raise InputError("was written by a later release of motifarena: upgrade to read it", path)
    if header["version"] < FORMAT_VERSION:
        raise InputError("was written by an earlier release: delete it, and run again", path)
    return header


def _encode(value: Any, name: str, arrays: dict[str, Any]) -> tuple[str, Any]:
    """A value's kind and its entry in the header. Its bulk is added to `arrays` under `name`."""
    if isinstance(value, Sequences):
        arrays |= _pack(name, value)
        return "sequences", name
    if isinstance(value, np.ndarray):
        arrays[name] = value
        return "array", name
    if isinstance(value, Mapping):
        return "mapping", {k: _encode(v, f"{name}.{k}", arrays) for k, v in value.items()}
    if isinstance(value, os.PathLike) and hasattr(value, "index"):  # An `IndexedFasta`.
        return "genome", [os.fspath(value), str(value.index)]
    return ("path", str(value)) if isinstance(value, Path) else ("plain", value)


def _decode(encoded: tuple[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Any:
    match encoded:
        case "sequences", name:
            return _unpack(name, arrays)
        case "array", name:
            return arrays[name]
        case "mapping", entries:
            return {key: _decode(entry, arrays) for key, entry in entries.items()}
        case "genome", paths:
            from motifarena.genomics.genome import IndexedFasta

            return IndexedFasta(*map(Path, paths))
        case kind, value:
            return Path(value) if kind == "path" else value


def _pack(name: str, sequences: Sequences) -> dict[str, NDArray[Any]]:
    """Each quarter of the bases takes two bits of every byte; lengths are run-length coded."""
    codes, lengths = sequences.codes, sequences.lengths
    quarters = (np.pad(codes, (0, -len(codes) % 4)) & 3).reshape(4, -1)
    runs = np.flatnonzero(np.diff(lengths, prepend=-1))
    return {
        f"{name}.bases": quarters[0] + quarters[1] * 4 + quarters[2] * 16 + quarters[3] * 64,
        f"{name}.unknown": np.flatnonzero(codes == UNKNOWN),
        f"{name}.lengths": lengths[runs],
        f"{name}.repeats": np.diff(runs, append=len(lengths)),
    }


def _unpack(name: str, arrays: Mapping[str, NDArray[Any]]) -> Sequences:
    lengths = np.repeat(arrays[f"{name}.lengths"], arrays[f"{name}.repeats"])
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    quarters = arrays[f"{name}.bases"] >> np.array([[0], [2], [4], [6]], np.uint8)
    quarters &= 3
    codes = quarters.ravel()[: offsets[-1]]
    codes[arrays[f"{name}.unknown"]] = UNKNOWN
    return Sequences(codes, offsets)
