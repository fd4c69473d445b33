import numpy as np
import pytest

from motifarena.metrics.centrality import PILE_UP, centrality, densest_offset


@pytest.mark.parametrize("longest", [1, 2, 9, 60, 243])
def test_centrality_and_the_densest_offset_match_their_definitions(longest):
    rng = np.random.default_rng(longest)
    windows = np.append(rng.integers(-2, longest + 1, 200), longest)
    starts = np.floor(rng.random((20, len(windows))) ** 2 * windows.clip(min=1))
    own, counts = starts[:, windows > 0], windows[windows > 0]
    closeness = 1 - abs((2 * own + 1) / counts - 1)
    expected = closeness.mean(axis=1), closeness.std(axis=1) / np.sqrt(len(counts))
    np.testing.assert_allclose(centrality(starts, windows), expected, atol=1e-9)

    reach = longest // 2
    offsets, spread = np.arange(-reach, reach + 1), max(1, min(PILE_UP, reach))
    distances = abs((own - (counts - 1) // 2)[..., None] - offsets)
    density = (spread - distances).clip(min=0).sum(axis=1)
    assert densest_offset(starts, windows).tolist() == offsets[density.argmax(axis=1)].tolist()
