import numpy as np

from motifarena import Motif
from motifarena.models.properties import consensus, gc_content, information_content


def test_properties():
    motif = Motif("m", np.array([[8.0, 0, 0, 0], [0, 4, 4, 0], [0, 0, 0, 0], [4, 0, 0, 4]]))
    assert information_content(motif) == 2 + 1 + 0 + 1
    assert gc_content(motif) == (0 + 1 + 0.5 + 0) / 4
    assert consensus(motif) == "ASNW"
