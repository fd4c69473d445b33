"""The motifs that the benchmarks share."""

from dataclasses import replace

import numpy as np

from benchmarks.timing import SHARED
from motifarena.io.motifs.read import read_motifs

COLLECTIONS = {
    name: str(SHARED / f"motifs/{name}.meme.gz") for name in ("jaspar", "hocomoco", "cisbp")
}


def paper_motifs():
    return [motif for name, path in COLLECTIONS.items() for motif in read_motifs(path, name)]


def shuffled(motifs):
    return [motifs[index] for index in np.random.default_rng(1).permutation(len(motifs))]


def resampled(motifs, count):
    """Simulated motifs: each is 50 sites drawn from a real one."""
    rng = np.random.default_rng(0)
    return [
        replace(motif, id=f"m{number}", matrix=rng.multinomial(50, motif.frequencies) / 50)
        for number, motif in enumerate(motifs[i] for i in rng.integers(len(motifs), size=count))
    ]
