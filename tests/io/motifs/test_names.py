import pytest

from motifarena import read_motifs
from motifarena.io.motifs.names import conventional_name, named_genes


@pytest.mark.parametrize(
    ("name", "genes"),
    [
        ("GABPA_HUMAN.H11MO.0.A", ["GABPA"]),
        ("ZN350_MOUSE.H11MO.1.D", ["ZNF350"]),
        ("PO5F1_HUMAN.H11MO.0.A", ["POU5F1"]),
        ("TF65_HUMAN.H11MO.0.A", ["RELA"]),
        ("M03020_2.00_NKX2.5_Homo_sapiens", ["NKX2-5"]),
        ("AHR.H12CORE.0.P.B", ["AHR"]),
        ("FOS::JUN(var.2)", ["FOS", "JUN"]),
        ("FOSL2::JUND_var.2", ["FOSL2", "JUND"]),
        ("MA0006.1_Ahr::Arnt", ["AHR", "ARNT"]),
        ("MA0063.1.Nkx2-5", ["NKX2-5"]),
        ("M02727_2.00_TFEB_Homo_sapiens", ["TFEB"]),
        ("(Tfeb)_(Mus_musculus)_(DBD_1.00)", ["TFEB"]),
        ("Arid3a_3875.1_primary", ["ARID3A"]),
        ("Cha4-secondary", ["CHA4"]),
        ("ALX3_DBD_2", ["ALX3"]),
        ("V$SRF_Q6", ["SRF"]),
        ("ACAGGA_ETS:RUNX(ETS,Runt)/Jurkat-RUNX1-ChIP-Seq(GSE17954)/Homer", ["ETS", "RUNX"]),
        ("su(Hw)", ["SU(HW)"]),
        ("1-ATGACTCA,BestGuess:Fra1(bZIP)/BT549-Fra1-ChIP-Seq/Homer(0.99)", []),
        ("STREME-1", []),
        ("YBOX1.H14CORE.0.SM.B", ["YBX1"]),
        ("ZN75D.H14CORE.0.P.B", ["ZNF75D"]),
        ("ZSA5C.H14CORE.0.P.C", ["ZSCAN5C"]),
        ("FXL19.H14CORE.0.PSG.A", ["FBXL19"]),
        ("BHA09.H14CORE.0.SG.A", ["BHLHA9"]),
        ("BHE40.H14CORE.0.PSM.A", ["BHLHE40"]),
        ("Hoxa1_2.motif", ["HOXA1"]),
        ("GATA_known14", ["GATA"]),
        ("CTCF.FL@CHS@seedy-fox@Lab.Tool@1", ["CTCF"]),
        ("ARALYDRAFT_897773", ["ARALYDRAFT_897773"]),
        ("oligos_6nt_mkv4_m1", []),
        ("peaks.fasta", []),
        ("RCGCANGCGY", []),
        ("Arid3a_2", ["ARID3A"]),
        ("ETS class", []),
    ],
)
def test_genes_in_a_name(name, genes):
    assert named_genes(name) == genes


def test_an_id_counts_only_if_it_could_be_a_symbol():
    assert named_genes("", "Nkx2-1") == ["NKX2-1"]
    assert named_genes("MP00119", "AT1G01060") == ["AT1G01060"]
    for identifier in ("MA0004.1", "M00005", "motif_1", "motif1", "12", "TGACTCA", "oligos_m1"):
        assert named_genes("", identifier) == []


def test_homer_gives_a_family():
    name = "Pax7(Paired,Homeobox),long/Myoblast-Pax7-ChIP-Seq(GSE25064)/Homer"
    assert conventional_name(name) == ("Pax7", "Paired,Homeobox")


@pytest.mark.parametrize(
    ("file", "heading", "genes"),
    [
        ("MAX.dpwm", "", ["MAX"]),
        ("MAX.DPWM.txt", "", ["MAX"]),
        ("MAX.dpwm", ">model_7\n", ["MAX"]),
        ("MAX.dpwm", ">MYC\n", ["MYC"]),
        ("MAX.dpwm", ">MYC_HUMAN.H11DI.0.A\n", ["MYC"]),
        ("pairs.dpwm", ">model_7\n", []),
    ],
)
def test_a_dinucleotide_matrix_is_of_its_files_gene_unless_it_names_one(
    tmp_path, file, heading, genes
):
    (tmp_path / file).write_text(heading + ("-1 1 " * 8 + "\n") * 5)
    (motif,) = read_motifs(tmp_path / file)
    assert named_genes(motif.name, motif.id) == genes
