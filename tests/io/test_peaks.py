import gzip
import random

import pytest

from motifarena.errors import InputError
from motifarena.io import fields, peaks
from motifarena.io.peaks import experiments_in, read_peaks


@pytest.fixture
def write(tmp_path):
    """Writes rows whose fields are parted by `|`, with tabs."""

    def run(*rows, name="peaks"):
        (tmp_path / name).write_text("\n".join(rows).replace("|", "\t"))
        return tmp_path / name

    return run


MACS = "chr|start|end|length|abs_summit|pileup|-log10(pvalue)|fold_enrichment|-log10(qvalue)|name"
FORMS = {
    "narrowPeak": (["1|100|201|a|9|.|1|9|9|10", "1|300|400|b|1|.|2|1|1|20"], [320, 110], "signal"),
    "no summit": (["1|100|201|a|9|.|1|9|9|-1", "1|300|400|b|1|.|2|1|1|20"], [320, 150], "signal"),
    "equal signals": (["1|100|200|a|9|.|0|9|1|1", "1|300|400|b|1|.|0|1|2|2"], [302, 101], "qvalue"),
    "only p": (["1|100|200|a|9|.|.|1|-1|1", "1|300|400|b|1|.|.|2|-1|2"], [302, 101], "pvalue"),
    "only score": (["1|100|200|a|1|.|0|-1|-1|1", "1|300|400|b|2|.|0|-1|-1|2"], [302, 101], "score"),
    "broadPeak": (["1|0|200|a|9|.|5|6|7", "1|300|400|b|1|.|8|1|1"], [350, 100], "signal"),
    "BED5 with ties": (["1|50|60|a|1", "1|0|10|b|1", "1|20|30|c|3"], [25, 55, 5], "score"),
    "BED9": (["1|10|20|a|1|+|10|20|0", "1|30|40|b|2|-|31|32|0,0,9"], [31, 15], "score"),
    "BED12": (["1|10|20|a|1|+|0|0|0|1|10,|0,", "1|30|40|b|2|+|0|0|0|1|10,|0,"], [35, 15], "score"),
    "gappedPeak": (
        ["1|10|20|a|9|.|0|0|0|1|10|0|1|9|9", "1|30|40|b|2|.|0|0|0|1|10|0|2|1|1"],
        [35, 15],
        "signal",
    ),
    "SWEMBL": (
        ["1|100|200|9|101|9|1.5|0|9|110.5", "1|300|400|1|101|1|2.5|0|1|320"],
        [320, 110],
        "score",
    ),
    "MACS": (
        ["# x", "", MACS, "1|101|200|100|111|9|9|1|9|a", "1|1|9|9|5|1|1|2|1|b"],
        [4, 110],
        "signal",
    ),
    "HOMER": (
        ["#PeakID|chr|start|end|strand|findPeaks Score", "a|1|101|200|+|1", "b|1|1|10|+|2"],
        [5, 150],
        "score",
    ),
    "GFF": (["##gff", "c|s|p|11|13|1|+|.|", "c|s|p|21|24|2|+|.|x"], [22, 11], "score"),
    "tracks": (
        ["browser x", 'track name="a b"', "1|0|10|a|1", "#", "track", "1|20|30|b|2"],
        [25, 5],
        "score",
    ),
    "R": (["chr|start|end|score", "1|1|1e+05|100010|1", "2|1|20|30|2"], [25, 100005], "score"),
}


@pytest.mark.parametrize("form", FORMS)
def test_centres_come_best_first(write, form):
    rows, centres, ranked_by = FORMS[form]
    found = read_peaks(write(*rows))
    assert (found.table["centre"].to_list(), found.ranked_by) == (centres, ranked_by)


@pytest.mark.parametrize(
    "text",
    [
        "chr1 10  20 a 1.5\r\nchr1 30 40 b 2.5 \r\n\r\n",
        '\ufeffMy peaks,,,,\n"Chrom","Start","End","Name","Score"\nchr1,10,20,"a,b",1.5\n'
        ",,,,\nchr1,30,40,b,2.5\n",
        "chr1,10,20,a,1.5\nchr1,30,40,b,2.5\nTotal,40,60,,4\n",
        "chr1;10;20;a;1,5\rchr1;30;40;b;2,5",
        "chr\tstart\tend\tscore\nchr1\t10\t20\t1.5\nchr\tstart\tend\tscore\nchr1\t30\t40\t2.5\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    (tmp_path / "a").write_bytes(text.encode())
    assert read_peaks(tmp_path / "a").table.rows() == [("chr1", 30, 40, 35), ("chr1", 10, 20, 15)]


GOOD = "chr1|100|200|a|1|.|1.5|1|1|10"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([GOOD, "", GOOD.replace("100", "x")], ":3: the start 'x' is not a whole number"),
        ([GOOD.replace("100", "x"), GOOD], ":1: "),
        (["chr2|x|20|a|5", "chr1|10|20|b|5"], ":1: is neither a header nor a row"),
        (["chr1|x|y", "chr1|10|20"], ":1: is neither a header nor a row"),
        (["chr1|100", "chr1|100|200"], ":1: is neither a header nor a row"),
        ([GOOD, GOOD.replace("200", "20")], ":2: the end '20' lies before the start"),
        ([GOOD.replace("1.5", "high"), GOOD, GOOD], ":1: the signal 'high' is not a number"),
        ([GOOD, GOOD.replace("1.5", "1,500")], ":2: .* thousands or decimals"),
        ([GOOD, "chr1|100|200|a|1"], r":2: the summit \(column 10\) is missing"),
        (["chr1|100|200", GOOD], ":2: the extra field 'a'"),
        (["chr1|1000|1100|a|1|.|1|1|1|500"], ":1: the summit '500' is off its peak"),
        ([">a", "ACGT"], "is not BED or GFF"),
    ],
)
def test_a_malformed_line_is_named(write, rows, message):
    with pytest.raises(InputError, match=message):
        read_peaks(write(*rows))


def test_unranked_peaks_are_sampled_by_the_seed_alone(write):
    rows = [f"chr{index % 3}|{index}|{index + 9}" for index in range(200)]
    whole = read_peaks(write(*rows))
    parts = [write(*rows[:120:-1], name="a"), write(*rows[:121], name="b")]
    assert whole.ranked_by == "random sample"
    assert whole.table.equals(read_peaks(parts).table)
    assert not whole.table.equals(read_peaks(parts, seed=1).table)
    assert whole.table["start"][:20].max() > 100


@pytest.mark.parametrize("indexed", [False, True])
def test_a_catalogue_gives_the_selected_experiment(write, tmp_path, monkeypatch, indexed):
    if indexed:
        monkeypatch.setattr(peaks, "_INDEX_ABOVE_BYTES", 0)
        monkeypatch.setattr(peaks, "_ROW_GROUP", 7)
        monkeypatch.setattr(fields, "_CHUNK", 1500)
    rng, names = random.Random(0), ["GSE1.CTCF.HeLa", "GSE1.CTCF.K562", "MAX:HeLa,K562"]
    rows = [(100 * index, rng.choice(names), rng.randrange(9)) for index in range(300)]
    path = write(*(f"1|{at}|{at + 50}|{n}|{s}|.|{at + 7}|{at + 8}|1,2,3" for at, n, s in rows))
    cache = tmp_path / "cache"

    assert experiments_in(path, cache) == list(zip(names, ["CTCF", "CTCF", "MAX"], strict=True))
    for select, wanted in [(names[2], names[2:]), ("*.ctcf.*", names[:2]), ("*", names)]:
        ranked = sorted((row for row in rows if row[1] in wanted), key=lambda row: -row[2])
        found = read_peaks(path, select, cache).table["centre"]
        assert found.to_list() == [at + 7 for at, _, _ in ranked]
    assert len(list(tmp_path.glob("cache/*.parquet"))) == indexed
    with pytest.raises(InputError, match="holds 3 experiments, so `select` must say which"):
        read_peaks(path)
    with pytest.raises(InputError, match=r"has no experiment 'GSE2', only GSE1\.CTCF"):
        read_peaks(path, "GSE2", cache)


def midpoint(row):
    return (int(row[1]) + int(row[2])) // 2


def narrow_summit(row):
    return int(row[1]) + int(row[9])


def gff_midpoint(row):
    return (int(row[3]) - 1 + int(row[4])) // 2


@pytest.mark.parametrize(
    ("name", "strength", "centre"),
    [
        ("Arabidopsis*.bed", 4, midpoint),
        ("MACS2_peaks.xls", 7, lambda row: int(row[4]) - 1),
        ("REST*", 6, narrow_summit),
        ("arca*.gff", 5, gff_midpoint),
        ("cra*.gff", 5, gff_midpoint),
        ("*SWEMBL*", 6, lambda row: int(float(row[9]))),
        ("run*.narrowPeak", 6, narrow_summit),
        ("run*summits.bed", 4, midpoint),
    ],
)
def test_real_files(shared, name, strength, centre):
    (path,) = (shared / "formats/peaks").glob(name)
    text = gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text()
    lines = [line for line in text.splitlines() if line and not line.startswith(("#", "chr\t"))]
    rows = sorted((line.split("\t") for line in lines), key=lambda row: -float(row[strength]))
    found = read_peaks(path).table.select("sequence", "centre").rows()
    assert found == [(row[0], centre(row)) for row in rows]
    assert experiments_in(path) == []


@pytest.mark.parametrize(
    ("name", "is_mixed"),
    [
        (lambda at: ("CTCF", "MAX", "SRF", "YY1")[at % 4], True),
        (lambda at: f"TF{at % 10}", True),
        (lambda at: f"GENE{at // 3}", False),
        (lambda at: f"rep_peak_{at % 15}", False),
    ],
)
def test_few_peaks_of_each_factor_are_not_pooled(tmp_path, name, is_mixed):
    path = tmp_path / "a.bed"
    path.write_text("".join(f"chr1\t{900 * at}\t{900 * at + 99}\t{name(at)}\n" for at in range(30)))
    if is_mixed:
        with pytest.raises(InputError, match="`select` must say which"):
            read_peaks(path)
    assert len(read_peaks(path, "*" * is_mixed).table) == 30


def test_a_summit_named_peak_may_come_before_the_place(tmp_path):
    (path := tmp_path / "a").write_text("peak,qValue,signal,end,start,chrom\n7,2,9,300,100,1\n")
    assert read_peaks(path).table["centre"].item() == 107


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("score,chr,start,end\n5,1,10,20\n#DIV/0!,1,30,40\n", ":3: the score '#DIV/0!' is not"),
        ("id,chr,start,end\na,b,1,10,20\nc,1,30,40\nd,1,50,60\n", ":2: has a field more than"),
        ("chr,start,end,Target\n1,10,20,MAX\n1,30,40,SRF\n", "must say which: MAX, SRF"),
        ("chr,pos,score\n1,10,2.5\n1,30,40\n", "which of its columns"),
        ("PeakID,start,end\na,10,20\n", "which of its columns"),
    ],
)
def test_no_row_is_lost_shifted_or_pooled_unseen(tmp_path, text, cause):
    (path := tmp_path / "a").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_peaks(path)


def test_the_fifth_of_a_row_of_numbers_may_be_no_score(tmp_path):
    (path := tmp_path / "a").write_text("".join(f"1 10 20 {n * n} {n} 1e-9\n" for n in range(5)))
    with pytest.raises(InputError, match="column 5 looks like one of several measures"):
        read_peaks(path)
