import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifarena import InputError, occupancy, write_motifs
from motifarena.genomics.sequences import encode
from motifarena.models.motif import MAX_LENGTH
from tests.reference import consensus_motif, random_motifs, sum_occupancy

MOTIFS = random_motifs(np.random.default_rng(0), [9, 3, 6, 9])


@given(st.lists(st.text("ACGTacgtN-", max_size=40), max_size=6))
def test_occupancy_matches_the_reference_on_either_strand(texts):
    texts = ["ACGTTGCAAC", *texts]
    expected = [[sum_occupancy(motif, encode(text)) for text in texts] for motif in MOTIFS]
    reverse = [text.upper().translate(str.maketrans("ACGT", "TGCA"))[::-1] for text in texts]
    np.testing.assert_allclose(occupancy(MOTIFS, texts), expected, rtol=1e-12)
    np.testing.assert_allclose(occupancy(MOTIFS, reverse), expected, rtol=1e-12)


def test_one_motif_and_one_sequence_need_no_list():
    assert occupancy(consensus_motif("GATA"), "cGATAcTATC", pseudocount=0).tolist() == [[2]]


def test_files_and_mappings_are_read_and_not_scored_as_text(tmp_path):
    fasta, meme = tmp_path / "two.fa", tmp_path / "motifs.meme"
    fasta.write_text(">a\nACGTTGCAAC\n>b\nGGGATACCCAT\n")
    write_motifs(MOTIFS, meme)
    expected = occupancy(MOTIFS, ["ACGTTGCAAC", "GGGATACCCAT"])
    for sequences in (fasta, str(fasta), {"a": "ACGTTGCAAC", "b": "GGGATACCCAT"}):
        np.testing.assert_allclose(occupancy(meme, sequences), expected)
    with pytest.raises(InputError, match=r"missing\.fa"):
        occupancy(MOTIFS, "missing.fa")


def test_a_motif_longer_than_every_sequence_has_no_value():
    found = occupancy(MOTIFS[:2], ["ACGT", "AC"])
    assert np.isnan(found[0]).all()
    assert found[1, 0] > found[1, 1] == 0


def test_a_motif_past_the_limit_is_refused():
    with pytest.raises(InputError, match=f"the limit is {MAX_LENGTH}"):
        occupancy(consensus_motif("A" * (MAX_LENGTH + 1)), "ACGT")
