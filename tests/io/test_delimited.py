import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifarena import InputError
from motifarena.io.delimited import read_delimited


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, **options):
        (tmp_path / "table").write_bytes(text.encode())
        return read_delimited(tmp_path / "table", ("motif", "gene"), ("collection",), **options)

    return write_and_read


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("motif\tgene\n007\tNA\n", 2),
        ("\ufeffMotif,GENE\r\n007,NA", 2),
        ('sep=;\n"gene";"motif";\n;;\n"NA";"007";\n', 4),
        ("My motifs, by gene\n\n motif , gene \n# a note\n 007 , NA \n\n", 5),
        ("# motif, gene\nmotif\tgene\n007\tNA\nmotif\tgene\n", 3),
        ("#motif\tgene\r007\tNA\r", 2),
        ("motif   gene\n007     NA\n", 2),
    ],
)
def test_however_it_was_saved(read, text, line):
    assert read(text) == [(line, {"motif": "007", "gene": "NA", "collection": ""})]


def test_other_columns_keep_their_names_and_synonyms_yield_to_the_real_one(read):
    (row,) = read("ID\tgene\tSymbol\nm\tA\tB", synonyms={"id": "motif", "symbol": "gene"})
    assert row.cells == {"motif": "m", "gene": "A", "collection": "", "Symbol": "B"}


@given(
    rows=st.lists(st.lists(st.text('ab ,;"é'), min_size=2, max_size=2), max_size=4),
    separator=st.sampled_from("\t,;"),
)
def test_reads_what_a_spreadsheet_writes(tmp_path_factory, rows, separator):
    rows = [[f"x{cell}x" for cell in row] for row in rows]
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    with open(path, "w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, delimiter=separator).writerows([["a", "b"], *rows])
    assert [list(row.cells.values()) for row in read_delimited(path, "ab")] == rows


def test_a_cell_may_hold_a_line_break(read):
    rows = read('motif,gene,note\nm1,A,"one,\ntwo, three"\nm2,B,\n')
    assert [(row.line, row.cells["note"]) for row in rows] == [(2, "one,\ntwo, three"), (4, "")]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", None, "is empty"),
        ("Title\nmotif\tfactor\nm\tA\n", 2, "the header lacks gene"),
        ("motif,gene,Gene\n", 1, "'gene' comes twice"),
        ("motif,gene\nm,FOS,JUN\n", 2, "3 cells and the header 2: put quotes"),
        ("motif\tgene\nm1\tA\nm2 B\n", 3, "one cell"),
        ('motif,gene\nm1,"A\nm2,B\n', 2, "quote"),
        ('motif,gene\nm1,"A\nm2,B', 2, "quote"),
        ('motif,gene\nm1,"A\nm2,"B"\n', 2, "quote"),
        ('motif\tgene\nm1\t"A\nm2\tB"\n', 2, "quote"),
    ],
)
def test_faults(read, text, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(text)
    assert refusal.value.line == line


def test_a_misspelt_column_is_refused_but_a_longer_name_is_not(read):
    with pytest.raises(InputError, match=r"table:1: .*'colection': did you mean 'collection'"):
        read("motif\tgene\tcolection\nm\tSRF\tmine\n")
    assert read("motif\tgene\tcollection_id\nm\tSRF\t7\n")[0].cells["collection_id"] == "7"


def test_a_character_that_is_not_utf8_is_placed(tmp_path):
    (tmp_path / "table").write_bytes("motif,gene\r\na,B\r\nµ,C\r\n".encode("cp1252"))
    with pytest.raises(InputError, match="table:3: has text not saved as UTF-8"):
        read_delimited(tmp_path / "table", ("motif", "gene"))
