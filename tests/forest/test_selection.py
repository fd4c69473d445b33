import numpy as np

from motifarena.forest.selection import Selector
from motifarena.models.forest.aligner import Aligned
from motifarena.models.forest.features import Describer, Feature


def test_useless_features_are_eliminated_and_useless_models_not_merged():
    windows = np.random.default_rng(0).integers(0, 4, (1100, 16), np.uint8)
    windows[:100, [3, 9, 12]] = 0
    describer = Describer(Aligned(windows, np.zeros(1100)), {})
    selector = Selector(describer, np.arange(1100) < 100, np.arange(1100) % 100, seed=0)
    has_a = [Feature("bases", (place,), "A") for place in range(16)]
    kept = selector.eliminate(has_a).features
    assert {has_a[3], has_a[9], has_a[12]} <= set(kept)
    assert len(kept) <= 8
    models = [selector.fit([has_a[place] for place in places]) for places in ([0], [12], [3, 9])]
    assert {each.places[0] for each in selector.merge(models[1:])} == {3, 9, 12}
    assert selector.merge([models[2], models[2]]) == models[2].features
