import re

import pytest

from benchmarks.discovery import write_fasta
from motifarena.io.motifs.read import read_motifs


def test_motifs_are_written_best_first(cli, tmp_path, simulate):
    write_fasta(tmp_path / "bound.fa", simulate(400, 60, AGATAAGA=0.8, TGACGTCA=0.4))
    write_fasta(tmp_path / "control.fa", simulate(400, 60))
    done = cli("discover", "bound.fa", "--control", "control.fa", "-o", "found.meme")
    first, second = read_motifs(tmp_path / "found.meme")
    assert re.match("1-.*AGATAAGA", first.id)
    assert re.match("2-.*TGACGTCA", second.id)
    assert done.stderr.endswith("Wrote 2 motifs to found.meme\n")


def test_the_outputs_format_is_not_taken_for_the_inputs(cli, tmp_path, example):
    peaks, genome = example / "example/MAX.narrowPeak", example / "example/genome.fa"
    cli("discover", peaks, "--genome", genome, "-n", 1, "-o", "found.jaspar")
    assert "CACGTG" in read_motifs(tmp_path / "found.jaspar")[0].id


def test_noise_is_called_so_and_gives_no_motif(cli, tmp_path, simulate):
    done = cli("discover", write_fasta(tmp_path / "noise.fa", simulate(200, 60)))
    assert "No significant motif" in done.stderr
    assert not done.stdout
    assert float(re.search(r"has p = (\S+)\.", done.stderr)[1]) > 0.01


@pytest.mark.parametrize(("output", "cause"), [("a.meme", "one of the inputs"), ("a.txt", ".meme")])
def test_a_bad_output_is_refused_and_the_input_kept(cli, tmp_path, output, cause):
    (tmp_path / "a.meme").write_text(">1\nACGT\n")
    assert cause in cli("discover", "a.meme", "-o", output, fails=True).stderr
    assert (tmp_path / "a.meme").read_text() == ">1\nACGT\n"
