import pytest

from motifarena.errors import InputError
from motifarena.io.sniff import content_of
from motifarena.study.draft import draft_sheet


@pytest.mark.parametrize("folder", ["peaks", "probes", "reads"])
def test_real_files(shared, folder):
    found = {path.name: content_of(path) for path in (shared / "formats" / folder).iterdir()}
    assert found == {name: "fasta" if ".fa." in name else folder for name in found}


@pytest.mark.parametrize(
    ("text", "content"),
    [
        ("\nACGTACGTAC\n", "reads"),
        ("read,count\nACGTACGTAC,3\n", "reads"),
        (f"{'ACGT' * 15}\t1200\n", "probes"),
        ("track x\nchr1 5 9\n", "peaks"),
    ],
)
def test_content_decides(tmp_path, text, content):
    (tmp_path / "a.fastq").write_text(text)
    assert content_of(tmp_path / "a.fastq") == content


def test_other_text_is_refused(tmp_path):
    (tmp_path / "a").write_text("Notes on the experiments\n")
    with pytest.raises(InputError, match="holds neither"):
        content_of(tmp_path / "a")


@pytest.mark.parametrize(
    "text", [">M1 MAX\nA [ 1 20 3 ]\n", ">M1\n0.1\t0.2\t0.3\t0.4\n", "9 8 1\n0 9 2\n1 0 9\n9 3 0\n"]
)
def test_a_matrix_is_no_experiment(tmp_path, text):
    (tmp_path / "a").write_text(text)
    with pytest.raises(InputError, match=r"holds (motifs|neither)"):
        draft_sheet(tmp_path / "a")
