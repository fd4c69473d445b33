"""Large tables as tools and spreadsheets write them: any separator, with or without a header.

Polars splits them in chunks, and their columns are told by their values. The small tables that
users type, whose columns have names and whose cells may be quoted, are read by `delimited`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl

from motifarena.errors import InputError
from motifarena.io.binary_tables import open_table
from motifarena.io.dialect import CELL_ERROR, REMARK, find_first_row, spaced_fields
from motifarena.io.files import StrPath, rest_of_line

MISSING = ["", ".", "-", "na", "n/a", "#n/a", "nan", "null", "none"]

_CHUNK = 1 << 22
_TOTAL = r"^(?i:(grand )?total|sum):?$"
"""The row that a spreadsheet adds below a table."""


@dataclass(frozen=True)
class Table:
    """Where a file's rows start and how they are split. Columns go by number, from 0."""

    path: StrPath
    separator: str
    header: list[str]
    """Empty if there is none."""
    first_line: int
    first_rows: list[list[str]]

    @property
    def first_row(self) -> list[str]:
        return self.first_rows[0]

    @property
    def width(self) -> int:
        return len(self.first_row)

    def chunks(self) -> Iterator[pl.DataFrame]:
        """The rows as text, with their `line`, some megabytes at a time."""
        with open_table(self.path) as stream:
            line = 1 + sum(1 for _ in islice(stream, self.first_line - 1))
            while text := stream.read(_CHUNK):
                text += rest_of_line(stream, self.path)
                yield self._split(text, line)
                line += text.count("\n") if len(text) >= _CHUNK else 0

    def numbers(self, rows: pl.DataFrame, column: int, meaning: str) -> pl.Series:
        """A column as floats, null where missing. Other text is an error."""
        texts = rows[str(column)]
        values = texts.cast(pl.Float64, strict=False)
        if values.null_count() > texts.null_count():
            with_comma = texts.filter(texts.str.contains(",", literal=True))
            if with_comma.str.contains(r"^-?[1-9]\d{0,2}(,\d{3})+$").all():
                cause = "has a comma that may mark thousands or decimals: save plain numbers"
                self.refuse(rows, texts.str.contains(","), column, meaning, cause)
            values = texts.str.replace(",", ".").cast(pl.Float64, strict=False)
            wrong = values.is_null() & ~texts.str.to_lowercase().is_in(MISSING)
            self.refuse(rows, wrong, column, meaning, "is not a number")
        return values.fill_nan(None) if values.is_nan().any() else values

    def integers(self, rows: pl.DataFrame, column: int, meaning: str) -> pl.Series:
        """A column of whole numbers from 0 up, none missing. R writes some as `1e+05`."""
        values = rows[str(column)].cast(pl.Float64, strict=False).to_numpy()
        wrong = pl.Series(~((values >= 0) & (values <= 2**53) & (values == np.floor(values))))
        self.refuse(rows, wrong, column, meaning, "is not a whole number from 0")
        return pl.Series(str(column), values.astype(np.int64))

    def refuse(
        self, rows: pl.DataFrame, wrong: pl.Series, column: int, meaning: str, cause: str
    ) -> None:
        """Raise an error at the first row that is `wrong`, if any is."""
        if wrong.any():
            line, text = rows.filter(wrong).select("line", str(column)).row(0)
            fault = f"{text[:60]!r} {cause}" if text else f"(column {column + 1}) is missing"
            raise InputError(f"the {meaning} {fault}", self.path, line)

    def _split(self, text: str, line: int) -> pl.DataFrame:
        if self.separator == " ":
            text = "\n".join("\t".join(spaced_fields(row)) for row in text.split("\n"))
        try:
            rows = pl.read_csv(
                text.encode(),
                has_header=False,
                separator="\t" if self.separator == " " else self.separator,
                schema={str(column): pl.String for column in range(self.width + 1)},
                quote_char='"' if self.separator in ",;" else None,
                truncate_ragged_lines=True,
                missing_columns="insert",
                extra_columns="ignore",
                raise_if_empty=False,
            )
        except pl.exceptions.ComputeError:
            raise InputError("has a quotation mark that is never closed", self.path) from None
        if " " in text or '"' in text:
            rows = rows.select(pl.all().str.strip_chars(' "').replace("", None))
        fields = pl.exclude("line")
        # A repeated header is what joining files with `cat` leaves behind.
        is_header = pl.all_horizontal(
            [pl.col(str(column)) == name for column, name in enumerate(self.header)] or [False]
        )
        is_note = pl.col("0").str.contains(f"{REMARK}|{_TOTAL}")
        if "#" in text:
            is_note &= ~pl.col("0").str.contains(f"^{CELL_ERROR}")
        skipped = (is_header | is_note).fill_null(False)
        filled = pl.any_horizontal(fields.is_not_null())
        rows = rows.with_row_index("line", line).filter(filled & ~skipped)
        surplus = rows[str(self.width)]
        if surplus.count():
            cause = f"follows the {self.width} columns that line {self.first_line} has"
            self.refuse(rows, ~surplus.str.starts_with("#"), self.width, "extra field", cause)
        return rows.drop(surplus.name)


def find_table(path: StrPath, is_row: Callable[[list[str]], bool]) -> Table | None:
    """Find the first line that `is_row`, below any remarks, titles and header."""
    if found := find_first_row(path, is_row):
        dialect, first_rows = found
        return Table(path, dialect.separator, dialect.header, dialect.first_line, first_rows)
    return None
