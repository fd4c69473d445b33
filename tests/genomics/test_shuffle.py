from collections import Counter
from itertools import pairwise, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from motifarena.genomics.sequences import Sequences
from motifarena.genomics.shuffle import shuffle_bases, shuffle_dinucleotides


def dinucleotides(text):
    return Counter(pairwise(f"^{text}$"))


SHUFFLES = [(shuffle_bases, Counter), (shuffle_dinucleotides, dinucleotides)]


@pytest.mark.parametrize(("shuffle", "kept"), SHUFFLES)
@given(texts=st.lists(st.text("ACGTN", max_size=50), max_size=6), seed=st.integers(0, 99))
def test_each_sequence_keeps_its_composition(shuffle, kept, texts, seed):
    shuffled = shuffle(Sequences.from_strings(texts), np.random.default_rng(seed))
    assert list(map(kept, shuffled.strings())) == list(map(kept, texts))


@pytest.mark.parametrize(
    ("shuffle", "kept", "text"), [(*SHUFFLES[0], "AACGT"), (*SHUFFLES[1], "ACAGCAAG")]
)
def test_every_arrangement_is_equally_likely(shuffle, kept, text):
    possible = {
        "".join(each) for each in set(permutations(text)) if kept("".join(each)) == kept(text)
    }
    seen = Counter(
        shuffle(Sequences.from_strings([text] * 30_000), np.random.default_rng(0)).strings()
    )
    assert set(seen) == possible
    assert len(possible) > 5
    assert chisquare(list(seen.values())).pvalue > 0.001
