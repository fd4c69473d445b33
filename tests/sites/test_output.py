import json

import polars as pl
import pysam
import pytest
from polars.testing import assert_frame_equal

from motifarena.errors import InputError
from motifarena.sites.clusters import ClusterSearch
from motifarena.sites.predictions import read_predictions
from motifarena.sites.scan import scan, scan_clusters, write_scan
from motifarena.sites.single import SiteSearch

WORD, REVERSED = "GATTACAGGC", "GCCTGTAATC"
RECORDS = {"one": f"NN{WORD}NNN{REVERSED.lower()}"}


def rows_of(path):
    return [line.split("\t") for line in path.read_text().splitlines() if line[0] != "#"]


def test_tsv_has_fimos_columns_and_coordinates(motif_of, tmp_path):
    search = SiteSearch(
        [motif_of(WORD, "M1", "ABC"), motif_of("ACG", "tiny")], background="uniform"
    )
    assert write_scan(search, RECORDS, tmp_path / "hits.tsv") == 2
    header, *rows = rows_of(tmp_path / "hits.tsv")
    assert " ".join(header) == (
        "motif_id motif_alt_id sequence_name start stop strand score p-value q-value "
        "matched_sequence"
    )
    assert [[*row[:6], row[9]] for row in rows] == [
        ["M1", "ABC", "one", "3", "12", "+", WORD],
        ["M1", "ABC", "one", "16", "25", "-", WORD],
    ]
    assert float(rows[0][7]) == pytest.approx(4**-10, rel=1e-5)
    assert (tmp_path / "hits.tsv").read_text().splitlines()[-4:] == [
        "# background: A 0.250000 C 0.250000 G 0.250000 T 0.250000",
        "# pvalue: 0.0001",
        "# best_word_pvalue: 0.001",
        "# unreachable: tiny (lowest p-value 0.0156)",
    ]


def test_bed_is_zero_based_and_has_a_block_for_each_site_of_a_cluster(motif_of, tmp_path):
    write_scan(SiteSearch(motif_of(WORD)), RECORDS, tmp_path / "sites.bed")
    assert [[*row[:4], row[5]] for row in rows_of(tmp_path / "sites.bed")] == [
        ["one", "2", "12", "m", "+"],
        ["one", "15", "25", "m", "-"],
    ]
    write_scan(ClusterSearch(motif_of(WORD)), RECORDS, tmp_path / "clusters.bed")
    [row] = rows_of(tmp_path / "clusters.bed")
    assert [*row[:4], *row[9:]] == ["one", "2", "25", "m", "2", "10,10", "0,13"]
    write_scan(ClusterSearch(motif_of(WORD)), RECORDS, tmp_path / "clusters.tsv")
    assert rows_of(tmp_path / "clusters.tsv")[1][:3] == ["one", "3", "25"]


@pytest.mark.parametrize("records", [RECORDS, {"none": "NNN"}])
@pytest.mark.parametrize(("kind", "function"), [(SiteSearch, scan), (ClusterSearch, scan_clusters)])
def test_parquet_holds_the_table_and_its_background(motif_of, tmp_path, records, kind, function):
    path, motif = tmp_path / "hits.parquet", motif_of(WORD)
    write_scan(kind(motif), records, path)
    assert_frame_equal(pl.read_parquet(path), function(motif, records))
    settings = json.loads(pl.read_parquet_metadata(path)["motifarena.settings"])
    assert settings["background"].startswith("A 0.274552")


@pytest.mark.parametrize("kind", [SiteSearch, ClusterSearch])
@pytest.mark.parametrize(("name", "rows"), [("none.tsv", 1), ("none.bed", 0)])
def test_no_hits_leave_a_header_at_most(motif_of, tmp_path, kind, name, rows):
    assert write_scan(kind(motif_of(WORD)), ["NNN"], tmp_path / name) == 0
    assert len(rows_of(tmp_path / name)) == rows


def test_names_stay_text_in_a_spreadsheet(motif_of, tmp_path):
    write_scan(SiteSearch(motif_of(WORD, "=1+1", "@x")), {"=A1": WORD}, tmp_path / "hits.tsv")
    assert rows_of(tmp_path / "hits.tsv")[1][:3] == ["'=1+1", "'@x", "'=A1"]


def test_a_failed_scan_leaves_the_old_output(motif_of, saved):
    old, fasta = saved("hits.tsv", "old"), saved("bad.fa", f">a\n{WORD}\n>b\nACGT!\n")
    with pytest.raises(InputError, match=r"bad\.fa:4"):
        write_scan(SiteSearch(motif_of(WORD)), fasta, old)
    assert old.read_text() == "old"
    with pytest.raises(InputError, match=r"must end in \.tsv, \.parquet, \.bed, "):
        write_scan(SiteSearch(motif_of(WORD)), fasta, old.with_suffix(".csv"))


def test_bed_suits_a_genome_browser(motif_of, tmp_path):
    motif = motif_of(WORD, "M 1", "Max")
    write_scan(SiteSearch(motif, background="uniform"), RECORDS, tmp_path / "sites.bed")
    # One word of 4 ** 10 has a p-value of 10 ** -6.02.
    assert rows_of(tmp_path / "sites.bed")[0] == ["one", "2", "12", "MAX|M_1", "602", "+"]
    write_scan(ClusterSearch(motif), RECORDS, tmp_path / "clusters.bed")
    [row] = rows_of(tmp_path / "clusters.bed")
    tenfold = round(10 * scan_clusters(motif, RECORDS)["score"][0])
    assert row[3:9] == ["MAX|M_1", str(tenfold), ".", "2", "25", "0"]


def test_gff_counts_from_one_and_escapes_its_attributes(motif_of, tmp_path):
    path, motif = tmp_path / "sites.gff3", motif_of(WORD, "M;1", "Max")
    write_scan(SiteSearch(motif, background="uniform"), RECORDS, path)
    assert path.read_text().startswith("##gff-version 3\n")
    row = rows_of(path)[1]
    assert row[:5] + row[6:8] == ["one", "motifarena", "nucleotide_motif", "16", "25", "-", "."]
    assert row[8].startswith("Name=MAX|M%3B1;pvalue=9.53674e-7;qvalue=")
    write_scan(ClusterSearch(motif), RECORDS, path)
    assert rows_of(path)[0][2:5] == ["cis_regulatory_module", "3", "25"]


@pytest.mark.parametrize("kind", ["bed", "gff"])
def test_tabix_indexes_what_is_bgzipped_and_sites_reads_it(motif_of, tmp_path, kind):
    path = tmp_path / f"sites.{kind}.gz"
    write_scan(SiteSearch(motif_of(WORD, "M1", "Max")), RECORDS, path)
    pysam.tabix_index(str(path), preset=kind)
    assert len(list(pysam.TabixFile(str(path)).fetch("one", 20, 21))) == 1
    found = read_predictions(path).select("start", "end", "motif", "name").rows()
    assert found == [(2, 12, "M1", "MAX"), (15, 25, "M1", "MAX")]


def test_summits_hold_no_site_until_they_are_padded(motif_of, saved, caplog):
    genome = saved("genome.fa", f">a\n{WORD}AA\n>b\n{WORD}\n")
    summit = saved("summit.bed", "a\t4\t5\n")
    assert scan(motif_of(WORD), genome, regions=summit).is_empty()
    assert "1 of 1 regions are narrower than the motifs (up to 10 bases)" in caplog.text
    found = scan(motif_of(WORD), genome, regions=summit, pad=100)
    assert found.select("sequence", "start").rows() == [("a", 0)]
