"""The names by which catalogues of peaks tell their experiments and factors apart."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import unquote

from motifarena.errors import InputError
from motifarena.io.files import StrPath
from motifarena.io.select import pick
from motifarena.wording import first_few

BETWEEN_COLUMNS = "\t"
"""Joins an experiment and its factor into one name, where a table has a column for each."""

_CONVENTIONS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<experiment>.*){BETWEEN_COLUMNS}(?P<factor>.*)",
        r"(?:GSE\d+|ENCSR\w+|[DES]RP\d+|PRJ\w+|E-\w+-\d+)\.(?P<factor>[^._]+)[^.]*\..+",  # ReMap
        r"(?P<factor>(?!chr|[XYM]:|Peak)[A-Z][\w-]*):(?![\d-]+$)[^:]+",  # ReMap, non-redundant
        r"ID=(?P<experiment>\w+);Name=(?P<factor>[^;]*?)(?:%20\(.*|;.*)?",  # ChIP-Atlas
    )
]

is_numbered = re.compile(r"(?i)(.*(peak|region|site|summit)|[\d\W_]*)[\W_]?\d+[a-z]?").fullmatch
"""Whether a name is that of one peak."""


class Label(NamedTuple):
    experiment: str
    """What `select` may call it."""
    factor: str
    """Empty if the name does not tell."""


def label_of(name: str) -> Label:
    for convention in _CONVENTIONS:
        if match := convention.fullmatch(name):
            factor = unquote(match["factor"])
            return Label(match.groupdict().get("experiment", name) or factor, factor.upper())
    return Label(name, "")


def pick_experiments(
    names: Sequence[str], select: str, path: StrPath, *, one_factor: bool = True
) -> list[str]:
    """The names that `select` gives, by experiment or by factor.

    A pattern may not sweep up several factors unawares; `*`, or a list, asks for them.
    """
    labels = {name: label_of(name) for name in names}
    experiments = sorted({label.experiment for label in labels.values()})
    if not select and len(experiments) > 1:
        cause = f"holds {len(experiments):,} experiments, so `select` must say which"
        raise InputError(f"{cause}: {first_few(experiments, 12)}; or `*`, to pool them", path)
    picked: set[str] = set()
    for term in [select] if select in experiments else map(str.strip, select.split(",")):
        found = [name for name, label in labels.items() if _is_called(name, label, term)]
        if not found and (term or not picked):
            chosen = set(pick(experiments, term, path, "experiment"))
            found = [name for name, label in labels.items() if label.experiment in chosen]
        factors = sorted({labels[name].factor for name in found} - {""})
        if one_factor and term != "*" and len(factors) > 1:
            cause = f"holds {len(factors):,} factors even after `select` {term!r}: which is meant?"
            raise InputError(f"{cause} {first_few(factors, 12)}", path)
        picked.update(found)
    return sorted(picked)


def _is_called(name: str, label: Label, term: str) -> bool:
    """By its factor, or by a pattern of all that its name says beside the experiment."""
    is_long = name != label.experiment
    return bool(term) and (
        term.upper() == label.factor or (is_long and fnmatchcase(name.lower(), term.lower()))
    )
