from motifarena.results.summary import describe_answers, describe_verdicts


def test_each_gene_leads_with_its_answer_and_names_another_winner_beside_it(told):
    lines = describe_answers(told).splitlines()
    assert "  CTCF   C  ctcf (one, CTCF)" in lines
    assert "  SRF    C  srf (one, SRF); by rank alone: elk1 (one, ELK1)" in lines
    (rad21,) = (line for line in lines if line.startswith("  RAD21"))
    assert "none" in rad21
    assert "like CTCF’s" in rad21


def test_a_large_study_gets_counts_and_the_genes_with_no_motif(told, monkeypatch):
    monkeypatch.setattr("motifarena.results.summary.LISTED", 2)
    assert describe_answers(told).splitlines()[:2] == [
        "5 of 7 genes have a recommended motif; grade C: 5.",
        "None for MEF2A, RAD21.",
    ]


def test_doubtful_experiments_are_named_by_verdict(told):
    assert describe_verdicts(told)[:-1] == [
        "Verdict “at odds”: MAX_swapped.",
        "Verdict “no signal”: CTCF_shifted.",
        "Verdict “partner”: RAD21_a.",
    ]
