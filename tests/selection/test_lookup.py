import polars as pl
import pytest

from motifarena import InputError
from motifarena.selection.lookup import look_up


def test_a_name_of_several_things_shows_each(told):
    headings = [answer.lines[0] for answer in look_up(" Elk1 ", told.folder)]
    assert headings == [
        "Gene ELK1, of the family Ets",
        "Motif elk1 of one: ELK1, Ets",
        "Motif elk1 of two: ELK1, Ets",
    ]
    assert len(look_up("two:elk1", told.folder)) == 1


def test_a_gene_leads_with_its_answer(told):
    lines = look_up("SRF", told.folder)[0].lines
    assert lines[1] == "Recommended: srf (one, SRF), grade C"
    assert "no evidence was measured" in lines[2]
    assert lines[3] == "By rank alone, as in Ambrosini et al.: elk1 (one, ELK1)"


def test_another_rules_library_is_named_beside_the_answer(retold):
    lines = look_up("SRF", retold(library_rule="paper").folder)[0].lines
    assert lines[1].startswith("Recommended: srf")
    assert lines[4] == "In library.meme, by the study’s library_rule: elk1 (one, ELK1)"


def test_a_motif_shows_what_else_it_predicts(told):
    (answer,) = look_up("one:ctcf", told.folder)
    assert answer.lines[-1] == "In library.meme for CTCF"
    assert answer.tables["Genes that it predicts best"]["gene"][:2].to_list() == ["CTCF", "RAD21"]
    assert (
        answer.tables["Genes that it predicts best"].filter(assay="chipseq")["value"] > 0.5
    ).all()


def test_a_skipped_experiment_says_why(told):
    assert look_up("mef2a_few", told.folder)[0].lines[1] == "Verdict: skipped. only 20 peaks"


@pytest.mark.parametrize(("typed", "meant"), [("CTFC", "CTCF"), ("swap", "MAX_swapped")])
def test_a_typo_gets_near_names(told, typed, meant):
    with pytest.raises(InputError, match=f"did you mean {meant}"):
        look_up(typed, told.folder)


def test_the_command_prints_or_saves(told, cli, tmp_path):
    assert "RAD21_a\tchipseq\tpartner\tctcf" in cli("show", "rad21", "-r", told.folder).stdout
    cli("show", "CTCF_a", "-r", told.folder, "-o", "top.parquet")
    assert pl.read_parquet(tmp_path / "top.parquet")["motif"][0] == "ctcf"
    assert "results" in cli("show", "CTCF", fails=True).stderr
