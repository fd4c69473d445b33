"""Collections in order of how well they serve all the study's genes."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import polars as pl

from motifarena.arrays import Floats, Indices
from motifarena.assays.registry import scale_of
from motifarena.metrics.measured import Scale
from motifarena.metrics.paired import LEVEL, mean_interval
from motifarena.results.values import Values
from motifarena.selection.cross_validation import collections_by_gene
from motifarena.selection.frames import Part

SCHEMA = pl.Schema(
    dict.fromkeys(["assay", "metric"], pl.String())
    | {"position": pl.Int64()}
    | dict.fromkeys(["collection", "kind"], pl.String())
    | dict.fromkeys(["n_genes", "n_covered", "n_best"], pl.Int64())
    | dict.fromkeys(["value", "low", "high", "behind", "behind_low", "behind_high"], pl.Float64())
    | {"as_good": pl.Boolean(), "n_shared": pl.Int64()}
    | dict.fromkeys(["shared_behind", "shared_low", "shared_high"], pl.Float64())
)


def leaderboard(values: Values, firsts: Indices) -> pl.DataFrame:
    """`firsts` is equal for identical matrices."""
    kinds = dict(values.motifs.group_by("collection").agg(pl.col("kind").unique().sort()).rows())
    names, collections = sorted(kinds), values.motifs["collection"].to_numpy()
    by_gene: dict[tuple[str, str], list[Floats]] = defaultdict(list)
    wins: Counter[tuple[str, str]] = Counter()
    for _, whole, by_collection in collections_by_gene(values, firsts):
        found = np.full((len(names), len(whole)), np.nan)
        for name, tested in by_collection.items():
            found[names.index(name)] = tested.values(whole)
        for assay, ranking in whole.by_assay.items():
            own = found[:, np.isin(whole.rows, ranking.rows)]
            means = np.nan_to_num(own, nan=ranking.scale.chance).mean(axis=1)
            covered = ~np.isnan(own).all(axis=1)
            by_gene[assay, str(ranking.metric)].append(np.where(covered, means, np.nan))
            if (best := ranking.best()) is not None:
                tied = firsts[ranking.rank_score == ranking.rank_score[best]]
                wins.update((assay, name) for name in set(collections[np.isin(firsts, tied)]))
    rows = [
        {"assay": assay, "metric": metric, "collection": name, "kind": ",".join(kinds[name])}
        | {"n_best": wins[assay, name], **row}
        for (assay, metric), means in by_gene.items()
        for name, row in zip(names, _rows(np.array(means).T, scale_of(metric)), strict=True)
    ]
    return pl.DataFrame(rows, SCHEMA).fill_nan(None).sort("assay", "position", "collection")


def _rows(means: Floats, scale: Scale) -> Iterator[Part]:
    """From (collections, genes), with NaN for a gene that a collection lacks.

    That counts as chance, and so does anything worse: leaving a gene out never pays.
    """
    served = np.fmax(means, scale.chance)
    span = scale.perfect - scale.chance
    overall, coverage = served.mean(axis=1), (~np.isnan(means)).sum(axis=1)
    leader = np.lexsort((-coverage, -overall))[0]
    # The leader was picked on these genes, so its rivals share the level.
    level = min(LEVEL, 2 * LEVEL / max(1, len(np.unique(served, axis=0)) - 1))
    for own, counted, value, covered in zip(means, served, overall, coverage, strict=True):
        gaps = served[leader] - counted
        shared = (means[leader] - own)[~np.isnan(means[leader] - own)]
        least = mean_interval(gaps, level)[1] if gaps.any() else 0
        # With few genes, Student's intervals reach past what the metric can be.
        numbers = (
            *np.clip(mean_interval(counted), scale.chance, scale.perfect),
            *np.clip(mean_interval(gaps), -span, span),
            *np.clip(mean_interval(shared), -2 * span, 2 * span),
        )
        labels = "value low high behind behind_low behind_high shared_behind shared_low shared_high"
        yield dict(zip(labels.split(), numbers, strict=True)) | {
            "position": 1 + int((overall > value).sum()),
            "n_genes": len(own),
            "n_covered": int(covered),
            "n_shared": len(shared),
            "as_good": None if np.isnan(least) else bool(least <= 0),
        }
