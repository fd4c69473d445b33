"""A report gets mailed, so it names files without saying where they are kept."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

import polars as pl
import polars.selectors as cs

SOURCE_COLUMNS = ("path", "control", "genome", "message")
"""Those of the experiments' table in which motifarena names files. The rest are the user's own."""

_PASSWORD = re.compile(r"(?<=://)[^/\s]*@")
_QUERY = re.compile(r"(://[^\s?]*)\?([\w-]+=[^\s:]*)")
_PUBLIC_KEYS = {"acc", "accession", "file", "format"}
# A folder's name may hold spaces, but does not end in one, or run on into a list or a message.
_FOLDER = r"(?:(?![:,] |,[/~.])[^/\n])*(?<!\s)/"
_FOLDERS = re.compile(
    rf"(?<![^\s,'\"(=])(?:file://|~\w*|\.\.)?/(?![\s/])(?:{_FOLDER}(?=\S))+"
    r"|(?<!\S)(?:file://|~\w*|\.\.)/(?=\w)"
)
_WHOLE_PATH = r"^(?:file://|~\w*)?/(?:[^/\s](?:[^/]*[^/\s])?/)+([^/\s]+/?)$"
# Two folders at least, unlike a unit such as "mM /well/day".
_FOLDERS_IN_PROSE = r"(^|[\s('\"])(?:(?:file://)?/[\w.-]+|~\w*)(?:/[\w.-]+)+/"


def without_paths(value: Any) -> Any:
    """Cut paths that start outside the study down to file names, and secrets out of URLs."""
    if isinstance(value, str):
        return _FOLDERS.sub("", _QUERY.sub(_public_part, _PASSWORD.sub("", value)))
    if isinstance(value, dict):
        return {key: without_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_paths(item) for item in value]
    return value


def _public_part(url: re.Match[str]) -> str:
    """A query may hold a token under any name, so only what names a public record stays."""
    pairs = [pair for pair in url[2].split("&") if pair.partition("=")[0] in _PUBLIC_KEYS]
    return f"{url[1]}?{'&'.join(pairs)}" if pairs else url[1]


def distinct_without_paths(names: Iterable[str]) -> dict[str, str]:
    """For names that may be paths. Namesakes keep their folder, or get a number."""
    alike = defaultdict(list)
    for name in dict.fromkeys(names):
        alike[without_paths(name)].append(name)
    shown = {}
    for short, group in alike.items():
        folders = [PurePosixPath(name).parent.name for name in group]
        by_folder = len(set(folders)) == len(group) and all(folders)
        for number, (name, folder) in enumerate(zip(group, folders, strict=True), 1):
            longer = f"{folder}/{short}" if by_folder else f"{short} ({number})"
            shown[name] = short if len(group) == 1 else longer
    return shown


def sheet_without_paths(sheet: pl.DataFrame) -> pl.DataFrame:
    """Users' notes and links stay as typed, but for the folders of what is plainly a path."""
    own = cs.string() - cs.by_name("experiment", *SOURCE_COLUMNS, require_all=False)
    sheet = sheet.with_columns(
        own.str.replace(_WHOLE_PATH, "$1").str.replace_all(_FOLDERS_IN_PROSE, "$1")
    )
    return columns_without_paths(sheet, [name for name in SOURCE_COLUMNS if name in sheet])


def columns_without_paths(table: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    return table.with_columns(
        pl.Series(name, without_paths(table[name].to_list()), table[name].dtype) for name in names
    )
