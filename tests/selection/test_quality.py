def by_experiment(results, column):
    return dict(results.table("experiment_quality")["experiment", column].rows())


def test_every_experiment_gets_its_verdict(told):
    verdicts = by_experiment(told, "verdict")
    assert {name: said for name, said in verdicts.items() if said != "direct"} == {
        "CTCF_shifted": "no signal",
        "ELK1_corrupt": "error",
        "MAX_swapped": "at odds",
        "MEF2A_few": "skipped",
        "RAD21_a": "partner",
    }


def test_notes_name_the_cause(told):
    notes = by_experiment(told, "note")
    assert "same assembly" in notes["CTCF_shifted"]
    assert "at odds with MAX_a, MAX_array, MAX_b" in notes["MAX_swapped"]
    assert notes["ELK1_corrupt"] == "the file is truncated"
    assert by_experiment(told, "points_to")["RAD21_a"] == ["CTCF"]


def test_verdicts_need_no_families(told, retold):
    assert by_experiment(retold(families={}), "verdict") == by_experiment(told, "verdict")


def test_an_unrelated_motif_that_wins_by_a_hair_raises_no_alarm(tmp_path, build_study):
    experiments = [("e", "selex", ["MAX"], [0.998, 0.999])]
    families = {"MAX": "bHLH-ZIP", "SOHLH2": "PAS"}
    results = build_study(tmp_path, {"c": ["MAX", "SOHLH2"]}, families, experiments)
    assert by_experiment(results, "verdict") == {"e": "direct"}
