import numpy as np
import polars as pl
import pytest

from motifarena.genomics.controls import gc_matched_windows, genomic_negatives
from motifarena.genomics.genome import Genome
from motifarena.genomics.sequences import Sequences, decode, encode


@pytest.fixture
def genome_of(tmp_path):
    def build(**contigs):
        path = tmp_path / "genome.fa"
        path.write_text("".join(f">{name}\n{text}\n" for name, text in contigs.items()))
        return Genome(path, tmp_path)

    return build


def test_negatives_are_all_the_windows_without_an_n_or_a_site(genome_of):
    genome = genome_of(a="AAAA" + "CCNC" + "ACAC" + "AA", b="GGGG" + "TTTT")
    # The second site lies past its contig's last whole window, and must not bar the next contig.
    sites = pl.DataFrame({"sequence": "a", "start": [3, 12], "end": [4, 14]})
    rows = genomic_negatives(encode("AAAA")[None], genome, sites, np.random.default_rng(0))
    assert sorted(map(decode, rows)) == ["ACAC", "GGGG", "TTTT"]


def test_matched_windows_pass_over_a_last_block_that_holds_none(genome_of):
    genome = genome_of(a="GGAA" + "ACGT" * 199 + "AC")
    peaks = pl.DataFrame({"sequence": "a", "start": [0], "end": [4], "centre": [2]})
    positives = Sequences.from_strings(["GGAA"] * 30)
    matched = gc_matched_windows(genome, positives, peaks, np.random.default_rng(0))
    assert matched.strings() == ["ACGT"] * 30
