"""The table of similarities between motifs."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from motifarena.arrays import Integers
from motifarena.errors import InputError
from motifarena.io.motifs.read import MotifSource, as_motifs
from motifarena.kernels.placement import Placements
from motifarena.models.dinucleotide import as_pwms
from motifarena.models.motif import Motif
from motifarena.models.similarity.jaccard import site_counts
from motifarena.models.similarity.pairs import METRICS, Comparison, Pairs, dissimilarity
from motifarena.models.similarity.settings import SimilaritySettings
from motifarena.parallel import Progress, thread_map, usable_cores

MAX_PAIRS = 2_000_000_000
BANDS_A_THREAD = 4
STRANDS = pl.Series(["+", "-"], dtype=pl.Enum(["+", "-"]))


def compare_motifs(
    motifs: MotifSource,
    targets: MotifSource | None = None,
    **options: Any,
) -> pl.DataFrame:
    """A row for each pair of `motifs`, or for each of them against each of `targets`.

    `metrics` names the columns to compute, and `top` keeps each motif's best matches by the first
    of them. The other options are `min_overlap`, `threads`, `progress` and the fields of
    `SimilaritySettings`.
    """
    sides = [as_pwms(as_motifs(side)) for side in (motifs, targets) if side is not None]
    batches = comparison_batches(*sides, **options)
    return pl.concat(
        (each.cast({pl.selectors.enum(): pl.String}) for each in batches), rechunk=False
    )


def comparison_batches(
    motifs: Sequence[Motif],
    targets: Sequence[Motif] | None = None,
    *,
    metrics: str | Sequence[str] = ("ncor", "cor"),
    top: int | None = None,
    min_overlap: int = 1,
    threads: int | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Iterator[pl.DataFrame]:
    """The table of `compare_motifs` in chunks, for when the whole may not fit in memory.

    Its texts are enumerations, which are much quicker to repeat and to write.
    """
    names = metric_names(metrics)
    if min_overlap < 1 or (top is not None and top < 1):
        raise InputError("min_overlap and top must be at least 1")
    check_size(motifs, targets)
    among_themselves = targets is None and top is not None
    comparison = Comparison(
        motifs,
        motifs if among_themselves else targets,
        SimilaritySettings.checked(**settings),
        min_overlap,
    )
    labels = label_columns(comparison, with_jaccard="jaccard" in names)

    def band_table(band: range) -> pl.DataFrame:
        pairs = comparison.pairs(band)
        if among_themselves:
            pairs = pairs.take(np.flatnonzero(pairs.queries != pairs.targets))
        if top is not None:
            pairs = pairs.take(closest_rows(pairs, names[0], len(band), top))
        return pair_table(pairs, names, labels)

    bands, at_once = comparison.bands(), BANDS_A_THREAD * (threads or usable_cores())
    for start in range(0, len(bands), at_once):
        batch = bands[start : start + at_once]
        yield pl.concat(thread_map(band_table, batch, threads), rechunk=False)
        if progress:
            progress(start + len(batch), len(bands))


def metric_names(metrics: str | Sequence[str]) -> list[str]:
    """Names in any case, as a list or with commas; `all` stands for every one."""
    text = metrics if isinstance(metrics, str) else ",".join(metrics)
    names: list[str] = []
    for name in text.lower().replace(",", " ").split() or [""]:
        if name != "all" and name not in METRICS:
            raise InputError(f"unknown metric {name!r}: use all, or any of {', '.join(METRICS)}")
        names += METRICS if name == "all" else [name]
    return list(dict.fromkeys(names))


def check_size(motifs: Sequence[Motif], targets: Sequence[Motif] | None) -> None:
    if not motifs or (targets is not None and not targets):
        raise InputError("there are no motifs to compare")
    size = len(motifs) * (len(motifs) - 1) // 2 if targets is None else len(motifs) * len(targets)
    if size > MAX_PAIRS:
        raise InputError(f"that is {size:,} pairs of motifs, and the limit is {MAX_PAIRS:,}")


def closest_rows(pairs: Pairs, metric: str, queries: int, top: int) -> Integers:
    """Each query's `top` rows, best first. Ties go to the earlier target."""
    distances = dissimilarity(pairs, metric).reshape(queries, -1)
    width = distances.shape[1]
    if width == 0:
        return np.zeros(0, np.int64)
    kept = min(top, width)
    rows, columns = np.nonzero(distances <= np.partition(distances, kept - 1)[:, [kept - 1]])
    order = np.lexsort((distances[rows, columns], rows))
    firsts = np.searchsorted(rows, np.arange(queries))
    chosen: Integers = (rows * width + columns)[order][firsts[:, None] + np.arange(kept)]
    return chosen.ravel()


def label_columns(comparison: Comparison, with_jaccard: bool) -> list[pl.DataFrame]:
    """What the table says of each query and of each target."""
    sides = (comparison.queries.motifs, comparison.targets.motifs)
    collections = {motif.collection for motifs in sides for motif in motifs}
    frames = []
    for side, motifs in enumerate(sides):
        columns: dict[str, Any] = {"id": [motif.id for motif in motifs]}
        if len(collections) > 1:
            columns["collection"] = [motif.collection for motif in motifs]
        if comparison.has_targets:
            columns["name"] = [motif.name for motif in motifs]
        if with_jaccard:
            columns["pvalue"] = comparison.word_sets[side].tails
            columns["nsites"] = site_counts(motifs)
        frame = pl.DataFrame({f"{name}{side + 1}": cells for name, cells in columns.items()})
        texts = frame.select(pl.selectors.string())
        frames.append(frame.cast({each.name: pl.Enum(each.unique().sort()) for each in texts}))
    return frames


def pair_table(pairs: Pairs, metrics: list[str], labels: list[pl.DataFrame]) -> pl.DataFrame:
    columns = [pl.Series(name, METRICS[name](pairs), nan_to_null=True) for name in metrics]
    if metrics != ["jaccard"]:
        columns += placement_columns(pairs.placements)
        columns.append(pl.Series("overlap", pairs.overlap.astype(np.int16)))
    if "jaccard" in metrics:
        columns += placement_columns(pairs.jaccard[1], prefix="jaccard_")
    ours, theirs = labels[0][pairs.queries], labels[1][pairs.targets]
    described = [column for both in zip(ours, theirs, strict=True) for column in both]
    return pl.DataFrame(described[:2] + columns + described[2:])


def placement_columns(placements: Placements, prefix: str = "") -> list[pl.Series]:
    strands = STRANDS.gather(placements & 1).alias(f"{prefix}strand")
    return [strands, pl.Series(f"{prefix}offset", placements >> 1)]
