import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import polars as pl
import pytest

from motifarena import InputError
from motifarena.results.tables import write_table
from motifarena.selection.query import query, scan_tables


def test_tables_join_by_name(told):
    sql = """SELECT p.value FROM pairs p JOIN library l USING (collection, motif)
        WHERE l.gene = 'SRF' AND p.experiment = 'SRF_a' AND p.metric = 'auc'"""
    assert query(sql, told.folder).item() == 0.78


@pytest.mark.parametrize("order", ["", "ORDER BY a.value"])
def test_a_result_past_the_limit_is_refused(told, order):
    joins = " ".join(f"CROSS JOIN pairs {name}" for name in "bcd")
    with pytest.raises(InputError, match="over 200,000,000 values: does a join lack"):
        query(f"SELECT * FROM pairs a {joins} {order}", told.folder)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT DISTINCT * FROM {}",
        "SELECT a.value, COUNT(*) FROM {} GROUP BY 1",
        "SELECT * FROM (SELECT a.value FROM {} ORDER BY 1) AS t LIMIT 1",
        "WITH t AS (SELECT a.value FROM {}) SELECT RANK() OVER (ORDER BY value) FROM t",
    ],
)
def test_a_join_past_the_limit_is_refused_before_it_is_held(told, monkeypatch, sql):
    monkeypatch.setattr("motifarena.selection.query.MAX_VALUES", 100_000)
    joins = "pairs a CROSS JOIN pairs b CROSS JOIN pairs c"
    with pytest.raises(InputError, match="a join in the query has over 100,000 values"):
        query(sql.format(joins), told.folder)
    assert len(query(f"SELECT * FROM {joins} LIMIT 3", told.folder)) == 3


def test_a_stages_tables_are_there_but_not_another_studys(told, tmp_path):
    folder = shutil.copytree(told.folder, tmp_path / "results")
    shutil.copytree(told.folder, folder / "older")
    for name in ("clustering/clusters", "sites/ranks"):
        write_table(pl.DataFrame({"n": [1]}), folder / f"{name}.parquet")
    tables = scan_tables(folder)
    added = set(tables) - set(scan_tables(told.folder))
    assert added == {"clusters", "clustering_clusters", "sites_ranks"}
    assert "rank_score" in tables["ranks"].collect_schema()


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("SELECT * FROM rank", "the tables are .* ranks"),
        ("SELECT nonsense FROM genes", "nonsense"),
        ("SELEKT 1", "SELEKT"),
        ("", "the query failed"),
    ],
)
def test_a_bad_query_names_the_cause(told, sql, cause):
    with pytest.raises(InputError, match=cause):
        query(sql, told.folder)


def test_the_command_prints_a_table(told, cli):
    done = cli("query", "SELECT gene, motif FROM library WHERE replaced", "-r", told.folder)
    assert done.stdout == "gene\tmotif\nSRF\tsrf\n"


def test_a_matrix_is_printed_as_json(told, cli):
    done = cli("query", "SELECT * FROM motifs LIMIT 1", "-r", told.folder)
    row = pl.read_csv(done.stdout.encode(), separator="\t").row(0, named=True)
    assert row["genes"] == "ELK1"
    assert json.loads(row["matrix"]) == told.motifs()[0].matrix.tolist()


def test_the_output_cannot_replace_a_table(told, cli):
    arguments = "query", "SELECT 1", "-r", told.folder, "-o", told.folder / "genes.parquet"
    assert "one of the inputs" in cli(*arguments, fails=True).stderr


def test_the_manuals_recipe_for_r(told, tmp_path):
    has_reader = ["Rscript", "-e", "library(arrow)"]
    if not shutil.which("Rscript") or subprocess.run(has_reader, capture_output=True).returncode:
        pytest.skip("needs Rscript with the arrow package")
    page = (Path(__file__).parents[2] / "docs" / "results.md").read_text(encoding="utf-8")
    (tmp_path / "recipe.R").write_text(re.search(r"(?s)```r\n(.*?)```", page)[1])
    os.symlink(told.folder, tmp_path / "results")
    done = subprocess.run(["Rscript", "recipe.R"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert re.search(r"SRF +one +srf", done.stdout)
