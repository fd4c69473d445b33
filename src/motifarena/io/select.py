"""What `select` picks out of a file that holds several experiments, columns or cycles."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from motifarena.errors import InputError
from motifarena.io.files import StrPath
from motifarena.wording import first_few


def pick(choices: Sequence[str], select: str, path: StrPath, kind: str) -> list[str]:
    """The choices that `select` names: by a list of names, globs and ranges such as `1-4`."""
    if select and not choices:
        raise InputError(f"names no {kind}s, so has no {select!r} to select", path)
    if not select and len(choices) > 1:
        cause = f"holds {len(choices):,} {kind}s, so `select` must say which"
        raise InputError(f"{cause}: {first_few(choices, 12)}", path)
    terms = [select] if select in choices else [term.strip() for term in select.split(",")]
    picked: set[str] = set()
    for term in list(filter(None, terms)) or choices:
        matches = _matches(choices, term)
        if not matches:
            raise InputError(f"has no {kind} {term!r}, only {first_few(choices, 12)}", path)
        picked.update(matches)
    return [choice for choice in choices if choice in picked]


def _matches(choices: Sequence[str], term: str) -> list[str]:
    if term in choices:
        return [term]
    if not (span := re.fullmatch(r"(\d{1,2})(?:-(\d{1,2}))?", term)):
        return [choice for choice in choices if fnmatchcase(choice.lower(), term.lower())]
    # A number picks the one name that ends in it, such as `R1` or `cycle 1`.
    by_number = [
        [choice for choice in choices if re.search(rf"(?<!\d)0*{number}$", choice)]
        for number in range(int(span[1]), int(span[2] or span[1]) + 1)
    ]
    return [found[0] for found in by_number] if {*map(len, by_number)} == {1} else []
