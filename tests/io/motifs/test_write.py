import io

import numpy as np
import pytest
from Bio import motifs as biopython
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from motifarena import InputError, Motif, read_motifs
from motifarena.io.motifs.write import convert_motifs, format_motifs, write_motifs

FORMATS = ["meme", "jaspar", "transfac", "homer"]
SRF = Motif("m1", np.array([[1.0, 2, 3, 14], [0, 20, 0, 0], [5, 5, 8, 2]]), "SRF", 20, True)

words = st.text("ACGTabe019._-:/()[]é#>=", min_size=1, max_size=8)
matrices = arrays(
    float,
    st.tuples(st.integers(1, 17), st.just(4)),
    elements=st.integers(0, 50).map(float) | st.floats(1e-30, 1e6),
).filter(lambda matrix: matrix.sum(axis=1).max() > 2)


@st.composite
def collections(draw):
    motifs = []
    for identifier in draw(st.lists(words, min_size=1, max_size=3, unique=True)):
        name = draw(st.sampled_from(["", "FOS::JUN(var.2)", "Nkx2-5", "007"]))
        motif = Motif(identifier, draw(matrices), name, has_counts=True)
        motifs.append(draw(st.sampled_from([motif, Motif(identifier, motif.frequencies, name)])))
    return motifs


@pytest.mark.parametrize("format", FORMATS)
@given(motifs=collections())
def test_round_trip(tmp_path_factory, format, motifs):
    path = tmp_path_factory.getbasetemp() / f"round_trip.{format}"
    write_motifs(motifs, path)
    for before, after in zip(motifs, read_motifs(path), strict=True):
        assert (after.id, after.name) == (before.id, before.name)
        np.testing.assert_allclose(after.frequencies, before.frequencies, rtol=1e-14)
        if before.has_counts and format in ("jaspar", "transfac"):
            np.testing.assert_array_equal(after.matrix, before.matrix)


@pytest.mark.parametrize(
    ("format", "theirs"), [("meme", "minimal"), ("jaspar", "jaspar"), ("transfac", "transfac")]
)
def test_biopython_reads_what_is_written(format, theirs):
    (motif,) = biopython.parse(io.StringIO(format_motifs([SRF], format)), theirs)
    assert [list(motif.counts[base]) for base in "ACGT"] == SRF.matrix.T.tolist()


def test_homers_threshold_is_reached_by_the_consensus():
    consensus, name, threshold = format_motifs([SRF], "homer").splitlines()[0].split("\t")
    assert (consensus, name) == (">TCV", "m1 SRF")
    assert 0 < float(threshold) < np.log(4 * SRF.frequencies.max(axis=1)).sum()


@pytest.mark.parametrize("format", FORMATS)
def test_a_name_cannot_break_the_file(tmp_path, format):
    write_motifs([Motif("a b", SRF.matrix, "c\n>d")], tmp_path / "out", format)
    assert [(m.id, m.name) for m in read_motifs(tmp_path / "out")] == [("a_b", "c_>d")]


def test_an_input_is_never_overwritten(tmp_path):
    write_motifs([SRF], tmp_path / "a.meme")
    with pytest.raises(InputError, match="one of the inputs"):
        convert_motifs(tmp_path, tmp_path / "a.meme", "homer")


def test_the_format_must_be_known(tmp_path):
    with pytest.raises(InputError, match=r"\.meme, \.jaspar"):
        write_motifs([SRF], tmp_path / "a.txt")
    with pytest.raises(InputError, match="cannot write 'png'"):
        format_motifs([SRF], "png")


def test_the_command(tmp_path, cli):
    write_motifs([SRF], tmp_path / "a.tf")
    assert "to b.jaspar" in cli("convert", "a.tf", "-o", "b.jaspar").stderr
    expected = ">m1\tSRF\nA [ 1 0 5 ]\nC [ 2 20 5 ]\nG [ 3 0 8 ]\nT [ 14 0 2 ]\n"
    assert (tmp_path / "b.jaspar").read_text() == expected
    assert cli("convert", "b.jaspar", "--format", "JASPAR").stdout == expected
