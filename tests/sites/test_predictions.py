import pytest

from motifarena.errors import InputError
from motifarena.sites.predictions import read_predictions

FIMO_HEADER = (
    "motif_id\tmotif_alt_id\tsequence_name\tstart\tstop\tstrand\tscore\tp-value\tq-value\t"
    "matched_sequence\n"
)
FIMO = f"{FIMO_HEADER}MA1.1\tMAX\tchr1\t11\t20\t-\t9.5\t2e-05\t\tGATTACAGGC\n\n# FIMO\n"
FIMO_GFF = (
    "##gff-version 3\nchr1\tfimo\tnucleotide_motif\t11\t20\t9.5\t-\t.\t"
    "Name=MA1.1_chr1-;Alias=MAX;ID=MA1.1-MAX-1-chr1;pvalue=2e-05;qvalue= 0.3;sequence=GATTACAGGC;\n"
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (FIMO, ("MA1.1", "MAX", 9.5, 2e-5)),
        (FIMO.replace("\t", ",").replace("\n", "\r\n"), ("MA1.1", "MAX", 9.5, 2e-5)),
        (FIMO.replace("MA1.1\tMAX\tchr1", "1\t\tchr1"), ("1", "", 9.5, 2e-5)),
        (FIMO.removeprefix(FIMO_HEADER), ("MA1.1", "MAX", 9.5, 2e-5)),
        ("p-value,sequence_name,start,stop\n2e-5,chr1,11,20\n", ("", "", None, 2e-5)),
        (
            "#pattern name\tsequence name\tstart\tstop\tstrand\tscore\tp-value\tq-value\n"
            "MA1.1\tchr1\t11\t20\t-\t9.5\t2e-05\t0.1\n",
            ("MA1.1", "", 9.5, 2e-5),
        ),
        ("chr\tstart\tend\tname\tpvalue\nchr1\t10\t20\tMAX\t2e-5\n", ("MAX", "", None, 2e-5)),
        ("chr1\t10\t20\tMAX|MA1.1\t470\t-\n", ("MA1.1", "MAX", 470, None)),
        (FIMO_GFF, ("MA1.1", "MAX", 9.5, 2e-5)),
        ("chr1\tscanner\tMAX\t11\t20\t9.5\t+\t.\n", ("MAX", "", 9.5, None)),
        ("track name=x\nchr1\t10\t20\tMAX\t9.5\t-\n", ("MAX", "", 9.5, None)),
        ("chr1\t10\t20\t7\t9\t-\t1\t2\t3\t4\n", ("7", "", 9, None)),
        ("chr1 10 20\n", ("", "", None, None)),
    ],
)
def test_each_format_gives_the_same_site(saved, text, expected):
    [row] = read_predictions(saved("found", text)).drop("line").rows()
    assert row == ("chr1", 10, 20, *expected, False)


def test_the_blocks_of_bed12_are_a_clusters_sites(saved):
    row = ("chr1", 100, 150, "MAX", 8, ".", 100, 150, 0, 2, "10,8,", "0,42,")
    rows = read_predictions(saved("clusters.bed", [row]))
    assert rows.select("line", "start", "end", "in_cluster").rows() == [
        (1, 100, 110, True),
        (1, 142, 150, True),
    ]
    with pytest.raises(InputError, match=":2: needs as many block sizes"):
        read_predictions(saved("clusters.bed", [row, (*row[:-1], "0")]))


@pytest.mark.parametrize("text", ["", "##gff-version 3\n", f"{FIMO_HEADER}\n# FIMO\n"])
def test_a_tool_may_predict_nothing(saved, text):
    assert read_predictions(saved("found", text)).is_empty()


@pytest.mark.parametrize(
    ("text", "message"),
    [(FIMO.replace("2e-05", "7"), ":2: the p-value '7'"), ("just words\n", "is not BED or GFF")],
)
def test_bad_files_are_refused(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_predictions(saved("found", text))
