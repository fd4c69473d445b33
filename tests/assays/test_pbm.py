import numpy as np
import pytest

from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.pbm import Pbm, PbmSettings
from motifarena.errors import InputError
from motifarena.io.probes import read_probes


def run(*paths, **settings):
    return Pbm().prepare(Experiment("e", "pbm", paths), PbmSettings(**settings), Resources())


@pytest.fixture
def write(tmp_path):
    def run(values):
        (tmp_path / "array").write_text("".join(f"{y}\t{'ACGT' * 15}\n" for y in values))
        return tmp_path / "array"

    return run


def test_intensities_are_shifted_and_logged_and_probes_cut(write):
    array, summary = run(write([-9, "NA", 0, 990]))
    assert array.log_intensities == pytest.approx(np.log([1, 10, 1000]))
    assert array.probes.strings() == [("ACGT" * 15)[:41]] * 3
    assert summary[:5] == ("ok", "", 4, 3, 1)


@pytest.mark.parametrize(
    ("transform", "is_log"),
    [
        (np.log, True),
        (np.log2, True),
        (np.log10, True),
        (lambda y: np.log2(y / np.median(y)), True),
        (lambda y: y, False),
        (lambda y: y / np.median(y), False),
        (lambda y: y / y.max(), False),
    ],
)
def test_logarithms_are_told_from_raw_intensities(shared, write, transform, is_log):
    for name in ("Max_3863.1_v1", "Srf_3509.1_v1", "Gata3_4964.2_v2"):
        raw = read_probes(shared / "pbm" / f"{name}_deBruijn.txt.gz").intensities[::10]
        values = transform(raw[raw > 1])
        array, summary = run(write(values))
        assert ("log scale" in summary.message) == is_log
        assert np.array_equal(array.log_intensities, values) == is_log


@pytest.mark.parametrize(
    ("name", "is_log"), [("already_log_scale", True), ("sequence_first", False)]
)
def test_real_scales_are_told_and_can_be_overridden(shared, name, is_log):
    path = shared / "formats/probes" / f"{name}.txt.gz"
    y = read_probes(path).intensities
    by_scale = {"log": y, "linear": np.log(y - y.min() + 1)}
    by_scale["auto"] = by_scale["log" if is_log else "linear"]
    for scale, expected in by_scale.items():
        np.testing.assert_allclose(run(path, scale=scale).data.log_intensities, expected)


def test_equal_intensities_fail(write):
    data, summary = run(write([500] * 9))
    assert (data, summary.status) == (None, "failed")


def test_arrays_are_not_pooled(write):
    with pytest.raises(InputError, match="cannot be pooled"):
        run(write([1, 2, 3]), write([1, 2, 3]))
