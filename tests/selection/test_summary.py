from motifarena.results.summary import describe_winners


def test_an_unrelated_winner_is_marked_with_the_familys_best_beside_it(told):
    lines = describe_winners(told).splitlines()
    assert "  CTCF   ctcf (one, CTCF)" in lines
    assert "  SRF    elk1 (one, ELK1), UNRELATED; best of its own family: srf (one, SRF)" in lines


def test_a_large_study_gets_counts_and_only_its_unrelated_winners(told, monkeypatch):
    monkeypatch.setattr("motifarena.results.summary.LISTED", 2)
    assert describe_winners(told).splitlines() == [
        "6 of 6 genes have an experiment that passes.",
        "Their best motifs, by relation to the gene: same gene 4, unknown 1, other 1.",
        "Winners from an unrelated family:",
        "  SRF  elk1 (one, ELK1), UNRELATED; best of its own family: srf (one, SRF)",
    ]


def test_a_winner_of_failed_experiments_is_not_recommended(tmp_path, build_study):
    results = build_study(tmp_path, {"c": ["A"]}, {}, [("e", "chipseq", ["A"], [0.6])])
    assert describe_winners(results).endswith("a (c, A); NO EXPERIMENT PASSES")
