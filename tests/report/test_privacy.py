import pytest

from motifarena.report.privacy import without_paths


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
    ],
)
def test_paths_become_file_names(text, shown):
    assert without_paths({"motifs": [text]}) == {"motifs": [shown]}


@pytest.mark.parametrize(
    "value", ["jaspar:2024/CORE/vertebrates", "peaks/a.bed", "NF-kB / Rel", "why? x=1", 3, None]
)
def test_anything_else_stays(value):
    assert without_paths(value) == value
