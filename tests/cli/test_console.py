"""What all commands have in common."""

import pytest
from typer.testing import CliRunner

from motifarena import InputError
from motifarena.cli import app

# Each ends in an option for an output, and reads only the file `in.tsv`, which nothing can parse.
COMMANDS = [
    ("convert in.tsv -o", ".meme"),
    ("evaluate in.tsv -a pbm in.tsv -o", ".tsv"),
    ("evaluate in.tsv -a pbm in.tsv --report", ".html"),
    ("compare in.tsv -o", ".parquet"),
    ("scan in.tsv in.tsv -o", ".bed"),
    ("sites in.tsv in.tsv -o", ".tsv"),
    ("sites in.tsv in.tsv --report", ".html"),
    ("sites in.tsv in.tsv --write-shuffled", ".fa"),
    ("discover in.tsv -o", ".meme"),
    ("forest train in.tsv -o", ".npz"),
    ("forest evaluate in.tsv -o", ".tsv"),
    ("forest evaluate in.tsv --report", ".html"),
    ("forest predict in.tsv in.tsv -o", ".bed"),
]
WITHOUT_INPUT = [
    ("sheet in.tsv -o", ".tsv"),
    ("show CTCF -o", ".tsv"),
    ("query SELECT -o", ".tsv"),
    ("report -o", ".html"),
]


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.tsv").write_bytes(b"\0")

    def run(command, output):
        error = CliRunner().invoke(app, [*command.split(), output]).exception
        assert isinstance(error, InputError), error
        assert (tmp_path / "in.tsv").read_bytes() == b"\0"
        return str(error)

    return run


@pytest.mark.parametrize(("command", "suffix"), COMMANDS + WITHOUT_INPUT)
def test_a_bad_output_is_refused_before_any_input_is_read(refusal, tmp_path, command, suffix):
    assert refusal(command, "out.xlsx").startswith("out.xlsx: the name must end in ")
    assert refusal(command, f"absent/out{suffix}").startswith("absent: no such folder")
    (tmp_path / f"folder{suffix}").mkdir()
    assert "is not an ordinary file" in refusal(command, f"folder{suffix}")


@pytest.mark.parametrize("command", [command for command, _ in COMMANDS])
def test_no_output_replaces_an_input(refusal, command):
    assert "is one of the inputs" in refusal(command, "./in.tsv")


def test_the_library_s_warnings_are_marked(cli, tmp_path):
    (tmp_path / "twice.jaspar").write_text(">m\nA 9 0\nC 0 9\nG 0 0\nT 0 0\n" * 2)
    warning, closing = cli("convert", "twice.jaspar", "-o", "m.meme").stderr.splitlines()
    assert warning.startswith("warning: several motifs have the ID m;")
    assert closing == "Wrote 2 motifs to m.meme"
