import os
import re
from pathlib import Path

import pytest

from motifarena import InputError
from motifarena.results.tables import write_table
from motifarena.study.draft import draft_sheet
from motifarena.study.sheet import read_sheet

PEAKS = "chr1\t100\t200\tpeak_1\t5\n"
READS = "@1\nACGTACGTACGTACGTACGT\n+\nIIIIIIIIIIIIIIIIIIII\n"
PROBES = "1520.5\t" + "ACGT" * 15 + "\n"


@pytest.fixture
def draft(tmp_path, monkeypatch):
    """Drafts a sheet for some files, and reads it back as a run would."""
    monkeypatch.chdir(tmp_path)

    def run(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        table, left_out = draft_sheet(".")
        write_table(table, ".sheet.tsv")
        experiments = {experiment.name: experiment for experiment in read_sheet(".sheet.tsv")}
        return experiments, [os.fspath(reason.path) for reason in left_out]

    return run


def names(paths):
    return [path.name for path in paths]


def test_assays_come_from_contents_and_genes_from_names(draft):
    experiments, left_out = draft(
        {
            "GSE1.Ctcf.K562_DMSO.bed": PEAKS,
            "SRF_liver.txt": PEAKS,
            "Max_3863.1_v1_deBruijn.txt": PROBES,
            "ELK3_TCGGGG20NGGT_AG_3.txt": READS,
            "positives.fa": ">a\n" + "ACGT" * 60,
            "inserts.fa": ">a\n" + "ACGT" * 5,
            "genome.fa": ">chr1\n" + "ACGT\n" * 30_000,
            "notes.txt": "To do.",
        }
    )
    assert {name: (each.assay, each.genes) for name, each in experiments.items()} == {
        "GSE1.Ctcf.K562_DMSO": ("chipseq", ("CTCF",)),
        "SRF_liver": ("chipseq", ()),
        "Max_3863.1_v1_deBruijn": ("pbm", ("MAX",)),
        "ELK3_TCGGGG20NGGT_AG": ("selex", ("ELK3",)),
        "positives": ("chipseq", ()),
        "inserts": ("selex", ()),
    }
    assert left_out == ["genome.fa", "notes.txt"]


def test_cycles_are_pooled_and_given_their_input_library(draft):
    stems = [f"A_TTAA20NGA_W_{cycle}" for cycle in (0, 2, 10)]
    stems += ["B_ESW_CCGG20NGA_4", "ZeroCycle_ES0_CCGG20NGA_0", "ZeroCycle_ES0_AAAA20NGA_0"]
    stems += ["x,[y]_R0", "x,[y]_R1", "x,[y]_R2", "ends_R1", "ends_R2", "z_cycle2", "z_cycle3"]
    experiments, left_out = draft({f"{stem}.fq": READS for stem in stems})
    assert {name: (names(e.paths), names(e.controls)) for name, e in experiments.items()} == {
        "A_TTAA20NGA_W": (["A_TTAA20NGA_W_2.fq", "A_TTAA20NGA_W_10.fq"], ["A_TTAA20NGA_W_0.fq"]),
        "B_ESW_CCGG20NGA": (["B_ESW_CCGG20NGA_4.fq"], ["ZeroCycle_ES0_CCGG20NGA_0.fq"]),
        "x,[y]": (["x,[y]_R1.fq", "x,[y]_R2.fq"], ["x,[y]_R0.fq"]),
        "ends_R1": (["ends_R1.fq"], []),
        "ends_R2": (["ends_R2.fq"], []),
        "z": (["z_cycle2.fq", "z_cycle3.fq"], []),
    }
    assert left_out == ["ZeroCycle_ES0_AAAA20NGA_0.fq"]


@pytest.mark.parametrize(
    ("stem", "series", "genes"),
    [
        ("A_FL_{}_KW_TCAGTA40NGAC", "A_FL_KW_TCAGTA40NGAC", ("A",)),
        ("A_B_{}_AAC_TGCTAC40NATG", "A_B_AAC_TGCTAC40NATG", ("A", "B")),
        ("A_GG40NCGTAGT_IVT_BatchY_Cycle{}_R1", "A_GG40NCGTAGT_IVT_BatchY", ("A",)),
        ("A_TTAA20NGA_W_{}_1", "A_TTAA20NGA_W", ("A",)),
        ("x_cycle{}_S1_L001_R1_001", "x", ()),
    ],
)
def test_the_cycle_may_stand_anywhere_and_mates_count_once(draft, stem, series, genes):
    firsts = [stem.format(cycle) + ".fq" for cycle in (0, 1, 3)]
    seconds = [re.sub(r"(?<=_R)1|(?<=\d_)1(?=\.)", "2", name) for name in firsts]
    experiments, left_out = draft(dict.fromkeys(firsts + seconds, READS))
    [(name, row)] = experiments.items()
    assert (name, row.genes, names(row.controls + row.paths)) == (series, genes, firsts)
    assert set(left_out) == set(seconds) - set(firsts)


def test_mates_with_no_cycle_are_told_by_their_reads_names(draft):
    files = {f"x_R{n}.fq": READS.replace("@1", f"@M1:7:FC:1:11:5:9 {n}:N:0") for n in (1, 2)}
    experiments, left_out = draft(files)
    assert (list(experiments), left_out) == (["x_R1"], ["x_R2.fq"])


def test_a_table_of_runs_names_the_files_of_an_archive(draft):
    submitted = ["ZeroCycle_ES0_TTAA20NGA_0", "ELK3_TTAA20NGA_W_1", "ELK3_TTAA20NGA_W_2"]
    rows = [f"ERR{at}\tsample\thost/ERR{at}/{name}.fastq.gz\n" for at, name in enumerate(submitted)]
    files = dict.fromkeys(["ERR0.fastq", "ERR1.fastq", "ERR2_1.fastq", "ERR2_2.fastq"], READS)
    files["filereport.txt"] = "run_accession\tsample_alias\tsubmitted_ftp\n" + "".join(rows)
    experiments, left_out = draft(files)
    row = experiments["ELK3_TTAA20NGA_W"]
    assert names(row.controls + row.paths) == ["ERR0.fastq", "ERR1.fastq", "ERR2_1.fastq"]
    assert (row.genes, left_out) == (("ELK3",), ["ERR2_2.fastq"])


def test_an_empty_cycle_0_is_no_control(draft):
    experiments, _ = draft({"countTable.Study1.max_Q_TTAA20NGA.tsv": "ACGTACGTAC\t0\t1\t0\t3\n"})
    [row] = experiments.values()
    assert (row.genes, row.select, row.control_select) == (("MAX",), "1,2,3", "")


def test_files_that_hold_several_things(draft):
    peak = "chr1\t100\t200\t{}\t5\t.\t150\t151\t0,0,0\n"
    experiments, _ = draft(
        {
            "remap.bed": (peak.format("GSE1.MAX.K562") + peak.format("ENCSR1AB.YY1.HELA")) * 30,
            "counts.tsv": "ACGTACGTACGTACGTACGT\t1\t0\t3\n",
        }
    )
    assert {name: (e.genes, e.select, e.control_select) for name, e in experiments.items()} == {
        "GSE1.MAX.K562": (("MAX",), "GSE1.MAX.K562", ""),
        "ENCSR1AB.YY1.HELA": (("YY1",), "ENCSR1AB.YY1.HELA", ""),
        "counts": ((), "1,2", "0"),
    }


def test_equal_and_awkward_names_stay_apart(draft):
    files = ["a/peaks.bed", "b/peaks.bed", "b/peaks.narrowPeak", "=1+1.bed", "#2.bed"]
    experiments, _ = draft(dict.fromkeys(files, PEAKS))
    assert sorted(str(each.paths[0]) for each in experiments.values()) == sorted(files)
    assert {"a_peaks", "b_peaks_1", "b_peaks_2"} < set(experiments)


def test_no_experiment_is_an_error(draft):
    with pytest.raises(InputError, match=r"found no experiment.*notes\.txt"):
        draft({"notes.txt": "To do."})


def test_the_real_study_is_drafted_as_it_was_written(shared, tmp_path, monkeypatch):
    monkeypatch.chdir(shared.parent)
    folders = [f"../shared/data/{assay}" for assay in ("chipseq", "selex", "pbm")]
    write_table(draft_sheet(folders).sheet, tmp_path / "draft.tsv")

    def rows(path):
        return {
            (each.assay, each.paths, each.controls, each.assay == "chipseq" or each.genes)
            for each in read_sheet(path)
        }

    assert rows(tmp_path / "draft.tsv") == rows(shared / "experiments.tsv")


def test_the_command_never_overwrites_a_sheet(tmp_path, cli):
    (tmp_path / "a.bed").write_text(PEAKS)
    assert "Fill in the gene of 1 " in cli("sheet", "a.bed", "-o", "sheet.tsv").stderr
    assert "exists" in cli("sheet", "a.bed", "-o", "sheet.tsv", fails=True).stderr
    assert (tmp_path / "sheet.tsv").read_text().splitlines()[1] == "a\tchipseq\t\ta.bed\t\t\t\t"


def test_chip_libraries_get_their_mates_lanes_and_inputs(draft, caplog):
    fastq = [f"K562_CTCF_chip_S1_L00{lane}_R{mate}_001" for lane in (1, 2) for mate in (1, 2)]
    fastq += ["K562_input_S2_R1", "HeLa_input", "MAX_ChIP", "sample7"]
    files = {f"{name}.fastq": READS for name in fastq} | {"a/SRF.bam": "\0", "a/IgG.bam": "\0"}
    experiments, left_out = draft(files)
    assert {n: (e.assay, len(e.paths), names(e.controls)) for n, e in experiments.items()} == {
        "K562_CTCF_chip_S1": ("chipseq", 4, ["K562_input_S2_R1.fastq"]),
        "MAX_ChIP": ("chipseq", 1, []),
        "SRF": ("chipseq", 1, ["IgG.bam"]),
        "sample7": ("selex", 1, []),
    }
    assert left_out == ["HeLa_input.fastq"]
    assert "are the reads of sample7 from SELEX?" in caplog.text


def test_aligned_reads_and_alleles_are_drafted_and_a_small_genome_is_not(draft):
    reads = "".join(f"chr1\t{at}\t{at + 36}\tN\t1000\t{'+-'[at % 2]}\n" for at in range(1000))
    experiments, left_out = draft(
        {
            "x.bed": reads,
            "x_input.bed": reads,
            "asb.csv": "Chr,Pos,Ref,Alt,Preferred\nchr1,5,ACGTACGTA,A,ref\n",
            "no_winner.tsv": "chrom\tpos\tref\talt\nchr1\t5\tA\tC\n",
            **{f"{name}.fa": ">a\nACGTACGT\n" for name in ("y_stronger", "y_weaker", "z_weaker")},
            "phage.fa": "".join(f">{name}\n{'ACGT' * 1200}\n" for name in "ab"),
            "notes.txt": "To do:\nthe lanes, 3, 4 and 5,\nor else, 6, 7, 8\n" + "and so on\n" * 4,
        }
    )
    assert {n: (e.assay, names(e.controls)) for n, e in experiments.items()} == {
        "x": ("density", ["x_input.bed"]),
        "asb": ("alleles", []),
        "y": ("alleles", ["y_weaker.fa"]),
    }
    assert sorted(left_out) == ["no_winner.tsv", "notes.txt", "phage.fa", "z_weaker.fa"]
