"""The probes and intensities of a protein-binding microarray."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from motifarena.errors import InputError
from motifarena.genomics.sequences import Sequences
from motifarena.io.dialect import is_number
from motifarena.io.fields import MISSING, Table, find_table
from motifarena.io.files import StrPath
from motifarena.io.records import DNA
from motifarena.io.select import pick

_NUMBER = r"(?i)^[-+]?([.,]?\d[-+.,\de]*|inf)$"
_NOT_INTENSITY = re.compile(
    r"(?i)^$|background|flag|(^|[\W_])(id|index|row|col|column|spot|bg|control|rank)($|[\W_])"
)


class Probes(NamedTuple):
    sequences: Sequences
    intensities: NDArray[np.float64]
    n_read: int
    """Also counts the rows that lack a sequence or an intensity."""


def is_probe(fields: list[str]) -> bool:
    return len(fields) > 1 and any(re.fullmatch(DNA, field) for field in fields)


def read_probes(path: StrPath, select: str = "", length: int = 1000) -> Probes:
    """The first `length` bases of each probe. `select` names a column, rows' labels, or both."""
    table = find_table(path, lambda fields: is_probe(fields) or _lacks_probe(fields))
    rows = pl.concat(table.chunks()) if table else pl.DataFrame()
    sample = rows.drop("line", strict=False).gather_every(1 + len(rows) // 500)
    probe_columns = [texts.name for texts in sample if _share(texts, f"^{DNA}$") > 0.5]
    if table is None or not probe_columns:
        raise InputError("holds no rows of a probe's sequence and its intensity", path)
    # The other columns of DNA are constant linkers.
    probe = max(probe_columns, key=lambda name: sample[name].n_unique())
    numeric = [texts.name for texts in sample if _share(texts, _NUMBER) > 0.5]
    labels = [name for name in sample.columns if name not in probe_columns + numeric]
    rows, select = _one_array(table, rows, probe, labels, select)

    intensity = _intensity_column(table, [int(name) for name in numeric], select)
    values = table.numbers(rows, intensity, "intensity")
    texts = rows[probe]
    present = ~texts.str.to_lowercase().is_in(MISSING).fill_null(True)
    table.refuse(rows, present & ~texts.str.contains(f"^{DNA}$"), int(probe), "probe", "is not DNA")
    usable = present & values.is_finite().fill_null(False)
    sequences = Sequences.from_strings(texts.filter(usable).str.head(length).to_list())
    return Probes(sequences, values.filter(usable).to_numpy(), len(rows))


def _lacks_probe(fields: list[str]) -> bool:
    """A control spot has an intensity but no sequence."""
    has_gap = {"NA", "#N/A"} & {*fields} or fields[1:] == [""]
    return bool(has_gap) and any(map(is_number, fields))


def _share(texts: pl.Series, pattern: str) -> float:
    """Of the values that are not missing, the share that match."""
    given = texts.filter(~texts.str.to_lowercase().is_in(MISSING))
    return int(given.str.contains(pattern).sum()) / max(len(given), 1)


def _one_array(
    table: Table, rows: pl.DataFrame, probe: str, labels: list[str], select: str
) -> tuple[pl.DataFrame, str]:
    """The rows of the selected array, where several are stacked, and the rest of `select`."""
    terms = [term.strip() for term in select.split(",")]
    for label in labels:
        for term in [term for term in terms if term and (rows[label] == term).any()]:
            rows = rows.filter(pl.col(label) == term)
            terms.remove(term)
    for label in labels:
        names = rows[label].drop_nulls().unique().sort().to_list()
        if len(names) < len(rows) / 10 and _repeats_probes(rows, label, probe):
            pick(names, "", table.path, "array")
    return rows, ",".join(terms)


def _repeats_probes(rows: pl.DataFrame, label: str, probe: str) -> bool:
    return rows.n_unique([label, probe]) > 1.2 * rows.n_unique(probe)


def _intensity_column(table: Table, numeric: list[int], select: str) -> int:
    """Without a header, columns are named by their number, from 1."""
    if not numeric:
        raise InputError("has no column of intensities", table.path)
    names = [table.header[column] if table.header else str(column + 1) for column in numeric]
    obvious = [name for name in names if not _NOT_INTENSITY.search(name)]
    select = select or (obvious[0] if len(obvious) == 1 else "")
    picked = pick(names, select, table.path, "column")
    if len(picked) > 1:
        raise InputError(f"`select` must pick one column, not {', '.join(picked)}", table.path)
    return numeric[names.index(picked[0])]
