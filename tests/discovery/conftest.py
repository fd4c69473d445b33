import numpy as np
import pytest

from motifarena.genomics.sequences import UNKNOWN, Sequences, encode, reverse_complement


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def simulate(rng):
    """Random sequences, with each word (N is a gap) planted on either strand of a share."""

    def build(count, length, gc=0.5, **shares):
        bases = np.array([1 - gc, gc, gc, 1 - gc]) / 2
        rows = rng.choice(4, (count, length), p=bases).astype(np.uint8)
        for word, share in shares.items():
            for index in np.flatnonzero(rng.random(count) < share):
                site = encode(word) if rng.random() < 0.5 else reverse_complement(encode(word))
                window = rows[index, rng.integers(length - len(site) + 1) :][: len(site)]
                kept = (site != UNKNOWN) & (rng.random(len(site)) > 0.04)
                window[kept] = site[kept]
        return Sequences.from_rows(rows)

    return build
