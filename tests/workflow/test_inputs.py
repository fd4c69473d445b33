"""Odd names, URLs, and the one message for bad input."""

import os
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

from motifarena import InputError
from motifarena.study.check import check_study

ODD = "a b'c\"d{e}$(touch hit);[f]*"

MISTAKES = [
    ("config.yaml", "results:", "resutls:", r"config.yaml:6: unknown key 'resutls': .*'results'"),
    ("config.yaml", "own.meme", "no.meme", "config.yaml:5: motifs.own: no.meme: no such file"),
    ("config.yaml", "experiments.tsv", "no.tsv", "config.yaml:1: experiments: no.tsv: no such"),
    ("config.yaml", "genome.fa", "*.fa", "config.yaml:3: genomes.simulated: .* must be one file"),
    ("config.yaml", "  simulated: example/genome.fa\n", "", "tsv:2: peaks need a genome"),
    ("config.yaml", "  simulated", "  b: own.meme\n  a", "tsv:2: the genome is empty: .* b, a"),
    ("experiments.tsv", "\tselex", "\tsellex", "experiments.tsv:6: unknown assay 'sellex'"),
    ("experiments.tsv", "SRF_chipseq", "MAX_chipseq", "experiments.tsv:5: duplicate .* line 4"),
    ("experiments.tsv", "SRF.narrow", "no.narrow", "experiments.tsv:5: .*no.narrowPeak: no such"),
    ("config.yaml", "results: results", "results: own.meme", "own.meme: is a file, and `results`"),
    ("config.yaml", "results:", "chipseq: {shifts: 500}\nresults:", r"6: .* such as \[500\]"),
    ("experiments.tsv", "\tcontrol", "\tcontorl", "experiments.tsv:1: .* did you mean 'control'"),
    ("own.meme", "\n0.", "\nx.", r"own.meme:\d+: "),
]


@pytest.mark.parametrize(("path", "old", "new", "message"), MISTAKES)
def test_a_mistake_is_placed(new_lab, path, old, new, message):
    new_lab.edit(path, old, new)
    with pytest.raises(InputError, match=message):
        new_lab.build_here()
    with pytest.raises(InputError, match=message):
        raise check_study("config.yaml", quick=True).problems[0]


@pytest.mark.parametrize(("path", "old", "new", "message"), [MISTAKES[0], MISTAKES[-1]])
def test_a_mistake_is_one_message_through_both_commands(lab, cli, path, old, new, message):
    lab.edit(path, old, new)
    [cause] = map(str, check_study("config.yaml", quick=True).problems)
    done = lab.run(fails=True)
    assert done.errors == [cause]
    assert "Traceback" not in done.stderr
    assert cli("run", "config.yaml", fails=True).stderr == f"error: {cause}\n"


def test_check_finds_every_problem_at_once(new_lab, cli):
    assert "No problems in 6 motifs and 8 experiments" in cli("check", "config.yaml").stdout
    for path, old, new, _ in (MISTAKES[6], MISTAKES[7]):
        new_lab.edit(path, old, new)
    new_lab.configure(motifs={"own": "own.meme", "bad": "other.meme"}, families="no.tsv")
    new_lab.edit("other.meme", "\n0.", "\nx.")
    new_lab.edit("experiments.tsv", "\tCTCF\t", "\tCtcfl\t")
    new_lab.edit("example/GATA3.narrowPeak", "\nchr1\t", "\nchr1\tx")
    lines = cli("check", "config.yaml", fails=True).stdout.splitlines()
    places = [line.split(":")[1].strip() for line in lines if line.startswith("error")]
    assert places == ["config.yaml", *["experiments.tsv"] * 2, "other.meme", "experiments.tsv"]
    assert any("GATA3_chipseq: example/GATA3.narrowPeak:2" in line for line in lines)
    assert "note: CTCF_chipseq: no motif stands for CTCFL" in lines
    assert not Path("results").exists()


def test_check_looks_for_a_further_stages_files(new_lab):
    new_lab.configure(sites={"known": "no.bed"})
    [problem] = check_study("config.yaml", quick=True).problems
    assert "no.bed: no such file" in str(problem)


def test_users_text_stays_text(new_lab, cli, tmp_path, monkeypatch):
    folder = tmp_path / ODD
    files = list(tmp_path.iterdir())
    folder.mkdir()
    for path in files:
        path.rename(folder / path.name)
    monkeypatch.chdir(folder)
    Path("own.meme").rename(ODD)
    Path("example/MAX_array.tsv").rename(f"{ODD}.tsv")
    Path("experiments.tsv").write_text(
        f"experiment\tassay\tgene\tpath\tstatus\n../{ODD}\tpbm\tMAX\t{ODD}.tsv\t007\n"
    )
    results = ODD.replace("{e}", "")
    new_lab.configure(motifs={f"/{ODD}": ODD}, results=results)
    Path("config.yaml").rename(f"{ODD}.yaml")
    cli("run", f"{ODD}.yaml", cwd=folder)
    Path(results).rename("results")
    tables = new_lab.tables()
    assert tables["pairs"].select("experiment", "collection").row(0) == (f"../{ODD}", f"/{ODD}")
    assert tables["experiments"].select("status", "sheet_status").row(0) == ("ok", "007")
    assert not list(tmp_path.rglob("hit"))


@pytest.mark.parametrize(
    ("name", "motifs", "cause"),
    [
        ("library.meme", "library.meme", "library.meme: this run would overwrite it"),
        ("library.meme", "*.meme", "library.meme: this run would overwrite it"),
        ("report.html", "own.meme", "report.html: is not a study's"),
    ],
)
def test_a_first_run_replaces_no_file_of_the_users(new_lab, name, motifs, cause):
    Path(name).write_text(Path("own.meme").read_text())
    new_lab.configure(motifs={"mine": motifs}, results=".")
    assert new_lab.run(fails=True).errors[0].startswith(cause)
    [problem] = check_study("config.yaml", quick=True).problems
    assert str(problem).startswith(cause)


def test_check_notes_blank_genes_and_unknown_motifs(new_lab):
    new_lab.edit("experiments.tsv", "\tCTCF\t", "\t\t")
    Path("genes.tsv").write_text("motif\tgene\nnowhere\tSRF\n")
    new_lab.configure(motif_genes="genes.tsv")
    unknown, blank = check_study("config.yaml", quick=True).notes
    assert unknown == "motif_genes: no collection has nowhere"
    assert blank.startswith("No gene is given for CTCF_chipseq,")


def test_an_unknown_option_is_one_message(new_lab, cli):
    done = cli("run", "config.yaml", "--bogus", fails=True)
    assert done.stderr == "error: Snakemake: unrecognized arguments: --bogus\n"


def test_urls_work_wherever_paths_do_and_are_downloaded_once(lab, server):
    before, url = lab.tables()["pairs"], server.url
    sheet = Path("experiments.tsv").read_text()
    Path("remote.tsv").write_text(sheet.replace("example/", f"{url}/example/"))
    Path("families.tsv").write_text("gene\tfamily\nMAX\tbHLH\n")
    lab.configure(
        motifs={"own": f"{url}/own.meme"},
        experiments=f"{url}/remote.tsv",
        genomes={"simulated": f"{url}/example/genome.fa"},
        families=f"{url}/families.tsv",
    )
    os.rename("own.meme", "away.meme")
    assert lab.run(fails=True).errors == [
        f"{url}/own.meme: cannot be downloaded: the server answered 404 File not found"
    ]
    os.rename("away.meme", "own.meme")
    server.requests.remove("/own.meme")
    lab.build()
    assert_frame_equal(lab.tables()["pairs"], before)
    assert lab.build() == {}
    lab.assert_as_if_fresh()
    assert len(server.requests) == len(set(server.requests)) == 13


def test_a_dry_run_plans_the_rules_that_follow_a_checkpoint(new_lab):
    new_lab.configure(refinement={}, forest={})
    planned = new_lab.run("results/refinement/ensembles/MAX.npz", "all", "--dry-run").stdout
    assert all(f"rule {name}:" in planned for name in ("gather_refined", "gather_forests"))
