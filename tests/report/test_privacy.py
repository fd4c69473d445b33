import polars as pl
import pytest

from motifarena.report.privacy import distinct_without_paths, sheet_without_paths, without_paths


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("/home/ada/data/a.bed", "a.bed"),
        ("/Users/Ada O'Neil/My Drive (lab)/a.bed", "a.bed"),
        ("~/data/a.bed", "a.bed"),
        ("../../ada/*.fastq", "*.fastq"),
        ("file:///home/ada/a.meme", "a.meme"),
        ("/home/ada/motifs/", "motifs/"),
        ("/home/ada/a.fq,/home/ada/b.fq, /home/ada/c.fq", "a.fq,b.fq, c.fq"),
        ("/home/ada/a.bed:3: 5/6 are off '/home/ada/g.fa'", "a.bed:3: 5/6 are off 'g.fa'"),
        ("https://ada:secret@example.org/m/a.meme?token=secret", "https://example.org/m/a.meme"),
        ("https://example.org/get?acc=GSM1&key=secret", "https://example.org/get?acc=GSM1"),
    ],
)
def test_paths_become_file_names(text, shown):
    assert without_paths({"motifs": [text]}) == {"motifs": [shown]}


@pytest.mark.parametrize(
    "value",
    [
        "jaspar:2024/CORE/vertebrates",
        "peaks/a.bed",
        "NF-kB / Rel",
        "why? x=1",
        "10 mM /well",
        3,
        None,
    ],
)
def test_anything_else_stays(value):
    assert without_paths(value) == value


def test_users_notes_and_links_stay_as_typed():
    typed = ["10 mM /well", "see /tube 3/left, twice", "https://example.org/q?acc=GSM1&db=2", None]
    sheet = pl.DataFrame({"experiment": "a", "path": "/home/ada/a.bed", "note": typed, "read": 1})
    shown = sheet_without_paths(sheet.with_columns(raw=pl.lit("/home/ada/My Reads/a.fq")))
    assert shown["note"].to_list() == typed
    assert shown.select("path", "raw").row(0) == ("a.bed", "a.fq")


def test_names_that_are_paths_stay_distinct():
    names = ["/home/ada/fimo/a.tsv", "/home/ada/homer/a.tsv", "/x/y/b", "/z/y/b", "/x/c", "mine"]
    shown = ["fimo/a.tsv", "homer/a.tsv", "b (1)", "b (2)", "c", "mine"]
    assert distinct_without_paths(names) == dict(zip(names, shown, strict=True))
