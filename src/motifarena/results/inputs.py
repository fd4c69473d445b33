"""The files that a finished study was made from, as its tables record them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from motifarena.errors import InputError
from motifarena.io import sources
from motifarena.results.folder import Results


def inputs_of(results: Results) -> Iterator[Path]:
    """The sheet, the motifs, the data and the other files that are still there.

    Relative paths start where the study was run, which is not recorded: they are tried from the
    working directory and from each folder above the results.
    """
    folder = results.folder
    starts = {Path.cwd(), *Path(os.path.abspath(folder)).parents, *folder.resolve().parents}
    listings: sources.Listings = {}
    for text in {*_in_settings(results), *_in_sheet(results)}:
        if sources.is_url(text):
            yield sources.download_path(text)
        elif os.path.isabs(path := os.path.expanduser(text)):
            yield from _files([Path(path)], listings)
        elif path:
            yield from _files((start / path for start in starts), listings)


def _files(patterns: Iterable[Path], listings: sources.Listings) -> Iterator[Path]:
    for pattern in patterns:
        with suppress(InputError, OSError):
            yield from sources.locate(pattern, listings)


def _in_settings(results: Results) -> Iterator[str]:
    """Any text among the settings may be a path, whichever release or stage wrote it."""
    for pattern in ("*.parquet", "*/*.parquet"):
        for path in results.folder.glob(pattern):
            name = str(path.relative_to(results.folder).with_suffix(""))
            with suppress(InputError, KeyError):  # A table of the user's own has no settings.
                yield from _texts(results.provenance(name)[1])


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _in_sheet(results: Results) -> Iterator[str]:
    experiments = results.table("experiments")
    for column in {"path", "control"}.intersection(experiments.columns):
        for cell in experiments[column].drop_nulls():
            yield from (cell, *cell.split(","))
