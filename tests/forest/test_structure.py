from itertools import product

import numpy as np
import polars as pl
import pytest

from motifarena.errors import InputError
from motifarena.forest.helix import STEP_PARAMETERS, axis_points, curvature, torsion
from motifarena.forest.structure import published_tables, read_tables, structure_tables
from motifarena.genomics.sequences import encode

PAIRS = ["".join(pair) for pair in product("ACGT", repeat=2)]


def source(shared, name):
    table = pl.read_csv(shared / "structure" / f"{name}.tsv", separator="\t")
    return table.rows_by_key(table.columns[0], named=True, unique=True)


@pytest.mark.parametrize(
    ("name", "file", "column"),
    [
        ("bending toward the major groove", "bending_gartenberg1988", "toward_major"),
        ("minor groove clash size", "groove_clash_gorin1995", "minor_groove_size"),
        ("major groove clash distance", "groove_clash_gorin1995", "major_groove_distance"),
        ("minor groove width", "groove_geometry_karas1996", "minor_groove_width"),
        ("BII propensity", "bii_propensity_heddi2010", "bii_percent"),
    ],
)
def test_constants_are_the_published_ones(shared, name, file, column):
    rows = source(shared, file)
    assert published_tables()[name].ravel().tolist() == [rows[pair][column] for pair in PAIRS]


@pytest.mark.parametrize("model", ["protein-bound", "unbound", "nucleosome"])
def test_tables_give_the_shape_of_a_whole_rebuilt_helix(shared, model):
    text = "".join(np.random.default_rng(0).choice(list("ACGT"), 60))
    if model == "nucleosome":
        rows = source(shared, "steps_nucleosome_goodsell1994")
        rolls = [rows[text[at : at + 3]]["roll"] for at in range(58)]
        steps = [{"roll": roll, "twist": 34.3} for roll in np.convolve(rolls, [0.5, 0.5], "valid")]
    else:
        file = "steps_unbound_gorin1995" if model == "unbound" else "steps_protein_bound_olson1998"
        rows = source(shared, file)
        steps = [rows[text[at : at + 2]] for at in range(59)]
    filled = [[({"rise": 3.38} | step).get(name, 0) for name in STEP_PARAMETERS] for step in steps]
    for measure in (curvature, torsion):
        table = published_tables()[f"{measure.__name__} ({model})"]
        words = np.lib.stride_tricks.sliding_window_view(encode(text), table.ndim)
        expected = measure(axis_points(np.array(filled)))
        assert table[tuple(words.T)] == pytest.approx(expected, abs=1e-5)


def test_the_shape_of_the_axis_is_the_same_on_both_strands():
    for name, table in published_tables().items():
        if name.startswith(("curvature", "torsion")):
            assert np.allclose(table, np.flip(table).T), name


@pytest.mark.parametrize(
    "text",
    [
        "kmer\twidth\nA\t1.5\nC\t-2\nG\t3\nT\t4\n",
        "\ufeffMy table\r\n\r\nK-mer;width\r\nt;4\r\na;1,5\r\n\r\nc;−2\r\ng;3\r\n",
        "width,Sequence,Remark\n1.5,A,checked\n-2,C\n3e0,G\n4,U",
    ],
)
def test_a_table_reads_alike_however_it_was_saved(tmp_path, text):
    (tmp_path / "shape.tsv").write_text(text, encoding="utf-8")
    assert structure_tables([tmp_path / "shape.tsv"])["width (shape)"].tolist() == [1.5, -2, 3, 4]


def test_missing_words_come_from_the_other_strand(tmp_path):
    (tmp_path / "half.csv").write_text("kmer,MGW,Roll1,Roll2\nA,1,2,3\nC,4,5,6\n")
    tables = {name: table.tolist() for name, table in read_tables(tmp_path / "half.csv").items()}
    assert tables == {"MGW": [1, 4, 4, 1], "Roll1": [2, 5, 6, 3], "Roll2": [3, 6, 5, 2]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kmer,x\nA,1\nCC,2\n", ":3: 'CC' is not 1 of A, C, G and T"),
        ("kmer,x\nA,1\nN,2\n", ":3: 'N' is not 1 of"),
        ("kmer,x\nA,1\na,2\n", ":3: a is also on line 2"),
        ("kmer,x\nA,1\nC,NaN\n", ":3: x: 'NaN' is not a usable number"),
        ("kmer,x\nA,1\nC,\n", ":3: x: '' is not a usable number"),
        ("kmer,x\nA,1\nC\n", ":3: x: '' is not a usable number"),
        ("kmer,x\nA,1\n", "lists neither C nor its reverse complement"),
        ("kmer,x\nAAAAAAAAA,1\n", ":2: k-mers must have 1 to 8 bases"),
        ("kmer,x\n", "needs a row for each k-mer"),
        ("A,1\nC,2\n", "the header lacks kmer"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, text, message):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_tables(tmp_path / "bad.csv")
