"""Models of any kind with their names, from what a user gives."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import polars as pl

from motifarena.errors import InputError
from motifarena.io import sources
from motifarena.io.files import StrPath
from motifarena.io.motifs.read import as_motifs, is_motif, read_motifs
from motifarena.models.function import Function
from motifarena.models.motif import Motif

FUNCTION = re.compile(r"(.+\.py):(\w+)")

ModelSource = StrPath | Motif | Callable[..., Any] | Sequence[Any] | Mapping[str, Any]
"""Motifs, `.npz` files, a function or `FILE.py:NAME`, `command:LINE` or `scores:FILE`.

Or a list of these, or a mapping from names to them.
"""


class Contestant(NamedTuple):
    """A model that is no matrix."""

    id: str
    kind: str
    function: Function
    name: str = ""
    """Of its factor."""
    collection: str = ""


def _is_stored(path: StrPath) -> bool:
    return Path(path).suffix.lower() == ".npz"


def stored_contestants(paths: Sequence[StrPath], *, lenient: bool = False) -> list[Contestant]:
    """Each is called after its file. If `lenient`, one that cannot be read fails when it scores."""
    from motifarena.models.files import load_model

    stems, found = Counter(Path(path).stem for path in paths), []
    for path in map(Path, paths):
        name = path.stem if stems[path.stem] == 1 else f"{path.parent.name}/{path.stem}"
        try:
            model = load_model(path)
            found.append(Contestant(name, model.kind, model, model.factor))
        except InputError as error:
            if not lenient:
                raise
            found.append(Contestant(name, "file", failing(str(error))))
    for name, count in Counter(each.id for each in found).items():
        if count > 1:
            raise InputError(f"{count} models are called {name}: rename their files")
    return found


def failing(cause: str) -> Function:
    def fail(sequences: object) -> NoReturn:
        raise InputError(cause)

    return fail


def read_contestants(
    source: ModelSource,
    experiment: str = "",
    threads: int | None = None,
    read_as: dict[str, list[str]] | None = None,
) -> list[Motif | Contestant]:
    context = {"experiment": experiment, "gene": "", "threads": str(threads or os.cpu_count())}
    listed: list[Motif | Contestant] = []
    files: list[Any] = []
    objects: list[Any] = []
    for name, item in _items(source):
        if found := _program(item, context) or _stored(item):
            listed += [found[0]._replace(id=name)] if name and len(found) == 1 else found
        elif name:
            listed += [replace(motif, collection=name) for motif in as_motifs(item)]
        else:
            (objects if is_motif(item) else files).append(item)
    # Files are read together, so that an ID that they repeat is made distinct.
    return [*(read_motifs(files, read_as=read_as) if files else ()), *as_motifs(objects), *listed]


def _items(source: Any) -> Iterator[tuple[str, Any]]:
    """Each thing that is given, with any name that it has in a mapping."""
    if isinstance(source, os.PathLike) or is_motif(source) or callable(source):
        yield "", source
    elif isinstance(source, Mapping):
        yield from source.items()
    elif isinstance(source, str):
        parts = [source] if source.startswith(("command:", "scores:")) else sources.split(source)
        yield from (("", part) for part in parts)
    else:
        for item in source:
            yield from _items(item)


def _stored(item: Any) -> list[Contestant]:
    if not isinstance(item, str | os.PathLike):
        return []
    paths = sources.files_of(item)
    return stored_contestants(sources.expand(item)) if paths and all(map(_is_stored, paths)) else []


def _program(item: Any, context: Mapping[str, str]) -> list[Contestant]:
    if not callable(item) and not (isinstance(item, str) and _is_program(item)):
        return []
    from motifarena.io.scores import read_scores
    from motifarena.models.external import Command, Imported, PythonFunction

    if hasattr(item, "kind") and hasattr(item, "factor"):  # A `StoredModel`.
        return [Contestant(item.factor, item.kind, item, item.factor)]
    if callable(item):
        name = getattr(item, "__name__", type(item).__name__)
        told = {key: context[key] for key in ("experiment", "gene")}
        return [Contestant(name, "function", PythonFunction(item, told))]
    kind, _, rest = item.partition(":")
    if kind == "command":
        return [Contestant(rest.strip(), kind, Command(rest, context))]
    if kind == "scores":
        table = pl.concat(map(read_scores, paths := sources.expand(rest)))
        own = table.filter(experiment=context["experiment"])
        return [Contestant(paths[0].name, kind, Imported(own if len(own) else table))]
    return [Contestant(item.rpartition(":")[2], "function", Command.calling(item, context))]


def _is_program(text: str) -> bool:
    return text.startswith(("command:", "scores:")) or bool(FUNCTION.fullmatch(text))


def files_in(texts: Sequence[str]) -> list[Path]:
    """Those that some sources of models name."""
    parts = [part for _, part in _items(texts) if not part.startswith("command:")]
    named = (FUNCTION.sub(r"\1", part.removeprefix("scores:")) for part in parts)
    return sources.files_of(list(named))
