import gzip

import pytest

from motifarena.errors import InputError
from motifarena.io.probes import arrays_in, read_probes
from motifarena.io.sniff import content_of, sniff

A, B, C = "ACGTACGTAC", "GGGGCCCCAA", "TTTTAAAACC"


@pytest.fixture
def read(tmp_path):
    def run(text, select=""):
        (tmp_path / "array").write_text(text)
        probes = read_probes(tmp_path / "array", select)
        pairs = zip(probes.sequences.strings(), probes.intensities, strict=True)
        return list(pairs), probes.n_read

    return run


@pytest.mark.parametrize(
    "text",
    [
        f"1.5\t{A}\n-2\t{B}",
        f"{A} 1.5\n{B.lower()}   -2e0\n",
        f"# array 7\nSequence,Intensity\n{A},1.5\n\n{B},-2\n",
        f"Array 7;\nprobe;value\n{A};1,5\n{B};-2\n",
        f"id\tname\tlinker\tprobe\tsignal\tbackground\n1\ta\t{C}\t{A}\t1.5\t9\n2\tb\t{C}\t{B}\t-2\t9",
    ],
)
def test_forms(read, text):
    assert read(text) == ([(A, 1.5), (B, -2)], 2)


@pytest.mark.parametrize("row", [f"NA\t{C}", f"\t{C}", f"#N/A\t{C}", f"inf\t{C}", "7\t#N/A", "7\t"])
def test_missing_values_are_dropped_and_counted(read, row):
    assert read(f"{row}\n1\t{A}\n{row}\n2\t{B}\n") == ([(A, 1), (B, 2)], 4)


def test_one_column_among_others_must_be_selected(read):
    rows = f"{A}\t1\t3\n{B}\t2\t4\n"
    assert read(f"probe\tMax\tSrf\n{rows}", "srf") == read(rows, "3") == ([(A, 3), (B, 4)], 2)
    with pytest.raises(InputError, match="holds 2 columns, so `select` must say which: Max, Srf"):
        read(f"probe\tMax\tSrf\n{rows}")
    with pytest.raises(InputError, match="must pick one column"):
        read(rows, "2,3")


def test_stacked_arrays_must_be_selected(read):
    probes = [A + "C" * extra for extra in range(20)]
    rows = [f"TF_{tf}\t{probe}\t{tf}\t{10 * tf}" for tf in (1, 2) for probe in probes]
    text = "\n".join(["TF_Id\tSequence\tMean\tMedian", *rows])
    assert read(text, "TF_2, Median") == ([(probe, 20) for probe in probes], 20)
    with pytest.raises(InputError, match=r"holds 2 arrays.*TF_1, TF_2"):
        read(text, "Mean")


@pytest.mark.parametrize(
    ("row", "message"),
    [(f"high\t{C}", ":3: the intensity 'high'"), ("3\tspot", ":3: the probe 'spot' is not DNA")],
)
def test_a_malformed_line_is_named(read, row, message):
    with pytest.raises(InputError, match=message):
        read(f"1\t{A}\n2\t{B}\n{row}\n")


@pytest.mark.parametrize(("name", "column"), [("already_log_scale", 1), ("sequence_first", 0)])
def test_real_files(shared, name, column):
    path = shared / "formats/probes" / f"{name}.txt.gz"
    rows = [line.split() for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
    probes = read_probes(path)
    assert probes.sequences.strings() == [row[column] for row in rows]
    assert probes.intensities.tolist() == [float(row[1 - column]) for row in rows]


def test_designs_with_other_probes_are_not_pooled(read, tmp_path):
    rows = [
        f"{tf}\t{design}\t{base * (8 + n)}\t{n + scale}"
        for tf in ("Max", "Srf")
        for design, base, scale in (("HK", "A", 1), ("ME", "C", 100))
        for n in range(30)
    ]
    for header in ([], ["TF_Id\tArrayType\tSequence\tSignal_Mean"]):
        text = "\n".join(header + rows)
        with pytest.raises(InputError, match=r"2 arrays even after `select` 'Max'.*: HK, ME"):
            read(text, "Max")
        assert read(text, "max,ME") == ([("C" * (8 + n), n + 100) for n in range(30)], 30)
    assert arrays_in(sniff(tmp_path / "array").table)[:2] == [("Max,HK", "Max"), ("Max,ME", "Max")]


@pytest.mark.parametrize(("good", "bad"), [("0", "1"), ("FALSE", "TRUE"), ("100", "-50")])
def test_flagged_probes_are_dropped_and_counted(read, tmp_path, good, bad):
    text = (
        "#id_spot\trow\tcol\tcontrol\tpbm_sequence\tmean_signal_intensity\tflag\n"
        f"1\t1\t1\tTRUE\t\t9\t{good}\n2\t1\t2\tFALSE\t{A}\t1\t{good}\n"
        f"3\t1\t3\tFALSE\t{B}\t2\t{bad}\n4\t1\t4\tFALSE\t{C}\t3\t{good}\n"
    )
    assert read(text) == ([(A, 1), (C, 3)], 4)
    path = tmp_path / "array"
    assert content_of(path) == "probes"
    assert read_probes(path).read_as.endswith("flag=flag; 1 flagged probe dropped")
    assert read_probes(path, stated="flag=none, intensity=col").intensities.tolist() == [2, 3, 4]


@pytest.mark.parametrize(
    "text",
    [
        f'"V1" "V2"\n"7" "{A}" 1.5\n"3" "{B}" -2\n',
        f",0,1\n0,{A},1.5\n1,{B},-2\n",
        f",Unnamed: 0,probe,signal\n0,0,{A},1.5\n1,1,{B},-2\n",
        f'"","signal"\n"{A}",1.5\n"{B}",-2\n',
    ],
)
def test_as_r_and_pandas_save_them(read, text):
    assert read(text) == ([(A, 1.5), (B, -2)], 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"probe\tp-value\n{A}\t0.1\n", "has no intensities, only p-value"),
        ("ID_REF\tVALUE\ndBr_1\t5.5\n", "join it with the array's design"),
    ],
)
def test_what_is_no_intensity_is_not_taken_for_one(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_each_channel_has_its_own_flags(read):
    text = f"Sequence\tCy3\tCy3Flags\tAlexa\tAlexaFlags\n{A}\t1\t-50\t2\t0\n{B}\t3\t0\t4\t-100\n"
    assert read(text, "Alexa") == ([(A, 2)], 2)
