import gzip
import lzma

import numpy as np
import pytest
from pyjaspar import jaspardb

from motifarena import InputError, read_motifs

ROWS = "1 2 3 4\n9 1 0 0\n0 0 5 5\n"


def ids(source):
    return [motif.id for motif in read_motifs(source)]


def test_folders_globs_and_lists(tmp_path):
    (tmp_path / "a.txt").write_bytes(gzip.compress(ROWS.encode()))
    (tmp_path / "b.pfm.xz").write_bytes(lzma.compress(ROWS.encode()))
    (tmp_path / "README.md").write_text("Two motifs.")
    assert ids(tmp_path) == ids(f"{tmp_path}/[ab].*") == ["a", "b"]
    assert ids([tmp_path / "b.pfm.xz", tmp_path]) == ["b", "a"]
    assert {motif.collection for motif in read_motifs(tmp_path, "mine")} == {"mine"}


def test_repeated_ids_and_names_are_all_kept(tmp_path, caplog):
    headings = ["a SRF", "b SRF", "a ELK1", "a~2", "a"]
    (tmp_path / "m").write_text("".join(f">{heading}\n{ROWS}" for heading in headings))
    assert ids(tmp_path / "m") == ["a", "b", "a~3", "a~2", "a~4"]
    assert "several motifs have the ID a;" in caplog.text


def test_cisbps_files_with_no_matrix_are_reported(tmp_path, caplog):
    (tmp_path / "M1_2.00.txt").write_text("Pos\tA\tC\tG\tT\n")
    with pytest.raises(InputError, match="holds no motifs"):
        read_motifs(tmp_path)
    (tmp_path / "M2_2.00.txt").write_text("Pos\tA\tC\tG\tT\n1\t0.5\t0.5\t0\t0\n")
    assert ids(tmp_path) == ["M2_2.00"]
    assert "M1_2.00.txt: left out" in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(f">a\n{ROWS}".encode() * 9000)[:-20], "truncated"),
        (b"", "is empty"),
        (b" \n", "is empty"),
        (bytes(range(256)), "binary"),
        (ROWS.encode("utf-16-le"), "not saved as UTF-8"),
    ],
    ids=["truncated", "empty", "blank", "binary", "utf-16"],
)
def test_unreadable_files(tmp_path, content, cause):
    (tmp_path / "m").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_motifs(tmp_path / "m")


def test_a_release_is_what_pyjaspar_gives():
    theirs = jaspardb("JASPAR2024").fetch_motifs(collection="CORE", tax_group=["nematodes"])
    ours = {motif.id: motif for motif in read_motifs("jaspar:2024/core/Nematodes")}
    assert set(ours) == {motif.matrix_id for motif in theirs}
    for motif in theirs:
        assert ours[motif.matrix_id].name == motif.name
        counts = [motif.counts[base] for base in "ACGT"]
        np.testing.assert_array_equal(ours[motif.matrix_id].matrix.T, counts)


def test_the_vertebrates_have_families():
    motifs = {motif.id: motif for motif in read_motifs("jaspar:2024/CORE/vertebrates")}
    assert len(motifs) == 879
    assert motifs["MA0139.2"].family == "More than 3 adjacent zinc fingers"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("jaspar:1999", "no release '1999': use 2014"),
        ("jaspar:2024/best", "no collection 'BEST': use CORE"),
        ("jaspar:2024/CORE/mammals", "no group 'mammals': use .*vertebrates"),
    ],
)
def test_an_unknown_release_lists_the_known_ones(source, cause):
    with pytest.raises(InputError, match=cause):
        read_motifs(source)


def test_a_spreadsheets_title_names_no_motif_and_its_error_is_no_remark(tmp_path):
    (path := tmp_path / "MAX.txt").write_text(f"Summary report\nA C G T\n{ROWS}")
    assert [(motif.id, motif.name) for motif in read_motifs(path)] == [("MAX", "")]
    path.write_text(f"A C G T\n#DIV/0! 1 2 3\n{ROWS}")
    with pytest.raises(InputError, match=":2: expected a number, found a spreadsheet's #DIV/0!"):
        read_motifs(path)
