import pytest

from motifarena.errors import InputError
from motifarena.io.intervals import read_intervals


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("chr1\t5\t9\n", (1, "chr1", 5, 9, "", None, ".")),
        ("track x\n1 5 9 007 2.5 -\n", (2, "1", 5, 9, "007", 2.5, "-")),
        ("1\t5\t9\tNA\t+\n", (1, "1", 5, 9, "NA", None, "+")),
        ("chr,start,end,gene,rank\n1,5,9,MAX,3\n", (2, "1", 5, 9, "MAX", None, ".")),
        ("##gff\nc\ts\tsite\t6\t9\t.\t-\t.\tID=1;Name=Crp\n", (2, "c", 5, 9, "Crp", None, "-")),
    ],
)
def test_rows_are_zero_based_with_name_and_strand(tmp_path, text, expected):
    (tmp_path / "a").write_text(text)
    assert read_intervals(tmp_path / "a").rows() == [expected]


def test_a_bad_strand_is_refused(tmp_path):
    (tmp_path / "a").write_text("1\t5\t9\ta\t0\t+\n\n1\t5\t9\ta\t0\tup\n")
    with pytest.raises(InputError, match=r"a:3: the strand 'up'"):
        read_intervals(tmp_path / "a")
