"""Sheets and annotation tables after a spreadsheet, R or pandas has saved them."""

import datetime

import openpyxl
import pytest

from motifarena.errors import InputError
from motifarena.study.annotations import read_annotations
from motifarena.study.sheet import read_sheet
from motifarena.study.yaml_file import read_yaml

HEADER = ["experiment", "assay", "gene", "path", "select", "top_peaks", "first_base"]
ROWS = [["a", "chipseq", "MAX", "x.bed", 3, 100000, 1], ["b", "chipseq", None, "x.bed"]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x.bed").write_text("chr1\t1\t9\n")


def save(text, name="table"):
    with open(name, "w") as stream:
        stream.write(text)
    return name


def save_workbook(rows):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the study"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save("sheet.xlsx")
    return "sheet.xlsx"


def assert_is_the_sheet(path):
    assert [(each.name, each.genes, each.select, each.options) for each in read_sheet(path)] == [
        ("a", ("MAX",), "3", {"top_peaks": 100000, "first_base": 1}),
        ("b", (), "", {}),
    ]


QUOTED = " ".join(f'"{name}"' for name in HEADER)
R_ROWS = '"1" "a" "chipseq" "MAX" "x.bed" 3 1e+05 1\n"2" "b" "chipseq" NA "x.bed" NA NA NA\n'


@pytest.mark.parametrize(
    "text",
    [
        f"{QUOTED}\n{R_ROWS}",
        f"{QUOTED}\n{R_ROWS}".replace(" ", "\t"),
        f'"" {QUOTED}\n{R_ROWS}'.replace(" ", ","),
        f",{','.join(HEADER)}\n0,a,chipseq,MAX,x.bed,3.0,100000.0,1.0\n1,b,chipseq,,x.bed,,,\n",
    ],
)
def test_a_sheet_from_r_or_pandas(text):
    assert_is_the_sheet(save(text))


def test_a_sheet_in_a_workbook():
    assert_is_the_sheet(save_workbook([HEADER, [], *ROWS]))
    dated = ["a", "chipseq", datetime.date(2024, 10, 4), "x.bed"]
    with pytest.raises(InputError, match=r"xlsx:3: gene '2024-10-04 00:00:00' is a date"):
        read_sheet(save_workbook([HEADER, [], dated]))


@pytest.mark.parametrize(
    "date", ["4-Oct", "Oct-04", "04.Okt", "1 Dec", "2-sept.", "10/4/2024", "Mar 1, 2020", "45569"]
)
def test_a_date_is_no_gene_in_any_table(date):
    with pytest.raises(InputError, match=r":2: gene .* is a date"):
        read_sheet(save(f"experiment\tassay\tgene\tpath\na\tpbm\t{date}\tx.bed\n"))
    for key, text in {
        "motif_genes": f"motif\tgene\nm\t{date}\n",
        "families": f"gene\tfamily\n{date}\tPOU\n",
        "gene_aliases": f"alias\tgene\n{date}\tPOU5F1\n",
    }.items():
        with pytest.raises(InputError, match=r":2: .* is a date"):
            read_annotations(**{key: save(text)})


@pytest.mark.parametrize("genes", ["OCT4 Oct-4 DEC1 MARCH1 SEPT2 apr-1 NKX2-5", "40835 42536"])
def test_names_that_resemble_dates_stay(genes):
    text = "gene\tfamily\n" + "".join(f"{gene}\tx\n" for gene in genes.split())
    assert list(read_annotations(families=save(text)).families) == genes.upper().split()


def test_cisbps_table():
    text = (
        "TF_ID\tFamily_ID\tMotif_ID\tDBID\tTF_Name\tFamily_Name\tDBID\tMotif_Type\n"
        "T1\tF1\tM1_2.00\tENSG1\tMAX\tbHLH\tMA1\tPBM\n"
        "T2\tF2\t.\tENSG2\tZNF1\tC2H2 ZF\t.\t.\n"
        "T3\tF3\t.\tENSG3\tODD\tUnknown\t.\t.\n"
    )
    found = read_annotations(motif_genes=save(text), families="table")
    assert found.motif_genes == {("", "M1_2.00"): ["MAX"]}
    assert found.families == {"MAX": "bHLH", "ZNF1": "C2H2 ZF"}


def repeated(times):
    lines = (f"a{n + 1}: &a{n + 1} [{','.join([f'*a{n}'] * times)}]\n" for n in range(30))
    return "a0: &a0 x\n" + "".join(lines)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("motifs: " + "[" * 50_000, "nested over 20 levels"),
        ("motifs: &a [*a]", "nested over 20 levels"),
        (repeated(1), ":21: is nested over 20 levels"),
        (repeated(9), ":7: has over 100,000 values"),
        ("#" * 1_000_001, "over 1,000,000 characters"),
    ],
    ids=["deep", "circular", "chain", "aliases", "long"],
)
def test_a_config_past_a_limit(text, message):
    with pytest.raises(InputError, match=message):
        read_yaml(save(text))


def test_a_config_may_use_aliases():
    assert read_yaml(save("a: &x {b: [1]}\nc: {<<: *x}\n"))[0] == {"a": {"b": [1]}, "c": {"b": [1]}}
