"""Files that no reader can take: other formats, damaged ones, and those past a limit."""

import gzip
import zipfile

import pytest
from xopen import xopen

from motifarena.errors import InputError
from motifarena.io import fields
from motifarena.io.delimited import read_delimited
from motifarena.io.files import MAX_LINE
from motifarena.io.peaks import read_peaks
from motifarena.io.probes import read_probes
from motifarena.io.sniff import content_of
from motifarena.io.sources import expand
from motifarena.sites.predictions import read_predictions

READERS = [read_peaks, read_probes, read_predictions, lambda path: read_delimited(path, ["gene"])]


@pytest.mark.parametrize("read", [*READERS, content_of])
@pytest.mark.parametrize(
    ("start", "advice"),
    [
        (b"\x26\xfc\x8f\x88\x04\0", "bigWig.*bigWigToBedGraph"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "R data file"),
        (b"\xd0\xcf\x11\xe0\xa1\0", "Excel 97-2003: save"),
        ("chr1\t1\t9\n".encode("utf-16"), "UTF-16.*iconv"),
    ],
)
def test_a_format_is_named_with_its_converter(tmp_path, read, start, advice):
    (tmp_path / "a").write_bytes(start)
    with pytest.raises(InputError, match=advice):
        read(tmp_path / "a")


@pytest.mark.parametrize("read", READERS)
def test_archives_that_are_cut_short_or_hold_several_files(tmp_path, read):
    with xopen(tmp_path / "a.zst", "wb", threads=0) as stream:
        stream.write(b"chr1\t1\t9\n" * 50)
    (tmp_path / "a.zst").write_bytes((tmp_path / "a.zst").read_bytes()[:6] + b"\xff" * 30)
    with pytest.raises(InputError, match="truncated or corrupt"):
        read(tmp_path / "a.zst")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.bed", "chr1\t1\t9\n")
    with pytest.raises(InputError, match="`unzip` it"):
        read(tmp_path / "a.zip")


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("rows_before", [0, 20])
def test_a_line_past_the_limit(tmp_path, monkeypatch, read, rows_before):
    monkeypatch.setattr(fields, "_CHUNK", 1000)
    (tmp_path / "a").write_text("chr1\t1\t9\tACGTACGTAC\n" * rows_before + "x" * 2 * MAX_LINE)
    with pytest.raises(InputError, match="a line of over 1,048,576 characters"):
        read(tmp_path / "a")


def test_one_file_under_two_spellings_counts_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        (tmp_path / name).write_text("x")
    (tmp_path / "link").symlink_to("a")
    spellings = ["a", tmp_path / "a", f"../{tmp_path.name}/a", "link", "b"]
    assert list(map(str, expand(spellings))) == ["a", "b"]
