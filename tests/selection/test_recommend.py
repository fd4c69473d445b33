"""The recommendation and the verdicts, on made-up evidence for motifs with known likenesses."""

import numpy as np
import pytest

from benchmarks.folders import write_folder
from motifarena import Motif
from motifarena.assays.registry import ASSAYS
from motifarena.genomics.sequences import encode
from motifarena.metrics.measured import Measured
from motifarena.results.binding import Binding
from motifarena.results.folder import EVIDENCE
from motifarena.results.known_motifs import KnownMotifs
from motifarena.results.pairs import Block, write_pairs
from motifarena.results.tables import parquet_metadata
from motifarena.selection.stage import write_analyses, write_ranking
from motifarena.study.annotations import Annotations
from motifarena.study.stages.selection import SelectionSettings

CTCF, YY1, ETS, EBOX = "CCACCAGGGGGCGC", "CAAGATGGCGGC", "ACCGGAAGTG", "GTCACGTGAC"
METRICS = {
    "chipseq": {"auc": 0.5, "site_centrality": 0.5, "partial_r": 0, "site_offset": 0},
    "pbm": {"pearson": 0, "partial_r": 0},
    "selex": {"auc_top10": 0.5, "auc_top50": 0.5},
}
ZINC = "More than 3 adjacent zinc finger factors"
FAMILIES = {"CTCF": ZINC, "YY1": ZINC, "ZNF9": ZINC} | dict.fromkeys(
    ["ELK1", "ELK4", "ETV9"], "Ets"
)


def motif(name, gene, word, sharpness=0.9, collection="db"):
    matrix = sharpness * np.eye(4)[encode(word)] + (1 - sharpness) / 4
    return Motif(name, matrix, gene, collection=collection)


MOTIFS = [
    motif("ctcf", "CTCF", CTCF),
    motif("ctcf2", "CTCF", CTCF, 0.8),
    motif("elk1", "ELK1", ETS),
    motif("elk4", "ELK4", ETS, 0.8),
    motif("faint", "YY1", YY1, 0.2),
    motif("max", "MAX", EBOX),
    motif("yy1", "YY1", YY1),
    motif("yy1b", "YY1", YY1, 0.8),
]


@pytest.fixture
def study(tmp_path_factory):
    """An experiment is its assay, its gene, and the `METRICS` of each motif that beats chance."""

    def build(*experiments, motifs=MOTIFS, families=FAMILIES):
        folder, blocks, measured = tmp_path_factory.mktemp("study"), {}, []
        for number, (assay, gene, given) in enumerate(experiments):
            chances = list(METRICS[assay].values())
            values = np.array([given.get(each.id, chances) for each in motifs], float).T
            blocks.setdefault(assay, []).append(
                Block([f"e{number}"], values[None], np.full((1, *values.shape), 0.007))
            )
            measured.append((f"e{number}", assay, [gene], {next(iter(METRICS[assay])): values[0]}))
        results = write_folder(folder, motifs, Annotations(families=families), measured)
        for assay, own in blocks.items():
            names, table = list(METRICS[assay]), results.table("motifs")
            write_pairs(folder, assay, own, names, table, parquet_metadata(), EVIDENCE)
        write_ranking(results, folder)
        write_analyses(results, folder, SelectionSettings())
        return results

    return build


def answer(results):
    return results.table("recommendations").row(0, named=True)


def verdict(results, row=0):
    return results.table("experiment_quality").row(row, named=True)


def test_the_central_own_motif_beats_a_partner_with_a_higher_auc(study):
    given = {"ctcf": [0.8, 0.62, 0.4, 3], "ctcf2": [0.79, 0.61, 0.4, 3], "yy1": [0.7, 0.68, 0.3, 0]}
    results = study(("chipseq", "YY1", given))
    found = answer(results)
    assert (found["motif"], found["grade"], found["winner_motif"]) == ("yy1", "B", "ctcf")
    assert verdict(results)["verdict"] == "direct"
    partners = results.table("partners").select("points_to", "motif", "n_motifs", "site_offset")
    assert partners.rows() == [(["CTCF"], "ctcf", 2, 3)]


def test_a_matrix_too_faint_to_find_sites_is_passed_over(study):
    given = {"faint": [0.7, 0.5], "yy1": [0.5, 0.4]}
    assert answer(study(("pbm", "YY1", given)))["motif"] == "yy1"


def test_a_second_experiment_raises_the_grade_whatever_its_auc(study):
    strong, weak = {"yy1": [0.7, 0.68, 0.3, 0]}, {"yy1": [0.6, 0.57, 0.2, 0]}
    grades = [
        answer(study(*(("chipseq", "YY1", given) for given in experiments)))["grade"]
        for experiments in ([weak], [weak, weak], [strong, weak])
    ]
    assert grades == ["C", "B", "A"]


@pytest.mark.parametrize(
    ("given", "expected", "recommended"),
    [
        ({}, "no signal", None),
        ({"yy1": [0.8, 0.51, 0.03, 0]}, "composition", None),
        ({"yy1": [0.4, 0.56, 0.15, 0]}, "no signal", None),
        ({"ctcf": [0.9, 0.85, 0.7, 0], "yy1": [0.7, 0.61, 0.2, 0]}, "partner", None),
        ({"yy1": [0.9, 0.35, 0.6, -80]}, "off-centre", "yy1"),
    ],
)
def test_a_verdict_names_the_cause(study, given, expected, recommended):
    results = study(("chipseq", "YY1", given))
    assert (verdict(results)["verdict"], answer(results)["motif"]) == (expected, recommended)
    assert len(results.table("library")) == bool(recommended)
    assert ("-80 bases" in verdict(results)["note"]) == (expected == "off-centre")


def test_a_short_list_gets_its_own_motif_or_says_that_it_is_short():
    known = KnownMotifs(MOTIFS * 30, [[each.name] for each in MOTIFS * 30], {})
    is_max = np.array([each.id == "max" for each in MOTIFS] + [False] * 29 * len(MOTIFS))
    rows = {
        "auc": (0.95, 0.5, 0.04),
        "site_centrality": (0.64, 0.5, 0.07),
        "partial_r": (0.7, 0, 0.11),
    }
    measures = {
        name: Measured(np.where(is_max, value, chance), np.full(len(is_max), se))
        for name, (value, chance, se) in rows.items()
    }
    binding = Binding(ASSAYS["chipseq"], "auc", measures, known)
    assert binding.finding(["MAX"]).verdict == "weak"
    assert binding.finding(["YY1"]).verdict == "no signal"
    assert "too few sequences" in binding.explain(binding.finding(["YY1"]), ["YY1"])


def test_a_relatives_motif_serves_only_where_family_predicts_it(study):
    ets = answer(study(("chipseq", "ETV9", {"elk1": [0.9, 0.8, 0.6, 0]})))
    assert (ets["motif"], ets["grade"]) == ("elk1", "C")
    finger = answer(study(("chipseq", "ZNF9", {"ctcf": [0.9, 0.8, 0.6, 0]})))
    assert finger["motif"] is None
    assert "like CTCF’s" in finger["reason"]


@pytest.mark.parametrize("families", [FAMILIES, {}])
def test_an_own_motif_that_is_a_partners_is_no_proof(study, families):
    motifs = [*MOTIFS, motif("zz", "YY1", CTCF, 0.85)]
    given = dict.fromkeys(["ctcf", "zz"], (0.9, 0.8, 0.6, 0))
    results = study(("chipseq", "YY1", given), motifs=motifs, families=families)
    assert answer(results)["motif"] is None
    assert verdict(results)["points_to"] == ["CTCF"]


@pytest.mark.parametrize(("assay", "grade"), [("chipseq", "C"), ("pbm", "B")])
def test_motifs_that_are_all_anothers_and_unlike_the_family_need_purified_protein(
    study, assay, grade
):
    motifs = [*MOTIFS, motif("a", "ETV9", CTCF, 0.85), motif("b", "ETV9", CTCF, 0.75)]
    given = {"a": [0.9, 0.8, 0.6, 0][: len(METRICS[assay])]}
    found = answer(study((assay, "ETV9", given), motifs=motifs))
    assert (found["grade"], "attested for CTCF" in found["reason"]) == (grade, grade == "C")


@pytest.mark.parametrize("freedom", [3, 10, 40, 4000])
def test_a_partial_correlation_is_as_significant_as_students_test_says(freedom):
    from scipy import stats

    exact = np.array([-2, 0, 1, 2.5, 4])
    t = stats.t.isf(stats.norm.sf(exact), freedom)
    r = t / np.sqrt(freedom + t**2)
    z = ASSAYS["pbm"].evidence.z(Measured(r, (1 - r**2) / np.sqrt(freedom)))
    assert z == pytest.approx(exact, abs=0.3 if freedom == 3 else 0.04)


def test_a_swapped_sample_is_at_odds_with_named_others(study):
    results = study(("pbm", "YY1", {"yy1": [0.6, 0.5]}), ("pbm", "YY1", {"max": [0.6, 0.5]}))
    assert (verdict(results, 1)["verdict"], verdict(results, 1)["at_odds_with"]) == (
        "at odds",
        ["e0"],
    )


@pytest.mark.parametrize("names", ["ab", "ba"])
@pytest.mark.parametrize("better", ["elk1", "elk4"])
def test_where_the_auc_saturates_further_evidence_decides_and_no_name(study, names, better):
    motifs = [motif("elk1", "ELK1", ETS, 0.9, names[0]), motif("elk4", "ELK4", ETS, 0.8, names[1])]
    given = {"elk1": [1, 0.9], "elk4": [1, 0.9]} | {better: [0.99999, 0.95]}
    results = study(("selex", "ELK1", given), motifs=motifs)
    assert answer(results)["motif"] == better
    assert "saturates: 2 motifs" in verdict(results)["note"]


def test_a_new_matrix_is_credible_if_it_is_like_the_genes_on_either_strand():
    known = KnownMotifs(MOTIFS, [[each.name] for each in MOTIFS], FAMILIES)
    reverse = Motif("new", motif("", "", YY1[1:], 0.7).matrix[::-1, ::-1])
    assert known.is_credible(reverse, "YY1")
    assert known.resembles(reverse) == ["YY1"]
    assert not known.is_credible(reverse, "CTCF")
    assert not known.is_credible(motif("new", "", YY1, 0.2), "YY1")
    assert not known.is_credible(motif("new", "", CTCF), "ZNF9")
