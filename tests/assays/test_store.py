import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifarena.assays import store
from motifarena.assays.store import load_prepared, load_summary, save_prepared
from motifarena.errors import InputError
from motifarena.genomics.prepared import Contrast, Intensities, Prepared, Summary
from motifarena.genomics.sequences import Sequences

SUMMARY = Summary("ok", "a note", 9, 5, 4, 3, "shifted", "signal")
texts = st.lists(st.text("ACGTN", max_size=9), max_size=6)


@given(sets=st.tuples(texts, texts, texts))
def test_a_contrast_round_trips(tmp_path_factory, sets):
    path = tmp_path_factory.getbasetemp() / "contrast.npz"
    positives, controls, other = map(Sequences.from_strings, sets)
    save_prepared(Prepared(Contrast(positives, controls, "AC", "G", {"x": other}), SUMMARY), path)
    data, summary = load_prepared(path)
    loaded = data.positives, data.controls, data.further_controls["x"]
    assert tuple(each.strings() for each in loaded) == sets
    assert (data.flank5, data.flank3, summary) == ("AC", "G", SUMMARY)


def test_an_array_round_trips_at_two_bits_a_base(tmp_path):
    rng = np.random.default_rng(0)
    rows, values = rng.integers(4, size=(5000, 40), dtype=np.uint8), rng.random(5000)
    save_prepared(Prepared(Intensities(Sequences.from_rows(rows), values), SUMMARY), tmp_path / "a")
    data, _ = load_prepared(tmp_path / "a")
    assert np.array_equal(data.probes.rows, rows)
    assert np.array_equal(data.log_intensities, values)
    assert (tmp_path / "a").stat().st_size < 5000 * (10 + 8) + 3000


def test_a_skipped_experiment_keeps_its_summary_and_a_later_format_is_refused(
    tmp_path, monkeypatch
):
    skipped = Prepared(None, Summary("skipped", "few", 3))
    save_prepared(skipped, tmp_path / "a")
    assert (load_prepared(tmp_path / "a"), load_summary(tmp_path / "a")) == (
        skipped,
        skipped.summary,
    )
    monkeypatch.setattr(store, "FORMAT_VERSION", 0)
    with pytest.raises(InputError, match="later release"):
        load_prepared(tmp_path / "a")
