from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from motifarena.genomics.composition import dinucleotide_counts
from motifarena.genomics.sequences import Sequences


@given(st.lists(st.text("ACGTN", max_size=12), max_size=5))
def test_pairs_are_counted_within_each_sequence_and_without_unknown_bases(texts):
    pairs = ["".join(pair) for pair in product("ACGT", repeat=2)]
    expected = [
        [sum(text.startswith(pair, at) for at in range(len(text))) for pair in pairs]
        for text in texts
    ]
    assert dinucleotide_counts(Sequences.from_strings(texts)).tolist() == expected
