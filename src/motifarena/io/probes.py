"""The probes and intensities of a protein-binding microarray."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from motifarena.errors import InputError
from motifarena.genomics.sequences import Sequences
from motifarena.io.binary_tables import not_a_table
from motifarena.io.columns import (
    Columns,
    describe_columns,
    named_columns,
    overridden,
    parse_columns,
)
from motifarena.io.dialect import column_key, is_number
from motifarena.io.fields import MISSING, Table, find_table
from motifarena.io.files import StrPath
from motifarena.io.records import DNA, is_dna
from motifarena.io.select import pick
from motifarena.wording import counted, first_few

_NAMES = {
    "factor": "(tf|protein|(transcription)?factor)(id|name)?",
    "array": "(array|design|slide|chamber)(type|design|id|name)?",
    "sample": "(sample|experiment)(id|name)?",
    "flag": "(is)?(flag(s|ged)?|bad)",
}
_ROLES = ("probe", "intensity", *_NAMES)
_LABELS = ("factor", "array", "sample")
_UNFLAGGED = [*MISSING, "0", "0.0", "false", "f", "no", "ok", "good", "100"]
"""GenePix gives a good spot 0 or 100."""

_NUMBER = r"(?i)^[-+]?([.,]?\d[-+.,\de\s]*|inf)$"
_NOT_INTENSITY = re.compile(
    r"(?i)^$|background|flag|"
    r"(^|[\W_])(id|index|row|col|column|spot|bg|control|rank|p.?val(ue)?|fdr|sd|std)($|[\W_])"
)


class Probes(NamedTuple):
    sequences: Sequences
    intensities: NDArray[np.float64]
    n_read: int
    """Also counts the rows that are flagged, or lack a sequence or an intensity."""
    read_as: str


class _Arrays(NamedTuple):
    """A file of one array or more."""

    table: Table
    rows: pl.DataFrame
    columns: Columns
    numeric: list[int]
    """The columns that may hold intensities."""
    labels: list[int]
    """The columns whose values `select` may name."""
    dividing: list[int]
    """Those in which another value means another array."""


def is_probe(fields: list[str]) -> bool:
    return len(fields) > 1 and any(map(is_dna, fields))


def read_probes(path: StrPath, select: str = "", length: int = 1000, stated: str = "") -> Probes:
    """The first `length` bases of each probe. `select` names a column, rows' labels, or both."""
    arrays = _read_arrays(path, stated)
    table, columns = arrays.table, arrays.columns
    rows, select = _one_array(arrays, select)
    if "intensity" not in columns or select:
        columns["intensity"] = _intensity_column(table, arrays.numeric, select)
    if table.header and "flag" not in stated:  # UniPROBE has flags for each channel.
        own = re.escape(column_key(table.header[columns["intensity"]]))
        columns |= named_columns(table.header, {"flag": f"{own}flags?"})
    values = table.numbers(rows, columns["intensity"], "intensity")
    texts = rows[str(columns["probe"])]
    has_probe = texts.str.contains(f"^{DNA}$").fill_null(False)
    others = rows.filter(~has_probe)
    present = ~others[texts.name].str.to_lowercase().is_in(MISSING)
    table.refuse(others, present, columns["probe"], "probe", "is not DNA")
    usable = has_probe & values.is_finite().fill_null(False)
    read_as = f"probes; columns {describe_columns(columns, table.header)}"
    if "flag" in columns:
        flagged = ~rows[str(columns["flag"])].str.to_lowercase().is_in(_UNFLAGGED).fill_null(True)
        read_as += f"; {counted(int((usable & flagged).sum()), 'flagged probe')} dropped"
        usable &= ~flagged
    sequences = Sequences.from_strings(texts.filter(usable).str.head(length).to_list())
    return Probes(sequences, values.filter(usable).to_numpy(), len(rows), read_as)


def arrays_in(table: Table) -> list[tuple[str, str]]:
    """The `select` and the factor of each array, if the header shows that several are stacked."""
    if table.width < 3 or not named_columns(table.header, _NAMES).keys() & {*_LABELS}:
        return []
    _, rows, columns, *_ = _read_arrays(table.path, "")
    roles = [role for role in _LABELS if role in columns]
    labels = rows.select(**{role: str(columns[role]) for role in roles}).drop_nulls()
    found = labels.unique(maintain_order=True).to_dicts()
    return [(",".join(each.values()), each.get("factor", "")) for each in found if len(found) > 1]


def _find_probes(path: StrPath) -> Table:
    if table := find_table(path, lambda fields: is_probe(fields) or _lacks_probe(fields)):
        return table
    raise not_a_table(path) or _no_probes(path)


def _no_probes(path: StrPath) -> InputError:
    advice = "if it has only their IDs, as GEO's tables do, join it with the array's design"
    return InputError(f"holds no rows of a probe's sequence and its intensity; {advice}", path)


def _read_arrays(path: StrPath, stated: str) -> _Arrays:
    table = _find_probes(path)
    given = parse_columns(stated, _ROLES, table.header, table.width, path)
    rows = pl.concat(table.chunks())
    sample = rows.drop("line").gather_every(1 + len(rows) // 500)
    of_dna = [int(texts.name) for texts in sample if _share(texts, f"^{DNA}$") > 0.5]
    numeric = [int(texts.name) for texts in sample if _share(texts, _NUMBER) > 0.5]
    columns = named_columns(table.header, _NAMES)
    if of_dna:
        # The other columns of DNA are constant linkers.
        columns["probe"] = max(of_dna, key=lambda at: sample[str(at)].n_unique())
    columns = overridden(columns, given)
    if "probe" not in columns:
        raise _no_probes(path)
    dividing = [columns[role] for role in _LABELS if role in columns]
    others = [at for at in range(table.width) if at not in (*of_dna, *numeric, *columns.values())]
    if "array" not in given:
        dividing += [at for at in others if _divides(table, rows, at, columns["probe"])]
    numeric = [at for at in numeric if at not in dividing]
    return _Arrays(table, rows, columns, numeric, list(dict.fromkeys(dividing + others)), dividing)


def _divides(table: Table, rows: pl.DataFrame, column: int, probe: int) -> bool:
    """Whether a few labels each have the same probes or, with no header to tell, any at all."""
    label, probes = str(column), str(probe)
    if rows[label].n_unique() >= len(rows) / 10:
        return False
    return not table.header or rows.n_unique([label, probes]) > 1.2 * rows.n_unique(probes)


def _lacks_probe(fields: list[str]) -> bool:
    """A control spot has an intensity but no sequence."""
    has_gap = {"NA", "#N/A"} & {*fields} or "" in fields[1:]
    return bool(has_gap) and any(map(is_number, fields)) and 2 * fields.count("") <= len(fields)


def _share(texts: pl.Series, pattern: str) -> float:
    """Of the values that are not missing, the share that match."""
    given = texts.filter(~texts.str.to_lowercase().is_in(MISSING))
    return int(given.str.contains(pattern).sum()) / max(len(given), 1)


def _one_array(arrays: _Arrays, select: str) -> tuple[pl.DataFrame, str]:
    """The rows of the selected array, where several are stacked, and the rest of `select`."""
    rows, terms = arrays.rows, [term.strip() for term in select.split(",") if term.strip()]
    for label in map(str, arrays.labels):
        for term in terms:
            if (is_named := rows[label].str.to_lowercase() == term.lower()).any():
                rows = rows.filter(is_named)
                terms.remove(term)
                break
    with_probe = rows.drop_nulls(str(arrays.columns["probe"]))
    for label in map(str, arrays.dividing):
        if len(names := with_probe[label].drop_nulls().unique().sort().to_list()) > 1:
            after = f" even after `select` {select!r}" if len(rows) < len(arrays.rows) else ""
            raise InputError(
                f"holds {len(names):,} arrays{after}, which cannot be pooled, so `select` must "
                f"{'also ' if after else ''}say which: {first_few(names, 12)}",
                arrays.table.path,
            )
    return rows, ",".join(terms)


def _intensity_column(table: Table, numeric: list[int], select: str) -> int:
    """Without a header, columns are named by their number, from 1."""
    if not numeric:
        raise InputError("has no column of intensities", table.path)
    names = [table.header[column] if table.header else str(column + 1) for column in numeric]
    obvious = [name for name in names if not _NOT_INTENSITY.search(name)]
    if not obvious and not select:
        cause = f"has no intensities, only {first_few(filter(None, names)) or 'numbers of rows'}"
        raise InputError(f"{cause}; if they are there, `select` must name them", table.path)
    select = select or (obvious[0] if len(obvious) == 1 else "")
    picked = pick(names, select, table.path, "column")
    if len(picked) > 1:
        raise InputError(f"`select` must pick one column, not {', '.join(picked)}", table.path)
    return numeric[names.index(picked[0])]
