import pytest

from motifarena.errors import InputError
from motifarena.io.interval_layout import stated_file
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


def test_a_reading_is_stated_before_the_name(tmp_path):
    (path := tmp_path / "a.txt").write_text("chr1\t11\t20\tMAX\t1\t+\t7.5\n")
    rows = read_intervals(stated_file(f"BED:1-based:score=7:name=none:{path}"))
    assert rows.select("start", "end", "name", "score").row(0) == (10, 20, "", 7.5)
    with pytest.raises(InputError, match="`bad:` is neither a format"):
        stated_file(f"bad:{path}")
