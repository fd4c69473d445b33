"""A report gets mailed, so it names files without saying where they are kept."""

import re
from typing import Any

import polars as pl

_URL_SECRETS = re.compile(r"(?<=://)[^/\s]*@|\?[\w-]+=[^\s:]*")
# A folder's name may hold spaces, but does not end in one, or run on into a list or a message.
_FOLDER = r"(?:(?![:,] |,[/~.])[^/\n])*(?<!\s)/"
_FOLDERS = re.compile(rf"(?<![^\s,'\"(=])(?:file://|~\w*|\.\.)?/(?![\s/])(?:{_FOLDER}(?=\S))*")


def without_paths(value: Any) -> Any:
    """Cut paths that start outside the study down to file names, and secrets out of URLs."""
    if isinstance(value, str):
        return _FOLDERS.sub("", _URL_SECRETS.sub("", value))
    if isinstance(value, dict):
        return {key: without_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_paths(item) for item in value]
    return value


def columns_without_paths(table: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    return table.with_columns(
        pl.Series(name, without_paths(table[name].to_list()), table[name].dtype) for name in names
    )
