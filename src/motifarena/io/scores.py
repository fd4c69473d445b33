"""Reading the scores that a model has given to sequences."""

import re
from pathlib import Path

import polars as pl

from motifarena.errors import InputError
from motifarena.io.dialect import column_key, is_number
from motifarena.io.fields import Table, find_table
from motifarena.io.files import StrPath

ID = r"(?i)^>?s[0-9a-f]{16}$"
SCHEMA = pl.Schema({"experiment": pl.String, "id": pl.String, "score": pl.Float64})
_NO_NUMBER = re.compile(r"(?i)[-+]?(nan?|inf(inity)?)")


def read_scores(path: StrPath) -> pl.DataFrame:
    """`experiment, id, score`. The first two are null where a file has no such column."""
    if Path(path).suffix.lower() == ".parquet":
        return _from_parquet(path)
    table = find_table(path, _is_row)
    if table is None:
        raise InputError("has no scores with the IDs that `motifarena export` gives", path)
    columns = _columns(table)

    def parse(rows: pl.DataFrame) -> pl.DataFrame:
        found = {name: rows[str(column)] for name, column in columns.items()}
        if "id" in found:
            wrong = ~found["id"].str.contains(ID).fill_null(False)
            table.refuse(rows, wrong, columns["id"], "ID", "is none that `motifarena export` gives")
        return _complete(
            pl.DataFrame(found | {"score": table.numbers(rows, columns["score"], "score")})
        )

    return pl.concat(map(parse, table.chunks()))


def _is_row(cells: list[str]) -> bool:
    return any(re.match(ID, cell) for cell in cells) or (len(cells) == 1 and _is_score(cells[0]))


def _is_score(cell: str) -> bool:
    return is_number(cell) or bool(_NO_NUMBER.fullmatch(cell))


def _columns(table: Table) -> dict[str, int]:
    """By their names in the header, or else by their values."""
    cells, header = table.first_row, list(map(column_key, table.header))
    found: dict[str, int] = {
        key: header.index(key) for key in ("experiment", "score") if key in header
    }
    if ids := [column for column, cell in enumerate(cells) if re.match(ID, cell)]:
        found["id"] = ids[0]
    others = [column for column in range(table.width) if column not in found.values()]
    numbers = [column for column in others if _is_score(cells[column])]
    if "score" not in found:
        if len(numbers) != 1:
            cause = f"has {len(numbers)} columns of numbers: call one of them `score` in a header"
            raise InputError(cause, table.path, table.first_line)
        found["score"] = numbers[0]
    if not header and len(others) == 2:
        found["experiment"] = next(column for column in others if column not in numbers)
    return found


def _from_parquet(path: StrPath) -> pl.DataFrame:
    try:
        table = pl.read_parquet(Path(path), glob=False).rename(column_key)
        return _complete(table.select("id", "score", pl.col("^experiment$")))
    except pl.exceptions.PolarsError:
        raise InputError("is not a Parquet table with the columns id and score", path) from None


def _complete(table: pl.DataFrame) -> pl.DataFrame:
    absent = [name for name in SCHEMA if name not in table.columns]
    table = table.with_columns(**dict.fromkeys(absent, None)).select(*SCHEMA).cast(SCHEMA)
    return table.with_columns(pl.col("id").str.to_lowercase().str.strip_prefix(">"))
