"""JASPAR's releases, from the databases that pyjaspar installs.

They are queried directly: pyjaspar's own interface makes several queries for every motif.
"""

import sqlite3
from collections import defaultdict
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from motifarena.errors import InputError
from motifarena.io.motifs.formats.record import Record


def read_release(source: str) -> list[Record]:
    """The latest version of each motif in `jaspar:RELEASE[/COLLECTION[/GROUP]]`."""
    release, collection, group = [*source.partition(":")[2].split("/", 2), "", ""][:3]
    releases = _releases()
    _require("release", release, set(releases), source)
    uri = f"{releases[release].as_uri()}?immutable=1"
    with closing(sqlite3.connect(uri, uri=True)) as database:
        query = (
            "SELECT id, collection, base_id, version, name FROM matrix ORDER BY base_id, version"
        )
        rows = database.execute(query).fetchall()
        collection = collection.upper() or "CORE"
        _require("collection", collection, {row[1] for row in rows}, source)
        rows = [row for row in {row[2]: row for row in rows}.values() if row[1] == collection]
        notes = _annotations(database, {row[0] for row in rows})
        if group := group.lower():
            groups = {each for row in rows for each in notes[row[0], "tax_group"]}
            _require("group", group, groups, source)
            rows = [row for row in rows if group in notes[row[0], "tax_group"]]
        records = []
        for key, _, base_id, version, name in rows:
            family = "::".join(dict.fromkeys(notes[key, "family"] or notes[key, "class"]))
            query = "SELECT val FROM matrix_data WHERE id = ? ORDER BY row, col"
            counts = np.array([value for (value,) in database.execute(query, (key,))], dtype=float)
            matrix = counts.reshape(4, -1).T
            identifier = f"{base_id}.{version}"
            records.append(Record(None, identifier, name, family, matrix=matrix, format="JASPAR"))
    return records


def _releases() -> dict[str, Path]:
    package = find_spec("pyjaspar")
    assert package
    assert package.origin
    files = Path(package.origin).with_name("data").glob("JASPAR*.sqlite")
    return {path.stem.removeprefix("JASPAR"): path for path in files}


def _annotations(
    database: sqlite3.Connection, keys: set[int]
) -> defaultdict[tuple[int, str], list[str]]:
    notes = defaultdict(list)
    query = (
        "SELECT id, tag, val FROM matrix_annotation WHERE tag IN ('family', 'class', 'tax_group')"
    )
    for key, tag, value in database.execute(query):
        if key in keys and value and (value := value.strip()):
            notes[key, tag].append(value)
    return notes


def _require(what: str, value: str, known: set[str], source: str) -> None:
    if value not in known:
        raise InputError(f"JASPAR has no {what} {value!r}: use {', '.join(sorted(known))}", source)
