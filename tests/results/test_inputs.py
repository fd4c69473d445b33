"""No question to a finished study may replace what the study was made from."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from motifarena.cli import app

QUESTIONS = [["query", "SELECT 1"], ["show", "ALPHA"]]


def refusal(*arguments):
    return str(CliRunner().invoke(app, list(map(str, arguments))).exception or "")


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize(
    "name", ["experiments.tsv", "families.tsv", "simulated/BETA_array.tsv", "results/ranks.parquet"]
)
@pytest.mark.parametrize("start", [".", "elsewhere"])
def test_an_input_is_kept(released, tmp_path, monkeypatch, question, name, start):
    for folder in ("simulated", "elsewhere"):
        Path(folder).mkdir()
    Path("simulated/BETA_array.tsv").write_text("probes")
    before = Path(name).read_bytes()
    monkeypatch.chdir(start)
    options = "-r", tmp_path / released, "-o", tmp_path / name
    assert "is one of the inputs" in refusal(*question, *options)
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("question", QUESTIONS)
def test_an_earlier_answer_is_replaced(released, question):
    Path("answer.tsv").write_text("old")
    assert refusal(*question, "-o", "answer.tsv") == ""
    assert Path("answer.tsv").read_text() != "old"


def test_the_config_and_a_file_in_the_query_are_kept(released):
    for question in (*QUESTIONS, ["report"]):
        assert "must end in" in refusal(*question, "-o", "config.yaml")
    sql = "SELECT 1 FROM read_csv('predicted.tsv')"
    assert "is one of the inputs" in refusal("query", sql, "-o", "predicted.tsv")
