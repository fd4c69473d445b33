import gzip
import random

import dnaio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifarena.errors import InputError
from motifarena.io import records
from motifarena.io.reads import cycles_in, sample_reads
from motifarena.io.sniff import content_of

A, B, C = "ACGTACGTAC", "GGGGCCCCAA", "TTTTAAAACC"
FORMS = {
    "fastq": lambda read: f"@r\n{read}\n+\n{'@' * len(read)}\n",
    "fasta": lambda read: f">r\n{read[:4]}\n{read[4:]}\n",
    "bare": lambda read: f"{read.lower()}\r\n",
    "counts": lambda read: f"{read}\t1\n",
    "stripped fastq": lambda read: f"+\n{read}\n+\n+\n",
    "uniq -c": lambda read: f"      1 {read}\n",
}


def distinct(paths, size=10**6, **options):
    return set(sample_reads(paths, size, **options).reads.strings())


def random_reads(count, length=12):
    rng = random.Random(length)
    return ["".join(rng.choices("ACGT", k=length)) for _ in range(count)]


@pytest.mark.parametrize("form", FORMS)
def test_only_distinct_clean_reads_of_the_commonest_length_are_kept(tmp_path, form):
    text = "".join(map(FORMS[form], [A + "A", A, B, A, "ACGTNCGTAC", C]))
    (tmp_path / "reads.txt").write_bytes(gzip.compress(text.encode()))
    sample = sample_reads([tmp_path / "reads.txt"], 10)
    assert (sorted(sample.reads.strings()), sample.length, sample.n_read) == ([A, B, C], 10, 6)


@given(size=st.integers(1, 400), cut=st.integers(1, 500), length=st.integers(8, 41))
def test_the_sample_ignores_order_files_and_duplicates(tmp_path_factory, size, cut, length):
    reads, folder = random_reads(300, length), tmp_path_factory.getbasetemp()
    mixed = random.Random(cut).sample(reads * 2, 600)
    for name, part in {"whole": reads, "a": mixed[:cut], "b": mixed[cut:]}.items():
        (folder / name).write_text("".join(map(FORMS["fastq"], part)))
    whole = sample_reads([folder / "whole"], size).reads.strings()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "BLOCK_BYTES", 777)
        assert sample_reads([folder / "b", folder / "a"], size).reads.strings() == whole
    assert len(set(whole) & set(reads)) == len(whole) == min(size, len(set(reads)))


def test_every_read_is_as_likely_to_be_sampled(tmp_path):
    reads = sorted(set(random_reads(2000)))
    (tmp_path / "a").write_text("\n".join(reads + reads[:1000] * 9))
    samples = [distinct([tmp_path / "a"], 500, seed=seed) for seed in range(8)]
    assert sum(len(each & set(reads[:1000])) for each in samples) == pytest.approx(2000, abs=90)
    assert len(samples[0] & samples[1]) == pytest.approx(125, abs=35)


def test_the_commonest_length_counts_every_file(tmp_path):
    (tmp_path / "a").write_text(f"{A}A\n")
    (tmp_path / "b").write_text(f"{B}\n{C}\n")
    assert distinct([tmp_path / "a", tmp_path / "b"]) == {B, C}


def test_cycles_are_selected_by_name_or_number(tmp_path):
    path = tmp_path / "counts.csv"
    path.write_text(f"read,R0,R1,R2\n{A},4,0,0\n{B},0,2,0\n{C},1,0,3\n")
    assert list(cycles_in(path)) == ["R0", "R1", "R2"]
    for select in ("1-2", "r1, R2", "R[12]"):
        assert distinct([path], select=select) == {B, C}
    assert sample_reads([path], 9, select="*", exclude="0").n_read == 5
    with pytest.raises(InputError, match="holds 3 cycles"):
        distinct([path])
    with pytest.raises(InputError, match="has no cycle '1-3'"):
        distinct([path], select="1-3")


@pytest.mark.parametrize(
    "text",
    [
        f"read\tR0\tR1\tR2\n{A}\t4\t\t\n{B}\t\t2\t\n{C}\t1\t\t3\n",
        f"{A}\t4\t\t\n{B}\t\t2\t\n{C}\t1\t\t3\n",
        f"{A},4,0,0,\n{B},0,2,0,\n{C},1,0,3,\n",
        f'"","seq","R0","R1","R2"\n"1","{A}",4,NA,NA\n"2","{B}",NA,2,NA\n"3","{C}",1,NA,3\n',
        f'"V1" "V2" "V3" "V4"\n"1" "{A}" 4 0 0\n"2" "{B}" 0 2 0\n"3" "{C}" 1 0 3\n',
        f"Unnamed: 0,read,R0,R1,R2\n7,{A},4.0,,\n8,{B},,2.0,\n9,{C},1.0,,3.0\n",
        f",0,1,2,3\n0,{A},4,0,0\n1,{B},0,2,0\n2,{C},1,0,3\n",
        f",R0,R1,R2\n{A},4,0,0\n{B},0,2,0\n{C},1,0,3\n",
    ],
)
def test_blank_counts_and_saving_from_r_or_pandas_lose_no_cycle(tmp_path, text):
    (path := tmp_path / "counts").write_text(text)
    assert (len(cycles_in(path)), content_of(path)) == (3, "reads")
    assert [distinct([path], select=cycle) for cycle in "012"] == [{A, C}, {B}, {C}]


@pytest.mark.parametrize("text", [f"seq\n{A}\n{B}\n", f'"","x"\n"1","{A}"\n"2","{B}"\n'])
def test_a_list_of_reads_may_have_a_header(tmp_path, text):
    (tmp_path / "a").write_text(text)
    assert (distinct([tmp_path / "a"]), content_of(tmp_path / "a")) == ({A, B}, "reads")


def test_of_two_columns_of_dna_the_reads_must_be_named(tmp_path):
    (path := tmp_path / "a").write_text(f"barcode,read,count\n{A},{B},1\n")
    assert (distinct([path]), distinct([path], columns="read=1")) == ({B}, {A})
    path.write_text(f"{A},{B},1\n")
    with pytest.raises(InputError, match="several columns of DNA"):
        distinct([path])


@pytest.mark.parametrize("text", ["@r\n" + "A" * 2**21, ">r\n" + "ACGTACG\n" * 2**19], ids="ab")
def test_an_endless_read_is_refused(tmp_path, text):
    (tmp_path / "a").write_text(text)
    with pytest.raises(InputError, match="over 1,048,576 letters"):
        distinct([tmp_path / "a"])


def test_a_large_file_may_end_its_lines_in_returns(tmp_path):
    (tmp_path / "a").write_bytes(f"{A}\r{B}\r".encode() * 200_000)
    sample = sample_reads([tmp_path / "a"], 9)
    assert (len(sample.reads), sample.n_read) == (2, 400_000)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"@r\n{A}\n+\nIIIIIIIIII\n@r\n{A}\n", ":6: ends within a FASTQ record"),
        (f"@r\n{A}\n+\nIIII", ":4: the qualities are not as long"),
        (f"@r\n{A}\nIIIIIIIIII\n", r":3: expected the \+ line"),
        (f"@r\n{A}\n+\nIIIIIIIIII\n{A}\n", ":5: expected the first line of a record"),
        (f"{A}\n{B}\t3\n", ":2: .* not a DNA letter"),
        (f"{A}\t1\n{B}\t0.5\n", ":2: the count '0.5'"),
        (f"{A}\t1\nOther\t1\n", ":2: the read 'Other' is not DNA"),
        (f"{A}\t0\n", "has no reads in cycle 0"),
        ("A" * 1001, "over the limit of 1,000 bases"),
        ("chr1\t1\t2\n", "is not FASTQ, FASTA"),
    ],
)
def test_a_malformed_line_is_named(tmp_path, text, message):
    (tmp_path / "a").write_text(text)
    with pytest.raises(InputError, match=message):
        distinct([tmp_path / "a"])


@pytest.mark.parametrize("name", ["MAX_R0", "MAX_R1"])
def test_real_fastq_matches_dnaio(shared, name):
    path = shared / "formats/reads" / f"{name}.fastq.gz"
    with dnaio.open(path) as reads:
        assert distinct([path]) == {read.sequence for read in reads if "N" not in read.sequence}


def test_real_count_table(shared):
    (path,) = (shared / "formats/reads").glob("CTCF*")
    rows = [line.split() for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
    assert list(cycles_in(path)) == list("01234")
    assert distinct([path], select="0") == {row[0] for row in rows if row[1] != "0"}
    assert distinct([path], select="3,4") == {row[0] for row in rows if row[4:] != ["0", "0"]}
