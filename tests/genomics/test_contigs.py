import gzip
import struct

import pytest

from motifarena.errors import InputError
from motifarena.genomics.contigs import ContigNames
from motifarena.genomics.genome import Genome
from motifarena.genomics.sequences import decode

ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI"
ARABIC = " ".join(map(str, range(1, 17)))


@pytest.mark.parametrize(
    ("own", "asked", "expected"),
    [
        (ROMAN, "chr10", "X"),
        (ROMAN, "NC_001136.10", "IV"),
        (ARABIC, "chrX", "10"),
        ("I II III IV V X", "chr4", "IV"),
        ("I II III IV V X", "10", None),
        (f"{ARABIC} 17", "chrX", None),
        ("1 2 X", "chrII", None),
        ("chr1 chrX", "NC_000023.11", "chrX"),
        ("NC_000001.11", "chr1", "NC_000001.11"),
        ("NC_000001.11", "NC_000001.10", None),
        ("chr1", "scaffold_7", None),
    ],
)
def test_other_names(own, asked, expected):
    assert ContigNames(own.split(), {}).resolve(asked) == expected


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_ncbis_headers_say_which_chromosome_an_accession_is(tmp_path, pack):
    headers = [
        "NC_900001.1 Genus species chromosome 2L, Asm Primary Assembly",
        "NT_900002.1 Genus species chromosome 2L unlocalized genomic scaffold, Asm",
        "NC_900003.1 Genus species mitochondrion, complete genome",
    ]
    (tmp_path / "g").write_bytes(pack("".join(f">{each}\nACGT\n" for each in headers).encode()))
    genome = Genome(tmp_path / "g", tmp_path)
    assert [genome.resolve(name) for name in ("chr2L", "chrM", "chr3")] == [
        *("NC_900001.1", "NC_900003.1", None)
    ]


def test_2bit(tmp_path):
    """Eight bases, TCAGGACT, of which the second and third are N and the last four masked."""
    index = struct.pack("<4IB4sI", 0x1A412743, 0, 1, 0, 4, b"chr1", 25)
    content = index + struct.pack("<8I2B", 8, 1, 1, 2, 1, 4, 4, 0, 0b00011011, 0b11100100)
    (tmp_path / "g.2bit").write_bytes(content)
    assert decode(Genome(tmp_path / "g.2bit", tmp_path).fetch("1", 0, 8)) == "TNNGGACT"
    for length in (10, 30, len(content) - 1):
        (tmp_path / "cut.2bit").write_bytes(content[:length])
        with pytest.raises(InputError, match="truncated or corrupt 2bit"):
            Genome(tmp_path / "cut.2bit", tmp_path)
