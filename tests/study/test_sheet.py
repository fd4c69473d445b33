from pathlib import Path

import pytest

from motifarena import InputError
from motifarena.assays.experiment import Experiment
from motifarena.io import sources
from motifarena.study.sheet import inspect_sheet, read_sheet


@pytest.fixture
def sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.bed", "r_0.fq", "r_1.fq", "r_2.fq"):
        Path(name).touch()

    def write(*lines):
        Path("sheet.csv").write_text("\n".join(lines))
        return "sheet.csv"

    return write


def test_a_sheet_from_a_spreadsheet(sheet):
    path = sheet(
        "Experiment;Assay;Gene;Path;Genome;Control;Flank 5;Cell type",
        "007;ChIP-seq;Fos::Jun, fos;a.bed;HG38;NA;NA;NA",
        "NA;HT-SELEX;NA;r_[12].fq;;r_0.fq;acgt",
    )
    peaks, reads = read_sheet(path, ["hg38"])
    extra = {"Cell type": "NA"}
    assert peaks == Experiment(
        "007", "chipseq", (Path("a.bed"),), ("FOS", "JUN"), "hg38", extra=extra
    )
    assert (reads.name, reads.assay, reads.genes, reads.flank5) == ("NA", "selex", ("NA",), "ACGT")
    assert (reads.paths, reads.controls) == ((Path("r_1.fq"), Path("r_2.fq")), (Path("r_0.fq"),))


def test_every_problem_is_collected(sheet):
    path = sheet(
        "experiment,assay,gene,path,genome,flank3",
        "good,pbm,,a.bed",
        "b,rnaseq,A,b.bed",
        "good,chipseq,A,a.bed,mm10",
        "c,selex,4-Oct,r_*.fq,,ACGX",
        ",pbm,A,",
        "d,pbm,A,a.bed,,,x",
    )
    expected = [
        "3: unknown assay 'rnaseq'",
        "3: path b.bed: no such file",
        "4: genome 'mm10' is not among the config's genomes (hg38)",
        "4: duplicate experiment 'good': it is on line 2 too",
        "5: gene '4-Oct' is a date",
        "5: flank3 'ACGX' must be made of",
        "6: the experiment is empty",
        "6: the path is empty",
        "7: the row has 7 cells",
    ]
    found = inspect_sheet(path, ["hg38"])
    assert [experiment.name for experiment in found.experiments] == ["good"]
    for problem, start in zip(found.problems, expected, strict=True):
        assert str(problem).startswith(f"sheet.csv:{start}")
    with pytest.raises(InputError, match=expected[0]):
        read_sheet(path)


def test_urls_are_listed_and_not_fetched(sheet, monkeypatch):
    monkeypatch.setenv("MOTIFARENA_CACHE", "cache")
    monkeypatch.delattr(sources, "fetch")
    url = "https://example.org/a.bed"
    found = inspect_sheet(sheet("experiment,assay,gene,path", f"a,chipseq,A,{url}"))
    assert found.urls == {found.experiments[0].paths[0]: url}


def test_a_sheet_needs_rows(sheet):
    with pytest.raises(InputError, match="lists no experiments"):
        read_sheet(sheet("experiment,assay,gene,path"))


def test_a_row_may_set_its_protocol_s_options(sheet):
    path = sheet(
        "experiment;assay;gene;path;Width;Top peaks;shift;flank;scale;n_peaks",
        "a;chipseq;A;a.bed;100;500.0;300, -300;;;7",
        "b;chipseq;A;a.bed;NA",
        "c;selex;A;r_1.fq;;;;0",
        "d;pbm;A;a.bed;;;;;Log",
    )
    assert [experiment.options for experiment in read_sheet(path)] == [
        {"width": 100, "top_peaks": 500, "shifts": [300, -300]},
        {},
        {"flank": 0},
        {"scale": "log"},
    ]


@pytest.mark.parametrize(
    ("assay", "column", "cell", "cause"),
    [
        ("chipseq", "width", "0", "width: Input should be greater"),
        ("chipseq", "width", "wide", "width: Input should be a valid integer"),
        ("chipseq", "shifts", "500,0", "its own control"),
        ("chipseq", "shifts", "1,500", "no separator of thousands"),
        ("chipseq", "top_peaks", "2.000", "no separator of thousands"),
        ("chipseq", "metrics", "auprc", "set it in the config"),
        ("selex", "top_fractions", "0.2", "set it in the config"),
        ("selex", "width", "100", "width is no setting of HT-SELEX"),
    ],
)
def test_a_bad_option_is_refused_with_its_line(sheet, assay, column, cell, cause):
    path = sheet(f"experiment;assay;gene;path;{column}", f"a;{assay};A;a.bed;{cell}")
    with pytest.raises(InputError, match=f"sheet.csv.*2: .*{cause}"):
        read_sheet(path)
