import shutil
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

from motifarena import InputError, Results, merge_studies


@pytest.fixture
def halves(finished_lab):
    header, *rows = Path("experiments.tsv").read_text().splitlines(keepends=True)
    for name, half in (("odd", rows[1::2]), ("even", rows[::2])):
        Path(f"{name}.tsv").write_text("".join([header, *half]))
        finished_lab.build_here(experiments=f"{name}.tsv", results=name)
        shutil.rmtree(f"{name}/work")
    return finished_lab


def test_merged_halves_equal_the_whole(halves, cli):
    shutil.rmtree("example")
    cli("merge", "odd", "even", "-o", "merged")
    whole, merged = Results(), Results("merged")
    for path in Path("results").glob("*.parquet"):
        assert_frame_equal(merged.table(path.stem), whole.table(path.stem))
    assert_frame_equal(merged.pairs(), whole.pairs(), check_exact=True)
    assert Path("merged/report.html").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"motifs": {"own": "other.meme"}}, "has other motifs"),
        ({"pbm": {"probe_length": 36}}, "another `pbm`"),
        ({"experiments": "odd.tsv"}, "is in odd too"),
    ],
)
def test_studies_that_differ_are_refused(halves, change, cause):
    halves.build_here(**{"experiments": "even.tsv", "results": "third"} | change)
    with pytest.raises(InputError, match=cause):
        merge_studies(["odd", "third"], "merged")
    with pytest.raises(InputError, match="holds files already"):
        merge_studies(["odd", "even"], "results")
