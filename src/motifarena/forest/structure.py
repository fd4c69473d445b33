"""Structural characteristics, each a value for every k-mer: the published ones, and users' own.

`constants.tsv` lists each quantity's values by k-mer in alphabetical order: AA, AC, ... TT.
"""

import csv
import math
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import numpy as np

from motifarena.arrays import Floats, Integers
from motifarena.errors import InputError
from motifarena.forest.helix import STEP_PARAMETERS, axis_points, curvature, torsion
from motifarena.genomics.sequences import UNKNOWN, decode, encode
from motifarena.io.delimited import Row, read_delimited
from motifarena.io.files import StrPath
from motifarena.io.motifs.read import file_stem
from motifarena.models.forest.features import MAX_K, Table

RISE = 3.38
"""Ångströms, for the step models that give none."""
MAX_VALUE = 1e30
_KMER_HEADERS = "word sequence seq dinucleotide trinucleotide tetramer pentamer hexamer heptamer"


@cache
def published_tables() -> Mapping[str, Table]:
    models: dict[str, dict[str, Table]] = {}
    with Path(__file__).with_name("constants.tsv").open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            values = np.array(row["values"].split(), float)
            k = round(math.log(len(values), 4))
            models.setdefault(row["step_model"], {})[row["quantity"]] = values.reshape((4,) * k)
    tables = models.pop("")
    for name, model in models.items():
        for measure, steps in ((curvature, 2), (torsion, 3)):
            values = measure(axis_points(_steps_of_every_word(model, steps)))[..., 0]
            # Rounded, so that a word and its reverse complement tie on every machine.
            tables[f"{measure.__name__} ({name})"] = values.round(6)
    return tables


def _steps_of_every_word(model: Mapping[str, Table], steps: int) -> Floats:
    """(4, ..., 4, steps, 6), for the shortest words that determine so many steps."""
    longest = max(table.ndim for table in model.values())
    context = longest - 2
    bases = np.indices((4,) * (steps + 1 + 2 * context))
    parameters = np.zeros((*bases.shape[1:], steps, len(STEP_PARAMETERS)))
    parameters[..., STEP_PARAMETERS.index("rise")] = RISE
    for name, table in model.items():
        for step in range(steps):
            # A step takes the mean of the k-mers that hold it, which keeps the strands alike.
            starts = range(context + step + 2 - table.ndim, context + step + 1)
            values = [table[tuple(bases[start : start + table.ndim])] for start in starts]
            parameters[..., step, STEP_PARAMETERS.index(name)] = np.mean(values, axis=0)
    return parameters


def structure_tables(paths: Iterable[StrPath] = ()) -> dict[str, Table]:
    """The published characteristics, and those of users' files."""
    tables = dict(published_tables())
    for path in paths:
        for name, table in read_tables(path).items():
            label = f"{name} ({file_stem(Path(path))})"
            if label in tables:
                raise InputError(f"{label} is given twice: rename the file or the column", path)
            tables[label] = table
    return tables


def read_tables(path: StrPath) -> dict[str, Table]:
    """A characteristic for each column of numbers beside `kmer`."""
    rows = read_delimited(path, ["kmer"], synonyms=dict.fromkeys(_KMER_HEADERS.split(), "kmer"))
    names = [name for name in rows[0].cells if _has_numbers(rows, name)] if rows else []
    if not names:
        raise InputError("needs a row for each k-mer, and a column of values beside `kmer`", path)
    words = _words(rows, path)
    tables = {}
    for name in names:
        tables[name] = np.full((4,) * len(words), np.nan)
        tables[name][words] = _numbers(rows, name, path)
    return {name: _with_other_strand(name, tables, path) for name in tables}


def _has_numbers(rows: list[Row], column: str) -> bool:
    return any(re.match(r"[-−+.,]*\d", row.cells.get(column, "")) for row in rows)


def _words(rows: list[Row], path: StrPath) -> tuple[Integers, ...]:
    """The k-mers, as an index into a table."""
    k, lines = len(rows[0].cells["kmer"]), dict[bytes, int]()
    if not 0 < k <= MAX_K:
        raise InputError(f"k-mers must have 1 to {MAX_K} bases", path, rows[0].line)
    for line, cells in rows:
        codes = encode(cells["kmer"]).tobytes()
        if len(codes) != k or UNKNOWN in codes:
            raise InputError(f"{cells['kmer']!r} is not {k} of A, C, G and T", path, line)
        if lines.setdefault(codes, line) != line:
            raise InputError(f"{cells['kmer']} is also on line {lines[codes]}", path, line)
    return tuple(np.array([list(codes) for codes in lines]).T)


def _numbers(rows: list[Row], column: str, path: StrPath) -> list[float]:
    point = "." if any("." in row.cells.get(column, "") for row in rows) else ","
    numbers = []
    for line, cells in rows:
        cell = cells.get(column, "")
        try:
            numbers.append(float(cell.replace(point, ".").replace("−", "-")))
        except ValueError:
            numbers.append(math.nan)
        if not abs(numbers[-1]) < MAX_VALUE:
            raise InputError(f"{column}: {cell!r} is not a usable number", path, line)
    return numbers


def _with_other_strand(name: str, tables: Mapping[str, Table], path: StrPath) -> Table:
    """Fill in each missing k-mer from its reverse complement.

    DNAshape's Roll1 and Roll2 are the two steps beside the middle base: they change places.
    """
    twin = name[:-1] + {"1": "2", "2": "1"}.get(name[-1], name[-1])
    table = tables[name]
    filled = np.where(np.isnan(table), np.flip(tables.get(twin, table)).T, table)
    for missing in np.argwhere(np.isnan(filled))[:1]:
        word = decode(missing.astype(np.uint8))
        raise InputError(f"lists neither {word} nor its reverse complement", path)
    return filled
