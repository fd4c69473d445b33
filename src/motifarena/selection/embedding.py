"""A map of the motifs, on which those that predict the same experiments lie together (Fig. 4)."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from motifarena.parallel import thread_map
from motifarena.results.values import Ranking, Values
from motifarena.selection.frames import Part, tabulate

Points = NDArray[np.float32]

MIN_EXPERIMENTS = 3
MIN_MOTIFS = 10
COMPONENTS = 50
PERPLEXITY = 25
MOST_FOR_EXACT_SEARCH = 20_000
# Four times as many steps keep no more of each motif's neighbours.
_QUICK = {
    "negative_gradient_method": "bh",
    "theta": 1,
    "early_exaggeration_iter": 25,
    "n_iter": 100,
}


def embedding(values: Values, seed: int = 0, threads: int | None = None) -> pl.DataFrame:
    """One t-SNE for each assay that has enough experiments and motifs."""
    assays = [
        (assay, ranking)
        for assay, ranking in values.everything().by_assay.items()
        if len(ranking) >= MIN_EXPERIMENTS and len(values.motifs) >= MIN_MOTIFS
    ]
    parts = _embed_assays(assays, seed, threads) if assays else []
    table = tabulate(parts, "assay collection motif motif_family x y", values.motifs)
    return table.rename({"motif_family": "family"})


def _embed_assays(assays: list[tuple[str, Ranking]], seed: int, threads: int | None) -> list[Part]:
    from openTSNE import TSNE
    from sklearn.decomposition import PCA
    from threadpoolctl import threadpool_limits

    def embed(item: tuple[str, Ranking]) -> Part | None:
        assay, ranking = item
        profiles, columns = _profiles(ranking)
        if len(columns) < MIN_MOTIFS or not np.ptp(profiles, axis=0).any():
            return None
        if min(profiles.shape) > COMPONENTS:
            reduction = PCA(COMPONENTS, copy=False, svd_solver="randomized", random_state=seed)
            profiles = reduction.fit_transform(profiles)
        perplexity = min(PERPLEXITY, (len(columns) - 1) / 3)
        neighbours = "exact" if len(columns) <= MOST_FOR_EXACT_SEARCH else "annoy"
        tsne = TSNE(perplexity=perplexity, neighbors=neighbours, random_state=seed, **_QUICK)
        with threadpool_limits(1, "openmp"):  # This limit holds only for the thread that sets it.
            x, y = np.asarray(tsne.fit(profiles), np.float32).T
        return {"assay": assay, "column": columns, "x": x, "y": y}

    # t-SNE magnifies rounding, so each map gets one thread: it is then the same on any number.
    with threadpool_limits(1):
        return list(filter(None, thread_map(embed, assays, threads)))


def _profiles(ranking: Ranking) -> tuple[Points, NDArray[np.intp]]:
    """(motifs, experiments) at unit length, where distance is cosine distance; and the columns."""
    values = np.concatenate([block.astype(np.float32) for block in ranking.blocks()])
    missing = np.isnan(values)
    values[missing] = ranking.scale.chance
    columns = np.flatnonzero(~missing.all(axis=0) & values.any(axis=0))
    profiles = values.T[columns]
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True)
    return profiles, columns
