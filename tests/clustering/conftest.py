import numpy as np
import polars as pl
import pytest

from motifarena.io.motifs.read import read_motifs
from motifarena.models.motif import Motif


@pytest.fixture(scope="session")
def oracle(shared):
    """Reads a table that RSAT or MACRO-APE made, with every cell as it was printed."""
    folder = shared / "expected" / "clustering"
    return lambda name: pl.read_csv(folder / name, separator="\t", infer_schema=False)


@pytest.fixture(scope="session")
def oracle_motifs(shared):
    """By folder, the motifs that those tools were given, sorted by ID."""
    folder = shared / "expected" / "clustering"
    return {
        name: sorted(read_motifs(folder / name / "motifs.transfac"), key=lambda motif: motif.id)
        for name in (".", "oct4")
    }


@pytest.fixture
def random_motifs():
    """Makes simulated count matrices, with zeros among the counts."""

    def make(count, seed=0, longest=14, prefix="m"):
        rng = np.random.default_rng(seed)
        shares = (rng.dirichlet([0.4] * 4, rng.integers(1, longest + 1)) for _ in range(count))
        return [
            Motif(f"{prefix}{number:03}", rng.multinomial(40, rows) * 1.0, has_counts=True)
            for number, rows in enumerate(shares)
        ]

    return make


@pytest.fixture(scope="session")
def spell():
    """Makes a motif of a word: each letter has 85% of its position, and N is flat."""

    def make(name, word, **fields):
        rows = [[0.05 + 0.8 * (letter == base) for base in "ACGT"] for letter in word]
        matrix = np.array(rows)
        return Motif(name, matrix / matrix.sum(axis=1, keepdims=True), **fields)

    return make
