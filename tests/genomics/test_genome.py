import gzip
import os

import numpy as np
import pysam
import pytest

from motifarena.errors import InputError
from motifarena.genomics.genome import Genome, index_genome
from motifarena.genomics.sequences import decode

TEXT = ">chr1 Homo sapiens\nACGTacgtNN\nNNRYggccAA\nTT\n>chrM\nGATTACA\n"


def bgzip(path):
    with pysam.BGZFile(str(path), "wb") as stream:
        stream.write(TEXT.encode())


WRITERS = {
    "plain": lambda path: path.write_text(TEXT),
    "gzip": lambda path: path.write_bytes(gzip.compress(TEXT.encode())),
    "bgzip": bgzip,
    "windows": lambda path: path.write_text(TEXT, newline="\r\n"),
    "ragged": lambda path: path.write_text(TEXT.replace("ACGTa", "ACG\nTa")),
    "blank lines": lambda path: path.write_text(TEXT.replace("NN\nNN", "NN\n\nNN")),
}


@pytest.mark.parametrize("form", WRITERS)
def test_any_form_is_read_without_touching_its_folder_or_trusting_its_index(tmp_path, form):
    folder = tmp_path / "reference"
    folder.mkdir()
    WRITERS[form](folder / "genome.fa")
    (folder / "genome.fa.fai").write_text("chr1\t5\t0\t3\t4\n")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    genome = Genome(folder / "genome.fa", tmp_path / "cache")
    assert genome.lengths == {"chr1": 22, "chrM": 7}
    assert decode(genome.fetch("1", 2, 21)) == "GTACGTNNNNNNGGCCAAT"
    assert decode(genome.windows(["MT", "Chr1"], np.array([3, 0]), 4)) == "TACAACGT"
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_names_resolve_and_intervals_must_fit(tmp_path):
    (tmp_path / "g.fa").write_text(">1\nACGTACGT\n>MT\nACGT\n")
    genome = Genome(tmp_path / "g.fa", tmp_path / "cache")
    assert [genome.resolve(name) for name in ("chr1", "chrM", "chr11")] == ["1", "MT", None]
    names, starts, ends = ["1", "1", "1", "2"], np.array([0, -1, 1, 0]), np.array([8, 3, 9, 1])
    assert genome.holds(names, starts, ends).tolist() == [True, False, False, False]


def test_the_index_is_made_once_and_again_when_the_genome_changes(tmp_path):
    path, cache = tmp_path / "g.fa.gz", tmp_path / "cache"
    WRITERS["gzip"](path)
    first = index_genome(path, cache).index
    inode = first.stat().st_ino
    assert index_genome(path, cache).index.stat().st_ino == inode
    path.write_bytes(gzip.compress(b">2\nGGCC\n"))
    os.utime(path, ns=(1, 1))
    assert Genome(path, cache).lengths == {"2": 4}
    assert not first.exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b">a\nACGT\n>a\nGGGG\n", "two sequences named 'a'"),
        (gzip.compress(TEXT.encode())[:-12], "truncated"),
        (b"chr1\t5\t9\n", "first line of a record"),
        (b"", "is empty"),
    ],
)
def test_a_bad_genome_leaves_no_index(tmp_path, content, message):
    (tmp_path / "g.fa").write_bytes(content)
    with pytest.raises(InputError, match=message):
        Genome(tmp_path / "g.fa", tmp_path / "cache")
    assert not list((tmp_path / "cache").glob("*.fa"))
