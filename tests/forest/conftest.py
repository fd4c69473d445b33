"""A simulated genome, in which tests plant sites."""

import numpy as np
import pytest

from motifarena.forest.api import train_forest
from motifarena.genomics.sequences import decode, encode, reverse_complement

SPACING = 1500


class World:
    """Sites lie `SPACING` apart on alternate strands, which their BED rows do not give."""

    def __init__(self, folder, words, seed=0):
        self.codes = np.random.default_rng(seed).integers(
            0, 4, SPACING * (len(words) + 1), np.uint8
        )
        self.sites = [
            (SPACING * number, SPACING * number + len(word), "+-"[number % 2])
            for number, word in enumerate(words, 1)
        ]
        for word, (start, end, strand) in zip(words, self.sites, strict=True):
            codes = encode(word) if strand == "+" else reverse_complement(encode(word))
            self.codes[start:end] = np.where(codes < 4, codes, self.codes[start:end])
        self.genome, self.bed = folder / "genome.fa", folder / "sites.bed"
        self.genome.write_text(f">chr1\n{decode(self.codes)}\n")
        self.bed.write_text("".join(f"chr1\t{start}\t{end}\tTF\n" for start, end, _ in self.sites))


@pytest.fixture
def plant(tmp_path):
    """Makes a world from its sites, in which N is any base."""
    return lambda words, seed=0: World(tmp_path, words, seed)


@pytest.fixture(scope="package")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("world"), ["TTGACNGGATCA"] * 40)


@pytest.fixture(scope="package")
def model(world):
    return train_forest(world.bed, world.genome, flank=5, trees=20, threads=1)
