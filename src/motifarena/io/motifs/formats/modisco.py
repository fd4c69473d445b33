"""TF-MoDISco's HDF5, as version 0.5 writes it and as version 2 (tfmodisco-lite) does.

A pattern's motif is the bases of its seqlets, cut to where they contribute.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from motifarena.errors import InputError
from motifarena.io.motifs.formats.record import Record, word
from motifarena.models.motif import Matrix

SUFFIXES = (".h5", ".hdf5", ".hdf", ".he5")

# As in TF-MoDISco's own report: the share of the greatest contribution, and the bases kept beyond.
_THRESHOLD, _FLANK = 0.3, 4
_METACLUSTERS = "metacluster_idx_to_submetacluster_results"


def read_file(path: Path) -> list[Record]:
    try:
        import h5py
    except ImportError:
        raise InputError("is HDF5, which needs `pip install motifarena[modisco]`", path) from None
    try:
        with path.open("rb") as stream, h5py.File(stream) as file:
            patterns = _old_patterns(file) if _METACLUSTERS in file else _patterns(file)
            records = [_record(word(path.stem), *pattern) for pattern in patterns]
    except OSError as error:
        raise InputError(error.strerror or "is not HDF5, or is cut short", path) from None
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        raise InputError("has a pattern that is not as TF-MoDISco writes them", path) from None
    if not records:
        raise InputError("holds no patterns of TF-MoDISco", path)
    return records


_Pattern = tuple[str, Matrix, Matrix, int]
"""Its name, the (length, 4) frequencies and absolute contributions, and the number of seqlets."""


def _patterns(file: Any) -> Iterator[_Pattern]:
    for sign in ("pos_patterns", "neg_patterns"):
        for name, pattern in _numbered(file.get(sign, {}), "pattern_"):
            # A file that was cut down to its frequencies is not trimmed.
            contributions = np.abs(pattern.get("contrib_scores", pattern["sequence"]))
            seqlets = int(np.ravel(pattern.get("seqlets/n_seqlets", 0))[0])
            yield f"{sign}.{name}", pattern["sequence"][:], contributions, seqlets


def _old_patterns(file: Any) -> Iterator[_Pattern]:
    for cluster, results in _numbered(file[_METACLUSTERS], "metacluster_"):
        patterns = results.get("seqlets_to_patterns_result/patterns", {})
        for name, pattern in _numbered(patterns, "pattern_"):
            tasks = [pattern[key]["fwd"] for key in pattern if key.endswith("_contrib_scores")]
            seqlets = len(pattern["seqlets_and_alnmts/seqlets"])
            yield f"{cluster}.{name}", pattern["sequence/fwd"][:], np.abs(tasks).sum(0), seqlets


def _numbered(group: Any, prefix: str) -> list[tuple[str, Any]]:
    """HDF5 lists `pattern_10` before `pattern_2`."""
    names = [name for name in group if name.startswith(prefix)]
    return [(name, group[name]) for name in sorted(names, key=lambda name: (len(name), name))]


def _record(
    stem: str, name: str, frequencies: Matrix, contributions: Matrix, seqlets: int
) -> Record:
    if frequencies.shape != (len(contributions), 4):
        raise ValueError
    totals = contributions.sum(axis=1)
    first, last = np.flatnonzero(totals >= _THRESHOLD * totals.max())[[0, -1]]
    matrix = frequencies[max(0, first - _FLANK) : last + 1 + _FLANK].astype(np.float64)
    record = Record(None, f"{stem}.{name}", nsites=seqlets, matrix=matrix)
    record.format, record.kind = "TF-MoDISco", "probabilities"
    return record
