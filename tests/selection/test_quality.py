def by_experiment(results, column):
    return dict(results.table("experiment_quality")["experiment", column].rows())


def test_every_experiment_gets_its_verdict(told):
    doubtful = {name: said for name, said in by_experiment(told, "verdict").items() if said != "ok"}
    assert doubtful == {
        "CTCF_shifted": "failed",
        "ELK1_corrupt": "error",
        "MAX_swapped": "indirect",
        "MEF2A_few": "skipped",
        "RAD21_a": "indirect",
        "SRF_a": "indirect",
    }
    assert [name for name, flag in by_experiment(told, "disagrees").items() if flag] == [
        "MAX_swapped"
    ]


def test_notes_name_the_cause(told):
    notes = by_experiment(told, "note")
    assert "same assembly" in notes["CTCF_shifted"]
    assert "a motif of CTCF" in notes["RAD21_a"]
    assert "has 10% of the best one's lead" in notes["MAX_swapped"]
    assert notes["ELK1_corrupt"] == "the file is truncated"
    assert notes["CTCF_a"] is None
    assert by_experiment(told, "points_to")["RAD21_a"] == ["CTCF"]


def test_without_families_another_genes_motif_is_suspect_only_if_no_own_motif_passes(retold):
    indirect = by_experiment(retold(families={}), "indirect")
    assert {name for name, flag in indirect.items() if flag} == {"RAD21_a", "MAX_swapped"}


def test_an_unrelated_motif_that_wins_by_a_hair_raises_no_alarm(tmp_path, build_study):
    experiments = [("e", "selex", ["MAX"], [0.998, 0.999])]
    families = {"MAX": "bHLH-ZIP", "SOHLH2": "PAS"}
    results = build_study(tmp_path, {"c": ["MAX", "SOHLH2"]}, families, experiments)
    assert by_experiment(results, "verdict") == {"e": "ok"}
