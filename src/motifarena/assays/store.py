"""Storing a prepared experiment in one `.npz` file, at two bits a base."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motifarena.errors import InputError
from motifarena.genomics.prepared import Contrast, Intensities, Prepared, Summary
from motifarena.genomics.sequences import UNKNOWN, Sequences
from motifarena.io.files import StrPath, atomic

FORMAT_VERSION = 1


def save_prepared(prepared: Prepared, path: StrPath) -> None:
    data = prepared.data
    header: dict[str, Any] = {"version": FORMAT_VERSION, "summary": prepared.summary._asdict()}
    arrays: dict[str, Any] = {}
    if isinstance(data, Intensities):
        arrays = {"log_intensities": data.log_intensities, **_pack("probes", data.probes)}
    elif isinstance(data, Contrast):
        header |= {"flanks": [data.flank5, data.flank3], "further": list(data.further_controls)}
        sets = {"positives": data.positives, "controls": data.controls, **data.further_controls}
        for name, sequences in sets.items():
            arrays |= _pack(name, sequences)
    with atomic(path) as partial, partial.open("wb") as stream:
        np.savez(stream, header=json.dumps(header), **arrays)


def load_summary(path: StrPath) -> Summary:
    with np.load(path) as arrays:
        return Summary(**_header(arrays, path)["summary"])


def load_prepared(path: StrPath) -> Prepared:
    data: Contrast | Intensities | None = None
    with np.load(path) as arrays:
        header = _header(arrays, path)
        if "log_intensities" in arrays:
            data = Intensities(_unpack("probes", arrays), arrays["log_intensities"])
        elif "flanks" in header:
            positives, controls = _unpack("positives", arrays), _unpack("controls", arrays)
            flank5, flank3 = header["flanks"]
            further = {name: _unpack(name, arrays) for name in header["further"]}
            data = Contrast(positives, controls, flank5, flank3, further)
    return Prepared(data, Summary(**header["summary"]))


def _header(arrays: Mapping[str, NDArray[Any]], path: StrPath) -> Any:
    header = json.loads(str(arrays["header"]))
    if header["version"] > FORMAT_VERSION:
        raise InputError("was written by a later release of motifarena: upgrade to read it", path)
    return header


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
