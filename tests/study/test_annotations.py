import numpy as np
import pytest

from motifarena import InputError, Motif
from motifarena.study.annotations import read_annotations


def motif(identifier, name="", collection="one", family=""):
    return Motif(identifier, np.ones((3, 4)), name, collection=collection, family=family)


@pytest.fixture
def read(tmp_path):
    def write_and_read(problems=None, **tables):
        for name, text in tables.items():
            (tmp_path / name).write_text(text)
        return read_annotations(**{name: tmp_path / name for name in tables}, problems=problems)

    return write_and_read


def test_genes_come_from_the_table_and_else_the_name(read):
    annotations = read(
        motif_genes="motif;gene;collection\nm1;Fos;\nm1;jun,FOS;\nm1;Trp53;Two\nm2;;\n",
        gene_aliases="alias,gene\nTrp53,p53\nP53,TP53\nTp53,TP53\n",
    )
    assert annotations.genes_of(motif("m1", "SRF")) == ["FOS", "JUN"]
    assert annotations.genes_of(motif("m1~2")) == ["FOS", "JUN"]
    assert annotations.genes_of(motif("m1", collection="two")) == ["TP53"]
    assert annotations.genes_of(motif("m2", "Trp53::Max")) == ["TP53", "MAX"]
    assert annotations.resolve(["p53", "TP53", "na"]) == ["TP53", "NA"]


def test_families_come_from_the_table_or_else_the_motifs(read):
    motifs = [motif("a", "Fos", family="bZIP"), motif("b", "FOS::ELK1", family="x::y")]
    assert read().gene_families(motifs) == {"FOS": "bZIP"}
    annotations = read(families="gene\tfamily\nfos\tFos-related\nElk1\tEts\nETS1\tETS\n")
    families = annotations.gene_families(motifs)
    assert families == {"FOS": "Fos-related", "ELK1": "Ets", "ETS1": "Ets"}
    assert annotations.family_of(motifs[1], families) == "Fos-related::Ets"


def test_cisbps_own_table_serves_as_both(read):
    table = "TF_ID\tMotif_ID\tTF_Name\tFamily_Name\nT1\tM1_2.00\tSrf\tMADS box\n"
    annotations = read(motif_genes=table, families=table)
    assert annotations.family_of(motif("M1_2.00"), annotations.families) == "MADS box"


def test_every_problem_is_collected(read):
    tables = {
        "gene_aliases": "alias,gene\na,B\nA,C\nD,\nB,A\n",
        "motif_genes": "id,name\n",
        "families": "gene,family\nA,x\nb,y\n",
    }
    read(problems := [], **tables)
    assert [(problem.path.name, problem.line) for problem in problems] == [
        ("gene_aliases", 3),
        ("gene_aliases", 4),
        ("motif_genes", 1),
        ("families", 3),
    ]
    with pytest.raises(InputError, match="A cannot stand for C: it already stands for B"):
        read(**tables)
