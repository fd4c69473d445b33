"""Which sites must stay together, and the splits that keep them so."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from motifarena.arrays import Integers, Mask
from motifarena.genomics.sequences import UNKNOWN, Codes, reverse_complement

FOLDS = 5
SHARED_BASES = 24


def group_sites(rows: Codes, places: pl.DataFrame | None) -> Integers:
    """Number the sets of rows that are linked by overlapping `places`, or by a long shared word.

    The words find overlaps where there are no coordinates, and copies of a repeat.
    """
    links = _sharing(rows) if places is None else np.hstack([_sharing(rows), _overlapping(places)])
    graph = coo_array((np.ones(links.shape[1]), tuple(links)), (len(rows), len(rows)))
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)


def _overlapping(places: pl.DataFrame) -> Integers:
    ordered = places.with_row_index().sort("sequence", "start")
    reached = pl.col("end").cum_max().shift().over("sequence")
    pairs = ordered.with_columns(previous=pl.col("index").shift()).filter(pl.col("start") < reached)
    return pairs.select("index", "previous").to_numpy().T.astype(np.int64)


def _sharing(rows: Codes) -> Integers:
    known = rows != UNKNOWN
    k = int(np.clip(np.median(known.sum(axis=1)), 1, SHARED_BASES))
    whole = sliding_window_view(known, k, axis=1).all(axis=2)
    forward, backward = (_words(strand, k) for strand in (rows, reverse_complement(rows)))
    words, owners = np.minimum(forward, backward[:, ::-1])[whole], np.nonzero(whole)[0]
    order = words.argsort()
    same = np.diff(words[order]) == 0
    return np.array([owners[order][:-1][same], owners[order][1:][same]])


def _words(rows: Codes, k: int) -> Integers:
    return np.asarray(np.einsum("...k,k", sliding_window_view(rows, k, axis=1), 5 ** np.arange(k)))


def held_out(groups: Integers, splits: int, rng: np.random.Generator) -> Iterator[Mask]:
    """The test side of each 80/20 split. Every five in a row test each example once."""
    sizes = np.bincount(groups)
    for first in range(0, splits, FOLDS):
        folds, filled = np.zeros(len(sizes), int), np.zeros(FOLDS, int)
        # Large groups tend to go first, so that small ones can even the folds out.
        for group in np.argsort(-sizes * rng.random(len(sizes))):
            folds[group] = filled.argmin()
            filled[folds[group]] += sizes[group]
        yield from (folds[groups] == fold for fold in range(min(FOLDS, splits - first)))
