import numpy as np
import pytest

from motifarena.genomics.sequences import decode, encode
from motifarena.models.motif import Motif


@pytest.fixture
def motif_of():
    """Makes a motif that prefers one word."""

    def make(word, id="m", name="", strength=20.0):
        counts = 1 + strength * np.eye(4)[encode(word)]
        return Motif(id, counts, name=name, nsites=strength + 4, has_counts=True)

    return make


@pytest.fixture
def planted():
    """Makes random DNA with words written at given positions."""

    def make(length, words=None, seed=0):
        text = list(decode(np.random.default_rng(seed).integers(4, size=length, dtype=np.uint8)))
        for start, word in (words or {}).items():
            text[start : start + len(word)] = word
        return "".join(text)

    return make


@pytest.fixture
def saved(tmp_path):
    """Writes a text, FASTA records or rows of fields to a file."""

    def save(name, content):
        if isinstance(content, dict):
            content = "".join(f">{name}\n{text}\n" for name, text in content.items())
        elif isinstance(content, list):
            content = "".join("\t".join(map(str, row)) + "\n" for row in content)
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return save
