import pytest

from motifarena.errors import InputError
from motifarena.genomics.sequences import decode
from motifarena.sites.regions import Regions
from motifarena.sites.scan import scan, scan_clusters

WORD = "GATTACAGGC"


@pytest.fixture
def genome(saved):
    return saved("genome.fa", {"1": "N" * 10 + (WORD + "N" * 10) * 4, "2": WORD})


def test_regions_give_genome_coordinates_and_each_site_once(motif_of, saved, genome, caplog):
    rows = [("chr2", 0, 99), ("chr1", 25, 45), ("chr1", 30, 60), ("chr1", 71, 90), ("chr9", 0, 5)]
    regions = saved("regions.bed", rows)
    hits = scan(motif_of(WORD), genome, regions=regions)
    assert hits.select("sequence", "start").rows() == [("chr1", 30), ("chr1", 50), ("chr2", 0)]
    clusters = scan_clusters(motif_of(WORD), genome, regions=regions)
    assert clusters["site_starts"].to_list() == [[30, 50], [0]]
    assert "left out 1 rows" in caplog.text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("X", 0, 5)], "no row lies on a sequence"),
        ([("1", 0, 5), ("2", 10, 20)], r"regions\.bed:2: starts beyond the end of 2"),
    ],
)
def test_regions_of_another_genome_are_refused(saved, genome, rows, message):
    with pytest.raises(InputError, match=message):
        Regions(genome, saved("regions.bed", rows))


def test_a_stretch_is_padded_beyond_its_contig(genome):
    assert decode(Regions(genome).around(90 + 5, 7)) == f"NN{WORD}NN"
