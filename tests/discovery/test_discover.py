"""On the real experiments."""

import numpy as np
import polars as pl
import pytest

from benchmarks.discovery import GENOME, first_motif_auc, halves
from motifarena.discovery.discover import discover
from motifarena.errors import InputError
from motifarena.genomics.genome import Genome
from motifarena.genomics.sequences import decode
from motifarena.genomics.shuffle import shuffle_bases, shuffle_dinucleotides


@pytest.fixture(scope="module")
def streme(shared):
    return pl.read_csv(shared / "expected/streme.tsv", separator="\t")


@pytest.fixture(scope="module")
def splits(shared, streme):
    genome = Genome(shared / GENOME)
    return {name: halves(shared, name, genome) for name in streme["experiment"]}


def best_bases(found):
    return decode(found.motif.matrix.argmax(axis=1).astype(np.uint8))


def test_the_first_motif_beats_streme_on_unseen_peaks(splits, streme):
    assert [len(train.positives) for train, _ in splits.values()] == list(streme["train_sequences"])
    aucs = [first_motif_auc(*split) for split in splits.values()]
    assert np.mean(aucs) >= streme["test_auc"].mean() + 0.01


@pytest.mark.parametrize(
    ("name", "core"),
    [("USF1_GM12878", "CACGTG"), ("FOXA1_HepG2", "GTAAACA"), ("REST_GM12878", "CATGGACAG")],
)
def test_the_motif_is_the_factor_s_own(splits, name, core):
    train, _ = splits[name]
    assert core in best_bases(discover(train.positives, train.controls, motifs=1)[0])


@pytest.mark.parametrize("shuffle", [shuffle_bases, shuffle_dinucleotides])
@pytest.mark.parametrize("name", ["CTCF_GM12878", "NRF1_GM12878", "SP1_GM12878"])
def test_shuffled_peaks_have_no_motif_even_against_genomic_controls(splits, name, shuffle, rng):
    train, _ = splits[name]
    for control in ((), train.controls):
        assert not discover(shuffle(train.positives, rng), control)[0].significant


@pytest.mark.parametrize(
    ("path", "control"),
    [
        ("selex/GATA3_TGTCGT20NGA_AC_*.fastq.gz", "selex/ZeroCycle_ES0_TGTCGT20NGA_0.txt.gz"),
        ("selex/GATA4_TAAAAT20NAAA_Y_4.fastq.gz", None),
        ("pbm/Gata3_1024.3_v1_deBruijn.txt.gz", None),
        ("pbm/Gata3_4964.2_v2_deBruijn.txt.gz", None),
    ],
)
def test_gata_is_recovered_in_vitro(shared, path, control):
    [found] = discover(shared / path, shared / control if control else (), motifs=1)
    assert found.significant
    assert "AGATAA" in best_bases(found)


def test_only_the_peaks_that_two_lists_share_are_used(shared):
    rad21, ctcf = (shared / f"chipseq/{gene}_GM12878.narrowPeak.gz" for gene in ("RAD21", "CTCF"))
    spi1 = shared / "chipseq/SPI1_GM12878.narrowPeak.gz"
    options = {"genome": shared / GENOME, "motifs": 1}
    assert "GGAAGT" in best_bases(discover([spi1], **options)[0])
    assert "GGGGGC" in best_bases(discover(ctcf, agree_with=rad21, **options)[0])
    assert discover(spi1, agree_with=ctcf, **options)[0].motif.nsites < 200


def test_an_array_cannot_agree_with_peaks(shared):
    peaks = shared / "chipseq/SPI1_GM12878.narrowPeak.gz"
    with pytest.raises(InputError, match="holds no peaks"):
        discover(shared / "pbm/Ets1_deBruijn.txt.gz", agree_with=peaks)


def test_lists_that_do_not_agree_are_refused(shared, tmp_path):
    peaks, other = shared / "chipseq/SPI1_GM12878.narrowPeak.gz", tmp_path / "other.bed"
    other.write_text("chr20\t1\t200\n")
    with pytest.raises(InputError, match="overlaps only 0 of the 1,792 peaks"):
        discover(peaks, agree_with=other, genome=shared / GENOME)
