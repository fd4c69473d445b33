import numpy as np
import pytest
from scipy import stats

from motifarena.forest.filters import filter_dependencies, filter_structure
from motifarena.forest.structure import published_tables
from motifarena.genomics.sequences import encode
from motifarena.models.forest.aligner import Aligned
from motifarena.models.forest.features import PWM, Describer, Feature

WIDTH = "minor groove width"


@pytest.fixture(scope="module")
def described():
    """A hundred sites, whose first ten bases grow richer in A, and a thousand negatives."""
    rng = np.random.default_rng(0)
    windows, labels = rng.integers(0, 4, (1100, 30), np.uint8), np.arange(1100) < 100
    windows[:100, :10][rng.random((100, 10)) < np.linspace(0.1, 0.6, 10)] = 0
    return Describer(Aligned(windows, np.zeros(1100)), published_tables()), labels


def discoveries(pvalues):
    return np.flatnonzero(stats.false_discovery_control(pvalues) <= 0.1).tolist()


def test_positions_are_those_that_scipy_finds(described):
    describer, labels = described
    distances = [
        stats.ks_2samp(at[labels], at[~labels]).statistic for at in describer.profiles(WIDTH)
    ]
    expected = discoveries(stats.kstwobign.sf(np.multiply(distances, np.sqrt(100_000 / 1100))))
    kept = filter_structure(describer, WIDTH, labels)
    assert expected
    assert [each.places[0] for each in kept if each.places] == expected


def test_bases_are_those_that_scipy_finds(described):
    describer, labels = described
    cells = [(place, base) for place in range(30) for base in range(4)]
    tables = [stats.contingency.crosstab(describer.bases[at] == b, labels).count for at, b in cells]
    pvalues = [stats.chi2_contingency(table, False, "log-likelihood").pvalue for table in tables]
    expected = [((cells[i][0],), "ACGT"[cells[i][1]]) for i in discoveries(pvalues)]
    bases, *_ = filter_dependencies(describer, labels)
    assert [each[1:] for each in bases] == expected
    assert ((9,), "A") in expected


def test_features_have_the_values_and_names_that_they_promise():
    table = np.arange(16.0).reshape(4, 4)
    windows = np.array([encode("ACGT"), encode("AGNT")])
    features = {
        "C at 1": (Feature("bases", (1,), "C"), [1, 0]),
        "AG at 0..1": (Feature("dinucleotides", (0, 1), "AG"), [0, 1]),
        "G at 1 with T at 3": (Feature("distant base pairs", (1, 3), "GT"), [0, 1]),
        "x at 1..2": (Feature("x", (1, 2)), [6, 7.5]),
        "mean x": (Feature("x"), [(1 + 6 + 11) / 3, (2 + 7.5 + 7.5) / 3]),
        "PWM score": (Feature(PWM), [-1, 2]),
    }
    describer = Describer(Aligned(windows, np.array([-1.0, 2])), {"x": table})
    for name, (feature, expected) in features.items():
        assert feature.name(flank=1) == name
        assert describer.values([feature])[0] == pytest.approx(expected)
