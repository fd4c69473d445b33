import json
import os
import shutil
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from motifarena import InputError
from motifarena.results.folder import Results
from motifarena.results.summary import describe_answers
from motifarena.results.tables import write_table
from motifarena.selection.lookup import look_up
from motifarena.selection.stage import write_analyses, write_embedding, write_ranking
from motifarena.study.stages.selection import SelectionSettings

CHIP = "e", "chipseq", ["A"]
EDGE_CASES = {
    "one motif": ({"c": ["A"]}, {"A": "F"}, [(*CHIP, [0.9])]),
    "no families": ({"c": ["A", "B"]}, {}, [(*CHIP, [0.8, 0.9])]),
    "nothing passes": ({"c": ["A", "B"]}, {}, [(*CHIP, [0.5, 0.5])]),
    "only nulls": ({"c": ["A", "B"]}, {"A": "F"}, [(*CHIP, [np.nan, np.nan])]),
    "perfect": ({"c": ["A", "B"]}, {}, [(*CHIP, [1, 1]), ("f", "selex", ["A"], [1, np.nan])]),
    "no genes": ({"c": ["motif1", "motif2"]}, {}, [("e", "pbm", [], [0.8, 0.9])]),
    "nothing scored": ({"c": ["A"]}, {"A": "F"}, [], [(*CHIP, "skipped", "only 20 peaks")]),
}


def schemas(results):
    return {path.name: pl.read_parquet_schema(path) for path in results.folder.glob("*.parquet")}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", EDGE_CASES)
def test_the_least_of_studies_gets_every_table(tmp_path, build_study, told, case):
    results = build_study(tmp_path, *EDGE_CASES[case])
    assert schemas(results) == schemas(told)
    write_embedding(results, results.folder)
    assert results.table("embedding").is_empty()
    assert len(results.table("experiment_quality")) == len(results.table("experiments"))
    assert results.table("best_per_experiment")["value"].null_count() == 0
    assert describe_answers(results)
    for name in ("e", results.table("motifs")["motif"][0], *results.table("genes")["gene"]):
        assert look_up(name, tmp_path)


def test_every_table_says_what_made_it(told):
    for path in told.folder.glob("*.parquet"):
        assert pl.read_parquet_metadata(path)["motifarena.format_version"] == "2"
    settings = pl.read_parquet_metadata(told.folder / "library.parquet")["motifarena.settings"]
    assert json.loads(settings)["selection"]["library_rule"] == "evidence"


def test_pairs_of_other_experiments_are_refused(told, tmp_path):
    copy = Results(shutil.copytree(told.folder, tmp_path / "copy"))
    write_table(told.table("experiments").reverse(), copy.folder / "experiments.parquet")
    with pytest.raises(InputError, match="chipseq pairs are not those of experiments"):
        write_ranking(copy, copy.folder)


def test_a_formula_stays_text_in_the_tsv(tmp_path, build_study):
    build_study(tmp_path, {"c": ["<script>"]}, {}, [("e", "chipseq", ["=1+1"], [0.9])])
    for name, column in (("best_per_gene", "gene"), ("best_per_experiment", "genes")):
        table = pl.read_csv(tmp_path / f"{name}.tsv", separator="\t")
        assert table[column, "motif"].row(0) == ("'=1+1", "<script>")


def test_results_do_not_depend_on_the_size_of_blocks(random_study, tmp_path, monkeypatch):
    monkeypatch.setattr("motifarena.results.values.BLOCK_CELLS", 70)
    copy = Results(shutil.copytree(random_study.folder, tmp_path / "copy"))
    write_ranking(copy, copy.folder)
    write_analyses(copy, copy.folder, SelectionSettings())
    for path in copy.folder.glob("*.parquet"):
        assert_frame_equal(copy.table(path.stem), random_study.table(path.stem), rel_tol=1e-12)


def test_results_do_not_depend_on_the_threads(random_study, tmp_path):
    copy = shutil.copytree(random_study.folder, tmp_path / "copy")
    code = """
import sys
from motifarena.selection.stage import Results, write_analyses, write_ranking
from motifarena.study.stages.selection import SelectionSettings
write_ranking(Results(sys.argv[1]), Results(sys.argv[1]).folder)
write_analyses(Results(sys.argv[1]), Results(sys.argv[1]).folder, SelectionSettings())
"""
    threads = dict.fromkeys(["POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "5")
    subprocess.run([sys.executable, "-c", code, copy], env=os.environ | threads, check=True)
    for path in copy.glob("*.parquet"):
        assert Results(copy).table(path.stem).equals(random_study.table(path.stem)), path.stem
