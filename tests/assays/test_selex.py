from pathlib import Path

import pytest

from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.selex import Selex, SelexSettings
from motifarena.assays.selex_reads import ligand_of
from motifarena.errors import InputError

A, B, C = "ACGTACGTAC", "GGGGCCCCAA", "TTTTAAAACC"
ELK3 = ("ACGCTCTTCCGATCTCGGGG", 20, "GGTATCGTATGCCGTCTTCT")
AHCTF1 = ("ACGACGCTCTTCCGATCTGG", 40, "CGTAGTAGATCGGAAGAGCA")


@pytest.mark.parametrize(
    ("name", "files", "flanks", "expected"),
    [
        ("ELK3_TCGGGG20NGGT_AG", ["X_AAAA30NC.fq"], {}, ELK3),
        ("ELK3", ["ELK3_TCGGGG20NGGT_AG_1.fq", "ELK3_TCGGGG20NGGT_AG_2.fq"], {}, ELK3),
        ("ELK3", ["X_AAAA30NC.fq", "X_TTTT30NC.fq"], {}, ("", None, "")),
        ("GATA3N", ["a"], {}, ("", None, "")),
        ("e", ["a"], {"flank5": "t" + "a" * 20, "flank3": "CG"}, ("A" * 20, None, "CG")),
        ("ELK3_TCGGGG20NGGT_AG", ["a"], {"flank5": "AA", "flank3": "C"}, ("AA", 20, "C")),
        ("e", ["AHCTF1_GG40NCGTAGT_IVT_BatchYWCB_Cycle3_R1.fastq.gz"], {}, AHCTF1),
        ("AHCTF1_GG40NCGTAGT", ["a"], {}, AHCTF1),
        ("e", ["X.FL@SMS@UT1.5TAAG.3CGTC@Reads.a-b.fq"], {}, ("TAAG", None, "CGTC")),
        ("X_ACGTAC30NGGATCCAA", ["a"], {}, ("ACGTAC", 30, "GGATCCAA")),
    ],
)
def test_flanks_come_from_the_sheet_or_else_a_name(name, files, flanks, expected):
    ligand = ligand_of(Experiment(name, "selex", tuple(map(Path, files)), **flanks))
    assert (ligand.flank5[-20:], ligand.length, ligand.flank3[:20]) == expected


def test_a_flank_must_be_dna():
    with pytest.raises(InputError, match="'primer' of e is not DNA"):
        ligand_of(Experiment("e", "selex", (Path("a"),), flank3="primer"))


def run(paths, name="e", metrics=(), **columns):
    settings = SelexSettings(top_fractions=[1], metrics=metrics)
    return Selex().prepare(
        Experiment(name, "selex", tuple(paths), **columns), settings, Resources()
    )


def test_a_swept_up_control_is_no_positive(tmp_path):
    for cycle, read in enumerate([A, B, C]):
        (tmp_path / f"cycle{cycle}").write_text(f"{read}\n{read}\n")
    control = tmp_path / ".." / tmp_path.name / "cycle0"
    contrast, summary = run(tmp_path.glob("cycle*"), controls=(control,))
    assert (sorted(contrast.positives.strings()), contrast.controls.strings()) == ([B, C], [A])
    assert summary[:7] == ("ok", "", 4, 2, 2, 1, "input library")
    with pytest.raises(InputError, match="both the experiment and its control"):
        run([control], controls=(control,))


@pytest.mark.parametrize("select", ["1", "*", ""])
def test_one_table_may_hold_the_control_too(tmp_path, select):
    (tmp_path / "counts").write_text(f"{A}\t1\t0\n{B}\t0\t5\n")
    contrast, _ = run([tmp_path / "counts"], select=select, control_select="0")
    assert (contrast.positives.strings(), contrast.controls.strings()) == ([B], [A])


def test_without_a_library_each_insert_is_shuffled(tmp_path):
    (tmp_path / "reads").write_text(f"{A}\n{B}\n{C}\n")
    contrast, _ = run([tmp_path / "reads"], metrics=["auc_dinucleotide"])
    inserts = contrast.positives.strings()
    assert contrast.controls.strings() != inserts
    for controls in (contrast.controls, contrast.further_controls["auc_dinucleotide"]):
        assert list(map(sorted, controls.strings())) == list(map(sorted, inserts))


def test_no_read_of_the_inserts_length_fails_with_the_cause(tmp_path):
    (tmp_path / "reads").write_text(f"{A}\n")
    data, summary = run([tmp_path / "reads"], "ELK3_TCGGGG20NGGT_AG")
    assert (data, summary.status, summary.n_dropped) == (None, "failed", 1)
    assert "20 bases" in summary.message


@pytest.mark.parametrize(("name", "is_noted"), [("x_0.txt", True), ("x_10.txt", False)])
def test_an_input_library_among_the_selected_reads_is_noted(tmp_path, name, is_noted):
    (tmp_path / name).write_text(f"{A}\n{B}\n{C}\n")
    experiment = Experiment("x", "selex", (tmp_path / name,))
    summary = Selex().prepare(experiment, SelexSettings(top_fractions=(1,)), Resources()).summary
    assert ("looks like the input library" in summary.message) == is_noted
