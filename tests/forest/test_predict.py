from dataclasses import replace

import pytest

from motifarena.errors import InputError
from motifarena.forest import predict
from motifarena.forest.api import train_forest
from motifarena.forest.predict import predict_sites
from motifarena.genomics.sequences import decode, reverse_complement


def test_the_planted_sites_are_found_each_on_its_strand(model, world):
    sites = predict_sites(model, world.genome)
    assert sites.select("start", "end").rows() == [site[:2] for site in world.sites]
    strands = zip(sites["strand"], world.sites, strict=True)
    assert len({strand == site[2] for strand, site in strands}) == 1


def test_both_strands_score_alike(model, world):
    forward = predict_sites(model, [decode(world.codes)])
    backward = predict_sites(model, [decode(reverse_complement(world.codes))]).reverse()
    assert forward["score"].equals(backward["score"])
    assert (len(world.codes) - backward["end"]).to_list() == forward["start"].to_list()


def test_results_do_not_depend_on_how_the_work_is_cut(model, world, monkeypatch):
    lax = replace(model, site_scores=model.site_scores * 0 - 15)
    texts = {"a": decode(world.codes[:1507]), "empty": "", "b": decode(world.codes[1507:4000])}
    whole = predict_sites(lax, texts, min_score=0)
    monkeypatch.setattr(predict, "STRETCH", 101)
    monkeypatch.setattr(predict, "WINDOWS_AT_ONCE", 3)
    assert len(whole) > 200
    assert predict_sites(lax, texts, min_score=0, threads=2).equals(whole)
    assert whole.filter(sequence="b")["start"].diff().min() > predict.NEIGHBOURHOOD


def test_a_window_never_reads_the_next_sequence(model, world):
    site = decode(world.codes[1500:1512])
    scores = predict_sites(model, ["AAAAAAAA", site, "CCCCCCCC", site.lower(), "N"], min_score=0)
    assert scores.select("sequence", "start").rows() == [("1", 0), ("3", 0)]
    assert scores["score"].n_unique() == 1
    assert predict_sites(model, ["ACG"]).is_empty()
    assert predict_sites(model, []).is_empty()


def test_a_users_table_is_used_and_travels_with_the_model(plant, tmp_path):
    """It is the only table, so that the selection must take it."""
    world = plant(["TTGACNGGATCA"] * 20)
    (tmp_path / "mine.tsv").write_text("kmer\trank\nA\t1\nC\t2\nG\t3\nT\t4\n")
    options = {"kind": "structure", "flank": 0, "trees": 10, "tables": [tmp_path / "mine.tsv"]}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("motifarena.forest.structure.published_tables", dict)
        train_forest(world.bed, world.genome, **options).save(tmp_path / "model.npz")
    (tmp_path / "mine.tsv").unlink()
    assert len(predict_sites(tmp_path / "model.npz", world.genome)) == 20


def test_a_score_beyond_one_is_refused(model):
    with pytest.raises(InputError, match="between 0 and 1"):
        predict_sites(model, ["ACGT"], min_score=50)
