"""SQL over the tables of a results folder."""

import json
import re
import resource
from collections import Counter
from contextlib import suppress
from pathlib import Path

import polars as pl
import polars.selectors as cs

from motifarena.errors import InputError
from motifarena.io.files import StrPath
from motifarena.results.folder import Results
from motifarena.results.provenance import HELD_OUT

MAX_VALUES = 200_000_000
"""Rows times columns, of a query's result or of a join in it."""
BYTES_A_VALUE, BYTES_A_JOINED_VALUE = 40, 300
"""The address space to allow for one, which may be sorted or made distinct."""

_LAST_SORT = re.compile(r"(?is)\border\s+by\b(?!.*\b(limit|fetch)\b)[^()']*$")
"""It would hold every row, and does not change their number."""
_NOT_TABLES = {"pairs", "evidence", "work"}


def scan_tables(results: StrPath = "results", sql: str = "") -> dict[str, pl.LazyFrame]:
    """Every table by its name. An outdated one is left out, or an error if `sql` names it.

    A stage's `clustering/clusters.parquet` is `clustering_clusters`, and also `clusters` if no
    other table is called that.
    """
    study = Results(results)
    tables = {"experiments": study.scan("experiments"), "pairs": study.pairs()}
    tables["evidence"] = study.evidence()
    if study.held_out:
        tables[f"{HELD_OUT}_pairs"] = study.held_out.pairs()
    paths = [
        path.relative_to(study.folder).with_suffix("")
        for pattern in ("*.parquet", "*/*.parquet")
        for path in sorted(study.folder.glob(pattern))
        if path.parent == study.folder or _is_stage(path.parent)
    ]
    uses = Counter(
        ["pairs", "evidence", *(path.name for path in paths if path.parent.name != HELD_OUT)]
    )
    for path in paths:
        if study.is_outdated(path.as_posix()) and not re.search(
            rf"(\b|_){re.escape(path.name)}\b", sql
        ):
            continue
        tables["_".join(path.parts)] = table = study.scan(path.as_posix())
        if uses[path.name] == 1 and path.parent.name != HELD_OUT:
            tables[path.name] = table
    return tables


def _is_stage(folder: Path) -> bool:
    """Not the shards, and not another study whose results were put inside this one's."""
    is_study = (folder / "genes.parquet").exists() and folder.name != HELD_OUT
    return folder.name not in _NOT_TABLES and not is_study


def query(sql: str, results: StrPath = "results") -> pl.DataFrame:
    """Run a query in Polars' dialect of SQL."""
    tables = scan_tables(results, sql)
    try:
        _refuse_excess(tables, sql)
        return pl.SQLContext(tables).execute(sql, eager=True)
    except pl.exceptions.PolarsError as error:
        cause = str(error).partition("\n\n")[0]
        if "was not found" in cause:
            cause += f"; the tables are {', '.join(sorted(tables))}"
        raise InputError(f"the query failed: {cause}") from None


def _refuse_excess(tables: dict[str, pl.LazyFrame], sql: str) -> None:
    """Count the rows, up to the limit, without holding them."""
    if not re.match(r"(?is)\W*(select|with)\b", sql):
        return
    rows = pl.SQLContext(tables).execute(_LAST_SORT.sub("", sql))
    if "JOIN" in rows.explain(optimized=False):
        _refuse_large_joins(tables, sql)
    _refuse_more(rows, len(rows.collect_schema()), "the query's result", BYTES_A_VALUE)


def _refuse_large_joins(tables: dict[str, pl.LazyFrame], sql: str) -> None:
    """Sorting, grouping and DISTINCT hold a join's rows before they give any, so count those."""
    from motifarena.selection.query_joins import joins_in

    pairs = tables["pairs"].select(pl.len()).collect().item()
    for rows, columns in joins_in(sql, pl.SQLContext(tables)):
        with suppress(pl.exceptions.PolarsError):
            _refuse_more(rows, columns, "a join in the query", BYTES_A_JOINED_VALUE, pairs)


def _limit(bytes_a_value: int) -> int:
    """Polars aborts where memory is denied, so a cap on it lowers the limit."""
    cap, _ = resource.getrlimit(resource.RLIMIT_AS)
    if cap == resource.RLIM_INFINITY:
        return MAX_VALUES
    import psutil

    free: int = max(cap - psutil.Process().memory_info().vms, cap // 100)
    return min(MAX_VALUES, round(free // bytes_a_value, -4))


def _refuse_more(rows: pl.LazyFrame, columns: int, what: str, size: int, allowed: int = 0) -> None:
    """A value takes `size` bytes. `allowed` rows pass however many columns they have."""
    most = max(_limit(size) // max(columns, 1), allowed)
    count = rows.head(most + 1).select(pl.len()).collect(engine="streaming").item()
    limit = _limit(size)  # Polars' threads have now taken their share.
    if count > most or (count > allowed and count * columns > limit):
        raise InputError(
            f"{what} has over {limit:,} values: does a join lack its condition? "
            "If not, ask for fewer rows or columns"
        )


def flatten(table: pl.DataFrame) -> pl.DataFrame:
    """Turn what is nested deeper than a list, such as a motif's matrix, into JSON text."""
    deep = cs.nested() - cs.list(~cs.nested())
    return table.with_columns(
        pl.Series(column.name, map(json.dumps, column.to_list()), pl.String)
        for column in table.select(deep)
    )
