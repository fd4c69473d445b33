"""One small matrix in every form that is read, and the faults that are refused."""

import json
import re

import numpy as np
import pytest

from motifarena import InputError, read_motifs

COUNTS = np.array([[1, 2, 3, 14], [0, 20, 0, 0], [5, 5, 8, 2], [16, 1, 1, 2], [2, 2, 9, 7]])
TALL = "1 2 3 14\n0 20 0 0\n5 5 8 2\n16 1 1 2\n2 2 9 7\n"
WIDE = "1 0 5 16 2\n2 20 5 1 2\n3 0 8 1 9\n14 0 2 2 7\n"
SHARES = "".join(" ".join(map(str, row)) + "\n" for row in COUNTS / 20)
MEME = "MEME version 4\n\nALPHABET= ACGT\n\n"
MATRIX = "letter-probability matrix: alength= 4 w= 5 nsites= 20 E= 0\n" + SHARES


def each_row(template, text, labels="12345"):
    rows = zip(labels, text.splitlines(), strict=False)
    return "".join(template.format(*row) + "\n" for row in rows)


def cells(template):
    return "".join(template.format(*row) for row in COUNTS / 20)


NUMBERED = each_row("0{} {} N", TALL)
XML_ROW = "".join(f'<value letter_id="{base}">{{}}</value>' for base in "ACGT")
FORMS = {
    "meme": f"{MEME}MOTIF m1 SRF\n{MATRIX}URL http://example.org/1\n",
    "meme with no header": f"MOTIF m1 SRF\n{MATRIX}",
    "meme with no sizes": f"{MEME}MOTIF m1 SRF\nletter-probability matrix:\n{SHARES}",
    "meme with tabs and more words": f"{MEME}MOTIF\tm1\tSRF\tand more\n{MATRIX}",
    "meme as rna": f"{MEME.replace('ACGT', 'ACGU')}MOTIF m1 SRF\n{MATRIX}",
    "meme not summing to 1": f"{MEME}MOTIF m1 SRF\nletter-probability matrix:\n{TALL}",
    "meme report": f"{MEME}MOTIF m1 SRF\twidth = 5\n\tMotif m1 SRF Description\nBL   MOTIF m1\n"
    f"log-odds matrix: alength= 4 w= 5\n{'-9 9 9 9' + chr(10)}---\n{MATRIX}---\nTime 0.1 secs.\n",
    "dreme": f'MEME version 5\nALPHABET "DNA" DNA-LIKE\nMOTIF m1 SRF\n# BEST 1 2 3\n{MATRIX}',
    "meme xml": '<?xml version="1.0"?><MEME><motif id="motif_1" name="m1" alt="SRF" sites="20">'
    f"<probabilities><alphabet_matrix>{cells(f'<alphabet_array>{XML_ROW}</alphabet_array>')}"
    "</alphabet_matrix></probabilities></motif></MEME>",
    "streme xml": '<STREME><motif id="m1" alt="SRF" nsites="20">'
    + cells('<pos A="{}" C="{}" G="{}" T="{}"/>')
    + "</motif></STREME>",
    "jaspar": ">m1\tSRF\n" + each_row("{}  [ {} ]", WIDE, "ACGT"),
    "jaspar with tight brackets": ">m1 SRF\n" + each_row("{}[{}]", WIDE, "acgu"),
    "jaspar bare": f">m1 SRF\n{WIDE}",
    "rows out of order": ">m1 SRF\nT 14 0 2 2 7\n" + each_row("{} | {}", WIDE, "ACG"),
    "positions above": "m1 SRF\n0 1 2 3 4\n" + each_row("{}: {}", WIDE, "ACGT"),
    "transfac": f"VV  1 2\nXX\n//\nAC  m1\nXX\nID  V$SRF_01\nP0 A C G T\n{NUMBERED}XX\n//\n",
    "transfac with a name": f"ID  m1\nNA  SRF\nPO A C G T\n{NUMBERED}",
    "transfac in another order": "ID m1\nNA SRF\nP0 T G C A\n"
    + "".join(f"{at} {t} {g} {c} {a}\n" for at, (a, c, g, t) in enumerate(COUNTS))
    + "//\n",
    "homer": f">TCGAG\tm1 SRF\t5.1\t-1e3\t0\tT:10.0(5%),B:1\n{SHARES}",
    "cis-bp": "TF\tT1\nTF Name\tSRF\nGene\t123\nMotif\tm1\nFamily\tMADS box\nPos\tA\tC\tG\tT\n"
    + each_row("{}\t{}", SHARES),
    "cluster-buster": f">m1 SRF\n# WEIGHT: 3.0\n{TALL}",
    "uniprobe": "m1 SRF\n" + each_row("{}:\t{}", WIDE, "ACGT"),
    "spreadsheet": 'm1 SRF,,,,\n"","A","C","G","T"\n' + each_row('"{}",{}', TALL.replace(" ", ",")),
    "semicolons": ">m1 SRF\n" + TALL.replace(" ", ";"),
}
SAVED = {
    "as it is": lambda text: text,
    "no final newline": str.rstrip,
    "from Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "from a web page": lambda text: text.replace(" ", "\xa0"),
    "double spaced": lambda text: "\n" + text.replace("\n", " \n\n"),
}


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, name="motifs.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return read_motifs(tmp_path / name)

    return write_and_read


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("saved", SAVED)
def test_each_form_gives_the_same_motif(read, form, saved):
    (motif,) = read(SAVED[saved](FORMS[form]))
    assert (motif.id, motif.name) == ("m1", "SRF")
    np.testing.assert_allclose(motif.frequencies, COUNTS / 20, atol=1e-15)


@pytest.mark.parametrize("form", [form for form in FORMS if "xml" not in form])
def test_motifs_need_no_blank_line_between_them(read, form):
    motifs = read(
        FORMS[form] + FORMS[form].replace("m1", "7") + FORMS[form].replace("m1", "a/b:[c]")
    )
    assert [(motif.id, len(motif)) for motif in motifs] == [("m1", 5), ("7", 5), ("a/b:[c]", 5)]


@pytest.mark.parametrize("form", [form for form in FORMS if not re.search("xml|another", form)])
@pytest.mark.parametrize("damage", ["x", "", "1 1", "NaN", "0,5", "-7"])
def test_a_damaged_first_or_last_cell_is_never_read(read, form, damage):
    text = FORMS[form]
    start = re.search(r"1(?=[ ,;](2[ ,;]3[ ,;]14|0 5 16))|0\.05(?= 0\.1 0\.15)", text)
    end = list(re.finditer(r"(?<=[ ,;])(7|0\.35)\b", text))[-1]
    for cell in (start, end):
        with pytest.raises(InputError) as refusal:
            read(text[: cell.start()] + damage + text[cell.end() :])
        assert refusal.value.line


BY_BASE = dict(zip("ACGT", COUNTS.T.tolist(), strict=True))
JASPAR_JSON = {"matrix_id": "m1", "name": "SRF", "pfm": BY_BASE}
FURTHER_FORMS = {
    "jaspar's json": json.dumps(JASPAR_JSON, indent=1),
    "a page of it": json.dumps({"count": 1, "results": [JASPAR_JSON]}),
    "a list of it": json.dumps([JASPAR_JSON]),
    "hocomoco's jsonl": json.dumps({"name": "SRF.H14CORE.0.P.B", "pcm": COUNTS.tolist()}) + "\n",
    "encode": ">SRF_known1 SRF_db_1\n" + each_row("{} {}", SHARES, "TCNAK"),
    "encode with bases only": ">SRF_2 x\n" + each_row("{} {}", SHARES, "TCGAG"),
    "another block": f"AC m1\nXX\nP0 A C G T\n{NUMBERED}XX\nXL\n00 1\n01 7\nXX\n//\n",
    "another row": "base 1 2 3 4 5\n" + each_row("{} {}", WIDE, "acgt") + "Ent= 1 0 1.9 1 2\n",
    "matrixreduce": "<matrix_reduce><psam>\n# A C G T\n"
    + "".join(" ".join(map(str, row / row.max())) + " # x\n" for row in COUNTS)
    + "</psam></matrix_reduce>",
    "r, wide": '"V1" "V2" "V3" "V4" "V5"\n' + each_row('"{}" {}', WIDE),
    "r, tall": '"","V1","V2","V3","V4"\n' + each_row('"{}",{}', TALL.replace(" ", ",")),
    "pandas, wide": ",0,1,2,3,4\n" + each_row("{},{}", WIDE.replace(" ", ","), "0123"),
    "pandas, tall": ",0,1,2,3\n" + each_row("{},{}", TALL.replace(" ", ","), "01234"),
    "pandas, wide with no index": f"0 1 2 3 4\n{WIDE}",
    "pandas, tall with no index": f"0 1 2 3\n{TALL}",
    "pandas, saved twice": ",Unnamed: 0,A,C,G,T\n"
    + each_row("{0},{0},{1}", TALL.replace(" ", ","), "01234"),
    "sites": "".join(
        f">s\nac{''.join(site)}g\n"
        for site in zip(*(np.repeat(list("ACGT"), row) for row in COUNTS), strict=True)
    ),
}


@pytest.mark.parametrize("form", FURTHER_FORMS)
@pytest.mark.parametrize("saved", SAVED)
def test_further_forms_give_the_same_matrix(tmp_path, form, saved):
    (tmp_path / "m").write_bytes(SAVED[saved](FURTHER_FORMS[form]).encode())
    (motif,) = read_motifs(f"{'sites:' * (form == 'sites')}{tmp_path}/m")
    np.testing.assert_allclose(motif.frequencies, COUNTS / 20, atol=1e-15)
    assert motif.name == ("SRF" if re.search("json|encode|of it", form) else "")


def test_words_are_each_a_motif_and_like_sites_are_one(read):
    for text in (">a\nGGAWR\n>b x\ncacgtg\n", "name,consensus\na,GGAWR\nb,CACGTG\n"):
        first, second = read(text)
        assert (first.id, second.id, len(second)) == ("a", "b", 6)
        assert first.matrix[3:].tolist() == [[0.5, 0, 0, 0.5], [0.5, 0, 0.5, 0]]
    (motif,) = read("CACGTG\nCACGTG\nCACGTT\nCATGTG\nCACGTG\n", "MAX.txt")
    assert (motif.id, motif.nsites, motif.matrix[2].tolist()) == ("MAX", 5, [0, 4, 0, 1])
    assert read(f"GATA\n{TALL}")[0].matrix.tolist() == COUNTS.tolist()


def test_a_tables_second_cell_is_no_name(read):
    (motif,) = read("SRF\tMADS\tDBD\tTCAGTA20NGAC\n" + each_row("{}\t{}", WIDE, "ACGT"))
    assert (motif.id, motif.name) == ("SRF", "")


@pytest.mark.parametrize("heading", ["1\twidth =  5  sites = 20", "1 width=5", "1"])
def test_a_key_on_the_motif_line_is_no_name(read, heading):
    (motif,) = read(f"{MEME}MOTIF  {heading}\n{MATRIX}")
    assert (motif.id, motif.name) == ("1", "")


def test_counts_and_sites_are_kept(read):
    (motif,) = read(FORMS["jaspar"])
    assert (motif.has_counts, motif.nsites, motif.matrix.tolist()) == (True, 20, COUNTS.tolist())
    (motif,) = read(FORMS["meme"].replace("nsites= 20", "nsites= 999.9"))
    assert (motif.has_counts, motif.nsites) == (False, 999.9)
    assert read(FORMS["meme with no sizes"])[0].nsites is None


def test_a_matrix_of_zeros_is_kept_and_reported(read, caplog):
    (motif,) = read(">a\n" + "0 0 0 0\n" * 5)
    assert motif.frequencies.tolist() == [[0.25] * 4] * 5
    assert "motifs.txt:1: motif a has only zeros" in caplog.text


def test_unnamed_matrices_take_the_name_of_their_file(read):
    assert [motif.id for motif in read(WIDE, "MA0083.1.pfm")] == ["MA0083.1"]
    assert [motif.id for motif in read(f"{TALL}\n{TALL}", "my SRF.txt")] == ["my_SRF_1", "my_SRF_2"]


def test_seed_and_wobble_gives_its_probability_matrices(read):
    rows = each_row("{}:\t{}", WIDE, "ACGT")
    scores = each_row("{}:\t-{}", WIDE, "ACGT")
    text = f"1\tAC.GT\t0.49\nEnrichment score matrix\n{scores}Probability matrix\n\n{rows}"
    (motif,) = read(text)
    assert (motif.id, motif.matrix.tolist()) == ("1-AC.GT", COUNTS.tolist())


def test_a_square_matrix_is_oriented_by_its_sums_or_its_neighbours(read):
    square = COUNTS[:4]
    for matrix in (square, square.T, np.log((square + 1) / 6), np.log2((square.T + 1) / 6)):
        (motif,) = read("".join(" ".join(map(str, row)) + "\n" for row in matrix))
        assert motif.matrix.argmax(axis=1).tolist() == [3, 1, 2, 0]
    unclear = ">b\n0 9 0 0\n0 0 9 0\n0 0 0 9\n9 0 0 0\n"
    assert read(f">a\n{TALL}{unclear}")[1].matrix[0].tolist() == [0, 9, 0, 0]
    assert read(f">a\n{WIDE}{unclear}")[1].matrix[0].tolist() == [0, 0, 0, 9]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (f"{MEME}MOTIF a\nMOTIF b\n{MATRIX}", 5, "motif a has no matrix"),
        (f"{MEME}MOTIF a\n{MATRIX}MOTIF b", 12, "motif b has no matrix"),
        (f"{MEME}MOTIF a\n{MATRIX}{MATRIX}", 12, "no MOTIF line"),
        (f"{MEME}MOTIF a\n{MATRIX}>b\n{WIDE}", 13, "belong to no matrix"),
        (f"{MEME}MOTIF\n{MATRIX}", 5, "no ID"),
        (f"{MEME}MOTIF a\n{MATRIX}{SHARES}", 6, "w= 5, but 10 rows"),
        ("MEME version 4\nALPHABET= ACDEFGHIKLMNPQRSTVWY\n", 2, "only DNA and RNA"),
        (f">a\n>b\n{TALL}", 1, "motif a has no matrix"),
        (f">a\n{TALL}\n{TALL}", 8, "second matrix under one name"),
        (f">a\n{WIDE}{WIDE}", 2, "5 numbers"),
        (">a\n0 9 0 0\n0 0 9 0\n0 0 0 9\n9 0 0 0", 2, "orientation of this 4 × 4"),
        (">a\n" + "1 2 3 4 5 6\n" * 16, 2, "dinucleotide"),
        (">a\nAA 1 2 3\nAC 1 2 3\n", 2, "dinucleotide"),
        (">a\n" + SHARES.replace(".", ","), 2, "decimals with a point"),
        (">a\n" + each_row("{} {}", WIDE, "ACG"), 2, "A, C, G and T once each"),
        (">a\n" + "1 2 3 4\n" * 129, 1, "129 positions; the most is 128"),
        (">a\n" + TALL.replace("20", "1e999"), 1, "too large"),
        (f"ID a\nXX\n//\nID b\nP0 A C G T\n{NUMBERED}//", 1, "motif a has no matrix"),
        ("<MEME>\n<motif", 2, "XML is malformed"),
        ("<!DOCTYPE html><html></html>", None, "web page"),
        (">peak\n" + "ACGT" * 20, None, "holds sequences"),
        (">a\nCACGTG\n>b\nGATAAG\n", None, "`sites:FILE` or `words:FILE`"),
        ("@r\nACGTACGTAC\n+\nIIIIIIIIII\n", 1, "holds sequences"),
        ("---\nname: a\nalphabet: DNA\nmotif:\n- 1 2 3 4\n", None, "YAML: its `write_meme`"),
        ('{"name": "a",\n"pcm": [[1, 2, 3, 4],]}', 2, "JSON is malformed"),
        ('\n{"name": "a", "pcm": [[1, 2, 3]]}', 2, "a number for each of A, C, G and T"),
        ('{"name": "a", "pcm": [[1, 2, 3, null]]}', 1, "not a number"),
        ('{"a": ' + "[" * 10**4, None, "nested too deeply"),
        ("Dear colleague,\nhere they are.", None, "holds no motif"),
    ],
)
def test_faults_are_refused_with_their_cause(read, tmp_path, text, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(text)
    assert (refusal.value.path, refusal.value.line) == (tmp_path / "motifs.txt", line)
