"""The same simulated peaks, as each tool writes them."""

import sys

import openpyxl
import pytest

from motifarena.errors import InputError
from motifarena.io.interval_layout import Stated
from motifarena.io.peaks import experiments_in, read_peaks
from motifarena.io.sniff import content_of

PEAKS = [
    {
        "c": 1 + n % 2,
        "n": n + 1,
        "i": n,
        "s": 5000 * (n + 1),
        "s1": 5000 * (n + 1) + 1,
        "e": 5000 * (n + 1) + 400,
        "o": 30 + 7 * n,
        "o1": 31 + 7 * n,
        "a": 5000 * (n + 1) + 30 + 7 * n,
        "a1": 5000 * (n + 1) + 31 + 7 * n,
        "v": 11 + (5 * n) % 12,
        "p": 10.0 ** -(11 + (5 * n) % 12),
        "x": 3 + (7 * n) % 12,
    }
    for n in range(12)
]
BEST_FIRST = sorted(PEAKS, key=lambda peak: -peak["v"])
SUMMITS = [peak["a"] for peak in BEST_FIRST]
MIDPOINTS = [peak["s"] + 200 for peak in BEST_FIRST]

NARROW = "chr{c}|{s}|{e}|p{n}|{x}|.|{v}|{x}|{x}|{o}"
GRANGES = "seqnames|start|end|width|strand"
RANGE = "chr{c}|{s1}|{e}|400|*"
V = "|".join(f"V{n}" for n in range(1, 11))

WITH_SUMMITS = {
    "MACS 1": (
        "chr|start|end|length|summit|tags|-10*log10(pvalue)|fold_enrichment|FDR(%)",
        "chr{c}|{s1}|{e}|400|{o1}|{x}|{x}|{v}|{x}",
    ),
    "MACS through R": (
        "|chr|start|end|length|abs_summit|pileup|X.log10.pvalue.|name",
        "{n}|chr{c}|{s1}|{e}|400|{a1}|{x}|{v}|p{n}",
    ),
    "Codebook": (
        "#CHROM|START|END|abs_summit|pileup|-log10(pvalue)|fold_enrichment|-log10(qvalue)|name"
        "| supporting_peakcallers",
        "chr{c}|{s}|{e}|{a}|{x}|{x}|{v}|{x}|p{n}|gem,macs2",
    ),
    "GTRD": (
        "#CHROM|START|END|-10*log10(pvalue)|FDR(%)|experiment|fold_enrichment|summit|tfTitle",
        "chr{c}|{s}|{e}|{x}|{x}|EXP1|{v}|{o}|CTCF",
    ),
    "SEACR": ("", "chr{c}|{s}|{e}|{v}.5|{x}.5|chr{c}:{a}-{a1}"),
    "GEM": (
        "Position|     IP|Control|   Fold|Q_-lg10|P_-lg10|Kmer",
        "{c}:{a}|  {v}.0|2.0|{x}|{x}|{x}|ACGTACGTAC",
    ),
    "ChIPseeker": (
        f'""|{GRANGES}|V4|V5|V6|V7|V8|V9|V10|annotation|geneStart|geneEnd',
        '"{n}"|' + RANGE + '|"p{n}"|{x}|.|{v}|{x}|{x}|{o}|"Intron (t, 1 of 3)"|5|9',
    ),
    "rtracklayer": (
        f"{GRANGES}|name|score|signalValue|pValue|qValue|peak",
        RANGE + "|p{n}|{x}|{v}|{x}|{x}|{o}",
    ),
    "rtracklayer, ReMap": (
        f"{GRANGES}|score|thick.start|thick.end|thick.width",
        RANGE + "|{v}|{a1}|{a1}|1",
    ),
    "write.table": (V, '"{x}"|' + NARROW),
    "write.table, no header": ("", "{n}|" + NARROW.replace("chr", "")),
    "write.csv": ('""|' + V, '"{n}"|' + NARROW.replace("chr", "")),
    "readr": (V.replace("V", "X"), NARROW),
    "pandas": ("|0|1|2|3|4|5|6|7|8|9", "{i}|" + NARROW),
    "pandas, no index": ("0|1|2|3|4|5|6|7|8|9", NARROW),
    "pandas, twice": ("|Unnamed: 0|chr|start|end|score|summit", "{i}|{i}|{c}|{s}|{e}|{v}|{a}"),
    "UCSC's bins": ("", "585|" + NARROW),
    "summits alone": ("chrom|summit|score", "chr{c}|{a}|{v}.5"),
}
WITH_MIDPOINTS = {
    "ChIP-Atlas": ("", "chr{c}|{s}|{e}|{v}"),
    "a trailing separator": ("", "chr{c}|{s}|{e}|{v}|"),
    "a column of IDs": ("chr|start|end|peak_id|score", "chr{c}|{s}|{e}|p{n}|{v}"),
    "annotatePeaks, reordered": (
        "Peak Score|Chr|Start|End|PeakID (cmd=annotatePeaks.pl a b)",
        "{v}|chr{c}|{s1}|{e}|p{n}",
    ),
    "annotatePeaks": (
        "PeakID (cmd=annotatePeaks.pl a b)|Chr|Start|End|Strand|Peak Score|Distance to TSS",
        "p{n}|{c}|{s1}|{e}|+|{v}|{x}",
    ),
    "HOMER, no header": ("", "p{n}|chr{c}|{s1}|{e}|+|{v}"),
    "DiffBind": (f"{GRANGES}|Conc|Fold|p.value|FDR", RANGE + "|{x}|{x}|{p}|{p}"),
    "DESeq2": (
        "chr|start|end|name|baseMean|strand|stat|lfcSE|pvalue|log2FoldChange",
        "chr{c}|{s}|{e}|p{n}|{x}|.|{x}|{x}|{p}|{x}",
    ),
    "DESeq2's row names": (
        "baseMean|log2FoldChange|pvalue|padj",
        "chr{c}:{s1}-{e}|{x}|{x}|{p}|{p}",
    ),
    "loci with underscores": ("|baseMean|padj", "chr{c}_{s1}_{e}|{x}.5|{p}"),
    "p-values": ("chr|start|end|name|pvalue", "chr{c}|{s}|{e}|p{n}|{p}"),
    "a remark with spaces": ("# chr start end name pvalue", "chr{c}|{s}|{e}|p{n}|{p}"),
    "an empty last column": ("#chr|start|end|name|pvalue|note", "chr{c}|{s}|{e}|p{n}|{p}"),
    "GFF with a header": ("seqid|source|type|start|end|score", "chr{c}|x|peak|{s1}|{e}|{v}"),
    "logged p-values": ("chr|start|end|name|pvalue", "chr{c}|{s}|{e}|p{n}|{v}"),
    "negative logarithms": ("chr|start|end|logP", "chr{c}|{s}|{e}|-{v}"),
    "percentages": ("chr|start|end|FDR(%)", "chr{c}|{s}|{e}|{p}"),
    "numbered peaks": ("chr|start|end|peak|score", "chr{c}|{s}|{e}|{n}|{v}"),
    "with sequences": ("", "chr{c}|{s}|{e}|ACGTACGTAC|{v}"),
}


@pytest.fixture
def write(tmp_path):
    def run(header, row, separator="\t", name="peaks"):
        lines = filter(None, [header, *(row.format(**peak) for peak in PEAKS)])
        (tmp_path / name).write_text("\n".join(lines).replace("|", separator) + "\n")
        return tmp_path / name

    return run


def centres(path, select="", **stated):
    return read_peaks(path, select, stated=Stated(**stated)).table["centre"].to_list()


def test_saf_counts_from_one(write):
    saf = read_peaks(write("GeneID|Chr|Start|End|Strand", "p{n}|chr{c}|{s1}|{e}|."))
    assert sorted(saf.table["start"]) == sorted(peak["s"] for peak in PEAKS)


@pytest.mark.parametrize("tool", WITH_SUMMITS | WITH_MIDPOINTS)
def test_each_tool_gives_the_same_peaks(write, tool):
    path = write(*(WITH_SUMMITS | WITH_MIDPOINTS)[tool])
    assert centres(path) == (SUMMITS if tool in WITH_SUMMITS else MIDPOINTS)
    assert content_of(path) == "peaks"
    if tool not in {"GEM", "summits alone"}:
        assert read_peaks(path).table["start"].to_list() == [peak["s"] for peak in BEST_FIRST]


@pytest.mark.parametrize("separator", ",; ")
@pytest.mark.parametrize("tool", ["ChIPseeker", "write.table", "write.csv", "readr"])
def test_as_r_separates_them(write, tool, separator):
    assert centres(write(*WITH_SUMMITS[tool], separator)) == SUMMITS


@pytest.mark.parametrize(
    ("header", "row"),
    [("chr|start|end|name|rank", "chr{c}|{s}|{e}|p{n}|{v}"), ("", "chr{c}|{s}|{e}|{n}")],
)
def test_an_unknown_column_does_not_rank(write, header, row):
    assert read_peaks(write(header, row)).ranked_by == "random sample"


@pytest.mark.parametrize(
    ("header", "row", "question", "answer"),
    [
        ("", "chr{c}|{s}|{e}|p{n}|{p}", "column 5 looks like p-values", "pvalue=5"),
        ("", "chr{c}|{s}|{e}|{a}", "column 4 looks like positions", None),
        (
            "wo|von|bis|wie stark",
            "chr{c}|{s}|{e}|{v}",
            r"which of its columns \(wo, von",
            "sequence=wo, start=2 end=BIS,score=wie stark",
        ),
    ],
)
def test_what_cannot_be_told_is_asked(write, header, row, question, answer):
    path = write(header, row)
    with pytest.raises(InputError, match=question):
        read_peaks(path)
    assert not answer or centres(path, columns=answer) == MIDPOINTS


def test_each_guess_can_be_overridden(write):
    macs = write("", "chr{c}|{s1}|{e}|400|{a1}|{x}|{x}|{v}|{x}|p{n}")
    with pytest.raises(InputError, match="looks like positions"):
        read_peaks(macs)
    assert centres(macs, format="MACS") == SUMMITS
    one_based = write("", "chr{c}|{s1}|{e}|p{n}|{v}|.|{x}|{x}|{x}|{o}")
    assert centres(one_based, columns="score=5", first_base=1) == SUMMITS
    assert centres(one_based, columns="score=5,summit=none", first_base=1) == MIDPOINTS
    for stated, message in [
        ({"format": "bam"}, "none of BED, bedGraph"),
        ({"columns": "height=5"}, "the roles are sequence"),
        ({"columns": "score=11"}, "no column '11' for the score, only 1 to 10"),
    ]:
        with pytest.raises(InputError, match=message):
            centres(one_based, **stated)


def test_the_reading_is_stated_as_it_can_be_overridden(write):
    assert read_peaks(write(*WITH_SUMMITS["ChIPseeker"])).read_as == (
        "GenomicRanges; 1-based; columns sequence=seqnames, start=start, end=end, signal=V7, "
        "summit=V10"
    )
    unranked = read_peaks(write("chr|start|end|Conc", "chr{c}|{s}|{e}|{v}")).read_as
    assert unranked.endswith("`columns` could name a score among Conc")


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        ("", NARROW.replace("{o}", "inf"), ":1: the summit 'inf' is no position"),
        ("seqnames|start|end", "chr{c}|{i}|{e}", ":2: the start '0' cannot be 1-based"),
        ("track type=bedGraph", "chr{c}|{s}|{e}|{v}", "holds coverage and no peaks"),
        ("##fileformat=VCFv4.2", "chr{c}|{s}|.|A|C", "is VCF"),
    ],
)
def test_a_file_that_contradicts_the_guess_is_refused(write, header, row, message):
    with pytest.raises(InputError, match=message):
        read_peaks(write(header, row))


def test_pooled_files_are_ranked_by_what_all_have(write):
    narrow = write("", NARROW, name="a")
    assert read_peaks([narrow, write("", "chr{c}|{s}|{e}|p{n}|{v}")]).ranked_by == "score"


CATALOGUES = {
    "ReMap": ("", "chr1|{s}|{e}|GSE{c}.TF{c}.HeLa|{v}|.|{a}|{a1}|0,0,0", "GSE1.TF1.HeLa"),
    "GTRD": ("#CHROM|START|END|experiment|score|tfTitle", "chr1|{s}|{e}|E{c}|{v}|TF{c}", "E1"),
    "ChIP-Atlas": (
        'track name="All" gffTags="on"',
        "chr1|{s}|{e}|ID=SRX{c};Name=TF{c}%20(@%20HeLa);Title=a,b|{v}|.|{s}|{e}|0,0,0",
        "SRX1",
    ),
}


@pytest.mark.parametrize("source", CATALOGUES)
def test_a_catalogue_must_be_narrowed_to_one_factor(write, source):
    *form, first = CATALOGUES[source]
    path = write(*form)
    assert experiments_in(path)[0] == (first, "TF1")
    wanted = [peak["s"] for peak in BEST_FIRST if peak["c"] == 1]
    for select in (first, "tf1"):
        assert read_peaks(path, select).table["start"].to_list() == wanted
    assert len(centres(path, "*")) == len(centres(path, "TF1,TF2")) == len(PEAKS)
    with pytest.raises(InputError, match=f"holds 2 experiments.*which: {first}"):
        read_peaks(path)
    with pytest.raises(InputError, match=r"holds 2 factors even after `select`.*TF1, TF2"):
        read_peaks(path, first[0] + "*")


def test_bigbed(tmp_path):
    pybigtools = pytest.importorskip("pybigtools")
    rows = sorted(
        (f"chr{p['c']}", p["s"], p["e"], NARROW.format(**p).split("|", 3)[3].replace("|", "\t"))
        for p in PEAKS
    )
    path = tmp_path / "peaks.bb"
    pybigtools.open(str(path), "w").write({"chr1": 10**5, "chr2": 10**5}, iter(rows))
    assert (content_of(path), centres(path)) == ("peaks", SUMMITS)
    path.write_bytes(path.read_bytes()[:400])
    with pytest.raises(InputError, match="truncated or corrupt bigBed"):
        read_peaks(path)


def test_bigbed_names_the_package_that_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pybigtools", None)
    (tmp_path / "peaks.bb").write_bytes(bytes.fromhex("ebf28987") + bytes(100))
    with pytest.raises(InputError, match="pip install pybigtools"):
        read_peaks(tmp_path / "peaks.bb")


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Table S1"], [], ["Chr", "Start", "End", "Score", "Summit", "Note"]]:
        book.active.append(row)
    for peak in PEAKS:
        book.active.append([peak[key] for key in "cseva"])
    book.save(tmp_path / "peaks.xlsx")
    assert centres(tmp_path / "peaks.xlsx") == SUMMITS
    book.copy_worksheet(book.active)
    book.save(tmp_path / "peaks.xlsx")
    with pytest.raises(InputError, match="has 2 worksheets"):
        read_peaks(tmp_path / "peaks.xlsx")
