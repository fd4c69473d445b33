import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from motifarena.errors import InputError
from motifarena.forest.model import load_forest
from motifarena.forest.predict import predict_sites
from motifarena.models.forest.trees import flatten

STORED = Path(__file__).with_name("format1.npz")
"""Trained on simulated sites. It must open, and score alike, in every later release."""


def test_the_kernel_scores_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    # Neighbouring single-precision values, whose midpoints only a double can hold.
    values = (1000 + rng.integers(0, 8, (2500, 6)) * 2.0**-14).astype(np.float32)
    labels = (values[:, 0] > values[:, 1]) ^ (rng.random(2500) < 0.1)
    forest = RandomForestClassifier(10, random_state=0).fit(values[:1000], labels[:1000])
    scores = flatten([tree.tree_ for tree in forest]).score(np.ascontiguousarray(values.T))
    assert scores == pytest.approx(forest.predict_proba(values)[:, 1], abs=1e-6)


def test_a_saved_model_predicts_the_same(model, world, tmp_path):
    model.save(tmp_path / "model.npz")
    assert load_forest(tmp_path / "model.npz").feature_table().equals(model.feature_table())
    saved, fresh = (predict_sites(each, world.genome) for each in (tmp_path / "model.npz", model))
    assert saved.equals(fresh)


def test_a_model_of_the_first_format_scores_as_it_did():
    texts = {
        "a": "GGTACTGACACCGTTAGCATTAATGACTCGAATTC",
        "b": "GCGGTCATCNNNAGATGACGCTTTACG",
        "c": "CCGAGAGTCACGGTTTTGACCCTAG",
    }
    sites = predict_sites(STORED, texts, min_score=0)
    assert sites.select("sequence", "start", "strand").rows() == [
        ("a", 2, "-"),
        ("a", 20, "-"),
        ("b", 12, "-"),
        ("c", 2, "+"),
        ("c", 13, "-"),
    ]
    assert sites["score"].to_list() == pytest.approx(
        [0.368403, 0.680114, 0.657952, 0.464202, 0.646101], abs=1e-6
    )


def with_header(arrays, **changes):
    header = json.loads(arrays["header"].tobytes()) | changes
    return {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda a: with_header(a, format_version=2, version="9.0"), "needs motifarena 9.0"),
        (lambda a: with_header(a, format="other"), "is not a motifarena forest"),
        (lambda a: with_header(a, flank=0), "is damaged"),
        (lambda a: with_header(a, tables=[]), "is damaged"),
        (lambda a: {"children": a["children"] * 0}, "is damaged"),
        (lambda a: {"children": a["children"] + 10**6}, "is damaged"),
        (lambda a: {"features": a["features"] + 10**6}, "is damaged"),
        (lambda a: {"roots": a["roots"][:0]}, "is damaged"),
        (lambda a: {"pwm": a["pwm"][1:]}, "is damaged"),
        (lambda a: {"motif": a["motif"] * np.nan}, "is damaged"),
        (lambda a: {"shares": a["shares"].astype(object)}, "is damaged"),
    ],
)
def test_a_changed_or_pickled_model_is_refused(tmp_path, change, message):
    with np.load(STORED) as stored:
        np.savez(tmp_path / "changed.npz", **dict(stored) | change(stored))
    with pytest.raises(InputError, match=message):
        load_forest(tmp_path / "changed.npz")


@pytest.mark.parametrize("content", [b"", b">chr1\nACGT\n", STORED.read_bytes()[:2000]], ids=len)
def test_another_file_is_no_model(tmp_path, content):
    (tmp_path / "model.npz").write_bytes(content)
    with pytest.raises(InputError, match="is not a motifarena forest"):
        load_forest(tmp_path / "model.npz")
