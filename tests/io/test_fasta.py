import gzip

import pytest
from Bio import SeqIO
from hypothesis import given
from hypothesis import strategies as st

from motifarena.errors import InputError
from motifarena.genomics.sequences import decode
from motifarena.io import records
from motifarena.io.fasta import iter_fasta, read_fasta


@given(
    texts=st.lists(st.text("ACGTacgtN", max_size=60), min_size=1, max_size=8),
    width=st.integers(1, 70),
    block=st.integers(1, 200),
    newline=st.sampled_from(["\n", "\r\n", "\r", " \n\n"]),
)
def test_records_survive_any_wrapping_and_block_size(
    tmp_path_factory, texts, width, block, newline
):
    lines = []
    for index, text in enumerate(texts):
        lines += [f">s{index} about", *(text[at : at + width] for at in range(0, len(text), width))]
    path = tmp_path_factory.getbasetemp() / "wrapped.fa"
    path.write_bytes(newline.join(lines).encode())
    expected = [(f"s{index}", text.upper()) for index, text in enumerate(texts)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "BLOCK_BYTES", block)
        sequences = read_fasta(path)
        assert list(zip(sequences.names, sequences.strings(), strict=True)) == expected
        assert [(name, decode(codes)) for name, codes in iter_fasta(path)] == expected


def test_byte_order_mark_comments_spaces_and_ambiguous_letters(tmp_path):
    (tmp_path / "a.fa").write_text("\ufeff; old\n> first one\nACGU ryac\n# note\nGT\n")
    sequences = read_fasta(tmp_path / "a.fa")
    assert (sequences.names, sequences.strings()) == (["first"], ["ACGTNNACGT"])


def test_real_peak_sequences_match_biopython(shared):
    path = shared / "formats/peaks/Oct4_peak_sequences.fa.gz"
    with gzip.open(path, "rt") as stream:
        expected = {each.id: str(each.seq).upper() for each in SeqIO.parse(stream, "fasta")}
    sequences = read_fasta(path)
    assert dict(zip(sequences.names, sequences.strings(), strict=True)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"ACGT\n", r"a.fa:1: expected the first line of a record"),
        (b">a\nACGT\n>protein\nMEEPQ\n", r"a.fa:4: .* not a DNA letter"),
        (b"\n\n", "is empty"),
        (">a\nACGT\n".encode("utf-16"), "not saved as UTF-8"),
    ],
)
def test_other_files_are_refused(tmp_path, content, message):
    (tmp_path / "a.fa").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_fasta(tmp_path / "a.fa")


def test_an_unwrapped_chromosome(tmp_path):
    (tmp_path / "a.fa").write_text(f">a\nAC\n>b\n{'ACGT' * 1_000_000}\n>c\nG")
    assert read_fasta(tmp_path / "a.fa").lengths.tolist() == [2, 4_000_000, 1]
