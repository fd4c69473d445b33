"""Models that are no matrices, in `evaluate`."""

from pathlib import Path

import numpy as np
import pytest

from motifarena import InputError, Motif, Sequences, evaluate, load_model
from motifarena.genomics.sequences import decode, encode, reverse_complement
from motifarena.genomics.splits import SplitPart
from motifarena.io.scores import read_scores
from motifarena.models.external import Command, blinded, identified
from motifarena.models.logodds import log_odds

FOREST = Path(__file__).parents[1] / "forest/format1.npz"
ONE, TWO = "s0123456789abcdef", "s00000000000000e5"


def random_texts(count, length, seed=0):
    rows = np.random.default_rng(seed).integers(4, size=(count, length), dtype=np.uint8)
    return Sequences.from_rows(rows).strings()


def other_strand(text):
    return decode(reverse_complement(encode(text)))


@pytest.fixture
def measure(tmp_path):
    bound = [text[:20] + "CACGTG" + text[26:] for text in random_texts(300, 40)]
    for name, texts in (("bound", bound), ("free", random_texts(300, 40, 1))):
        (tmp_path / f"{name}.fa").write_text("".join(f">r\n{text}\n" for text in texts))

    def on_both(models, **options):
        return evaluate(
            models, tmp_path / "bound.fa", "chipseq", control=tmp_path / "free.fa", **options
        )

    return on_both


def test_functions_rank_beside_matrices_and_fail_alone(measure):
    models = {
        "word": lambda texts: np.array([[-1.0 if "CACGTG" in text else -np.inf] for text in texts]),
        "place": lambda texts: range(len(texts)),
        "crash": lambda texts: 1 / 0,
        "short": lambda texts: [1.0] * (len(texts) - 1),
        "nan": lambda texts: [np.nan] * len(texts),
    }
    table = measure([models, Motif("ebox", np.eye(4)[encode("CACGTG")]), FOREST])
    rows = {row["motif"]: row for row in table.to_dicts()}
    false_hits = np.mean(["CACGTG" in text for text in random_texts(300, 40, 1)])
    assert rows["word"]["value"] == pytest.approx(1 - false_hits / 2)
    assert rows["place"]["value"] == pytest.approx(0.5, abs=0.07)
    assert [rows[name]["kind"] for name in ("ebox", "word", "format1")] == [
        "pwm",
        "function",
        "forest",
    ]
    assert table["value"].null_count() == 3
    assert rows["crash"]["message"] == "ZeroDivisionError: division by zero"
    assert rows["short"]["message"] == "it gave 599 scores for 600 sequences"
    assert "NaN" in rows["nan"]["message"]
    with pytest.raises(InputError, match="model crash failed"):
        measure({"crash": models["crash"]})


def test_a_model_that_memorises_gains_nothing_on_the_held_out_part(measure):
    bound = [text[:20] + "CACGTG" + text[26:] for text in random_texts(300, 40)]
    # It has met them on the other strand, in another experiment.
    learnt = SplitPart(False, 0.3, 0).sequences(Sequences.from_strings(map(other_strand, bound)))
    known = set(map(other_strand, learnt.strings()))

    def memory(texts):
        return [text in known for text in texts]

    assert measure(memory)["value"][0] > 0.8
    assert measure(memory, held_out=0.3)["value"][0] == 0.5


def test_a_forest_scores_the_window_that_its_motif_fits_best():
    forest = load_model(FOREST)
    width, flank = len(forest.aligner.motif), forest.aligner.flank
    weights = log_odds(forest.aligner.motif, forest.aligner.background)
    texts = random_texts(20, width + 40) + random_texts(20, width + 60, 1)

    def plainly(text):
        padded = [encode("N" * flank + each + "N" * flank) for each in (text, other_strand(text))]
        windows = np.array(
            [
                each[at : at + width + 2 * flank]
                for each in padded
                for at in range(len(text) - width + 1)
            ]
        )
        best = weights[np.arange(width), windows[:, flank : flank + width]].sum(axis=1).argmax()
        return forest.score(forest.aligner.score(windows[[best]]))[0]

    scores = forest(Sequences.from_strings([*texts, "", "AC", "N" * 51]))
    assert scores[:40].tolist() == list(map(plainly, texts))
    assert np.isfinite(scores).all()


def test_an_experiments_name_stays_text_in_a_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "it's $(touch made) K562"
    command = Command(
        'printf %s {experiment} > told; echo "of {experiment}" >&2; echo 1', {"experiment": name}
    )
    assert command.scored(blinded(identified(Sequences.from_strings(["ACGT"]))))["score"][0] == 1
    assert Path("told").read_text() == name
    assert not Path("made").exists()


@pytest.mark.parametrize(
    "text",
    [
        f"experiment\tid\tscore\nA\t{ONE}\t-1.5\nA\t{TWO}\t-inf\n",
        f"My scores\r\n\r\nScore;ID;Experiment\r\n-1,5;{ONE.upper()};A\r\n-inf;{TWO};A\r\n",
        f",id,experiment,score\n0,{ONE},A,-1.5\n1,{TWO},A,-inf\n",
        f"A >{ONE} -15e-1\nA >{TWO} -Inf\n",
    ],
)
def test_tables_of_scores_as_users_save_them(tmp_path, text):
    (path := tmp_path / "scores.txt").write_text(text)
    assert read_scores(path).rows() == [("A", ONE, -1.5), ("A", TWO, -np.inf)]


def test_other_libraries_motifs_and_any_names_are_taken(measure):
    from Bio import motifs

    table = measure([motifs.create(["CACGTG"]), {"A": lambda texts: [0] * len(texts)}])
    assert table["motif", "kind"].rows() == [("motif_1", "pwm"), ("A", "function")]
