"""Files that other tools wrote, against numbers in their text and against Biopython."""

import gzip

import numpy as np
import pytest
from Bio import motifs as biopython

from motifarena import read_motifs
from motifarena.io.motifs.names import named_genes

DINUCLEOTIDE = "hocomoco-GABPA_HUMAN.H11DI.0.A.dpwm"
TEN = [0.296, 0.243, 0.149, 0.312]

# The number of motifs, then the first one's ID, length and first position.
FILES = {
    "biopython-MA0056.1.transfac": (1, "MA0056.1", 6, [3, 5, 4, 8]),
    "biopython-SRF.pfm": (1, "biopython-SRF", 12, [2, 1, 39, 4]),
    "biopython-clusterbuster.pfm": (3, "MA0004.1", 6, [4, 16, 0, 0]),
    "biopython-meme.INO_up800.classic.oops.xml": (2, "GSKGCATGTGAAA", 13, [0.143, 0, 0.857, 0]),
    "biopython-minimal_test.meme": (3, "KRP", 19, [0, 0.176, 0, 0.824]),
    "biopython-minimal_test_rna.meme": (3, "KRP_fake_RNA", 19, [0, 0.176, 0, 0.824]),
    "biopython-transfac.dat": (2, "motif1", 12, [1, 2, 2, 0]),
    "gimmemotifs-HOMER.pfm.gz": (
        436,
        "ATGACTCATC_AP-1(bZIP)/ThioMac-PU.1-ChIP-Seq(GSE21512)/Homer",
        10,
        [0.419, 0.275, 0.277, 0.028],
    ),
    "gimmemotifs-SwissRegulon.pfm.gz": (684, "AHR", 6, [0.021, 0.439, 0.0238, 0.5163]),
    "hocomoco-GABPA_HUMAN.H11MO.0.A.pcm": (1, "GABPA_HUMAN.H11MO.0.A", 14, [91, 113, 242, 54]),
    "hocomoco-GABPA_HUMAN.H11MO.0.A.pwm": (
        1,
        "GABPA_HUMAN.H11MO.0.A",
        14,
        np.exp([-0.31288, -0.09962, 0.65467, -0.82332]) / 4,
    ),
    "lightmotif-Cha4.uniprobe": (1, "Cha4-primary", 21, [0.1777, 0.2567, 0.3361, 0.2296]),
    "lightmotif-JASPAR2024.meme.gz": (2346, "MA0004.1", 6, [0.2, 0.8, 0, 0]),
    "lightmotif-JASPAR2024.pwm.gz": (2346, "MA0004.1", 6, [4, 16, 0, 0]),
    "lightmotif-M00005.transfac": (1, "M00005", 18, [3, 0, 0, 2]),
    "lightmotif-MA0001.3.pfm": (1, "MA0001.3", 10, [0, 92, 0, 3]),
    "lightmotif-MEME.meme": (3, "TACTGTATATAHAHMCAG", 18, [0.143, 0, 0, 0.857]),
    "lightmotif-STREME.meme": (7, "1-RGCCACACCCWNNBY", 15, [0.414, 0.131, 0.317, 0.138]),
    "lightmotif-prodoric.transfac.gz": (353, "MX000001", 15, [0, 0, 2, 0]),
    "meme_chip-fur_dpd.meme.txt": (4, "1", 14, [0.114, 0.314, 0.143, 0.429]),
    "rsat-RSAT_peak-motifs_Oct4_matrices.tf": (22, "oligos_7nt_mkv5_m1", 12, [421, 135, 205, 292]),
    "universalmotif-cisbp.txt": (2, "M2364_1.02", 21, [0.1765, 0.1176, 0.3529, 0.3529]),
    "universalmotif-dreme.txt": (3, "DGCARC", 6, [0.425, 0, 0.307, 0.268]),
    "universalmotif-hocomoco.txt": (1, "motif1", 10, TEN),
    "universalmotif-homer.txt": (5, "motif1", 10, TEN),
    "universalmotif-jaspar.txt": (5, "motif1", 10, [30, 24, 15, 31]),
    "universalmotif-meme_minimal.txt": (5, "motif1", 10, TEN),
    "universalmotif-transfac.txt": (5, "motif1", 10, [30, 24, 15, 31]),
    "universalmotif-uniprobe_full.txt": (3, "1-GTAATAAA", 22, [0.1933, 0.1723, 0.4984, 0.136]),
    "universalmotif-uniprobe_minimal.txt": (2, "Arid3a_primary", 17, [0.18, 0.267, 0.383, 0.171]),
}


@pytest.fixture
def folder(shared):
    return shared / "formats" / "motifs"


def test_every_file_is_covered(folder):
    assert {path.name for path in folder.iterdir()} == {*FILES, DINUCLEOTIDE}


@pytest.mark.parametrize("name", FILES)
def test_file(folder, name):
    motifs = read_motifs(folder / name)
    assert (len(motifs), motifs[0].id, len(motifs[0])) == FILES[name][:3]
    np.testing.assert_allclose(motifs[0].matrix[0], FILES[name][3], atol=6e-4)


def test_the_dinucleotide_matrix_is_read_as_one(folder):
    (motif,) = read_motifs(folder / DINUCLEOTIDE)
    assert (motif.kind, motif.name) == ("dinucleotide", "GABPA")
    assert motif.weights[0, 0] == -0.3021312547592333


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("lightmotif-JASPAR2024.pwm.gz", "jaspar"),
        ("biopython-clusterbuster.pfm", "clusterbuster"),
        ("biopython-transfac.dat", "transfac"),
        ("rsat-RSAT_peak-motifs_Oct4_matrices.tf", "transfac"),
        ("gimmemotifs-SwissRegulon.pfm.gz", "pfm-four-columns"),
    ],
)
def test_every_number_is_biopythons(folder, name, format):
    with (gzip.open if name.endswith(".gz") else open)(folder / name, "rt") as stream:
        theirs = biopython.parse(stream, format, strict=False)
    for ours, motif in zip(read_motifs(folder / name), theirs, strict=True):
        assert ours.matrix.T.tolist() == [list(motif.counts[base]) for base in "ACGT"]


def test_log_odds_give_back_the_matrices_they_were_made_from(folder):
    (counts,) = read_motifs(folder / "hocomoco-GABPA_HUMAN.H11MO.0.A.pcm")
    (natural,) = read_motifs(folder / "hocomoco-GABPA_HUMAN.H11MO.0.A.pwm")
    smoothed = (counts.matrix + np.log(500) / 4) / (500 + np.log(500))
    np.testing.assert_allclose(natural.matrix, smoothed, atol=1e-12)
    (binary,) = read_motifs(folder / "universalmotif-hocomoco.txt")
    source = read_motifs(folder / "universalmotif-meme_minimal.txt")[0]
    np.testing.assert_allclose(binary.matrix, source.matrix, atol=1e-6)


@pytest.mark.parametrize("name", ["jaspar", "hocomoco", "cisbp"])
def test_names_give_the_papers_genes(shared, name):
    lines = (shared / "motifs" / "motif_genes.tsv").read_text().splitlines()
    genes = dict(line.split("\t") for line in lines)
    agree = [
        set(named_genes(motif.name, motif.id)) == set(genes.get(motif.id, "").split(","))
        for motif in read_motifs(shared / "motifs" / f"{name}.meme.gz")
    ]
    assert np.mean(agree) > 0.98
