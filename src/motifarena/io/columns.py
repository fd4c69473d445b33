"""Which column of a table holds what: by its header, and by what the user says."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache

from motifarena.errors import InputError
from motifarena.io.dialect import column_key
from motifarena.io.files import StrPath
from motifarena.wording import first_few

Columns = dict[str, int]
"""The column of each role, from 0."""

_BETWEEN_ROLES = re.compile(r"[,;\s]+(?=\w+\s*=)")


def named_columns(header: Sequence[str], names: Mapping[str, str]) -> Columns:
    """`names` gives each role's patterns between spaces, the likeliest first."""
    keys = "\n".join(map(column_key, header))
    found: Columns = {}
    for role, patterns in names.items() if keys else ():
        for pattern in _compiled(patterns):
            for match in pattern.finditer(keys):
                if (column := keys.count("\n", 0, match.start())) not in found.values():
                    found.setdefault(role, column)
    return found


@cache
def _compiled(patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(f"(?m)^(?:{pattern})$") for pattern in patterns.split()]


def parse_columns(
    text: str, roles: Collection[str], header: Sequence[str], width: int, path: StrPath
) -> dict[str, int | None]:
    """From `score=5, summit=abs_summit, name=none`: by number from 1, by name, or no column."""
    stated: dict[str, int | None] = {}
    names = [name.lower() for name in header]
    for item in filter(None, _BETWEEN_ROLES.split(text.lower().strip(" ,;"))):
        role, _, column = map(str.strip, item.partition("="))
        if role not in roles or not column:
            cause = f"`columns` takes ROLE=COLUMN, not {item!r}: the roles are {', '.join(roles)}"
            raise InputError(cause, path)
        if column.isdecimal() and 1 <= int(column) <= width:
            stated[role] = int(column) - 1
        elif column in names:
            stated[role] = names.index(column)
        elif column == "none":
            stated[role] = None
        else:
            choices = first_few(filter(None, header), 20) or f"1 to {width}"
            raise InputError(f"has no column {column!r} for the {role}, only {choices}", path)
    return stated


def overridden(columns: Columns, stated: Mapping[str, int | None]) -> Columns:
    """A column that the user gives a role loses the one that it had."""
    kept = {role: column for role, column in columns.items() if column not in stated.values()}
    return {role: column for role, column in (kept | dict(stated)).items() if column is not None}


def describe_columns(columns: Columns, header: Sequence[str]) -> str:
    """In the form that `parse_columns` takes, so that it can be copied and corrected."""
    return ", ".join(
        f"{role}={(header and header[column]) or column + 1}"
        for role, column in sorted(columns.items(), key=lambda pair: pair[1])
    )
