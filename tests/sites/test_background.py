import pytest

from motifarena.errors import InputError
from motifarena.models.scanning.background import read_background


@pytest.mark.parametrize(
    "spec", [0.4, "0.4", "0.3,0.2,0.2,0.3", ".35 .1 .3 .25", (0.3, 0.2, 0.2, 0.3)]
)
def test_each_way_to_give_a_background(spec):
    assert read_background(spec) == pytest.approx([0.3, 0.2, 0.2, 0.3])


def test_named_backgrounds():
    assert read_background("FIMO") == pytest.approx([0.274552, 0.225448, 0.225448, 0.274552])
    assert read_background("uniform") == pytest.approx([0.25] * 4)


def test_a_meme_background_file_gives_its_order_zero(saved):
    path = saved("bg", "# order 0\nA 3.1e-01\nc 0.2\nG 0.2\r\nT 2.9e-01\n# order 1\nAA 0.1\n")
    assert read_background(str(path)) == pytest.approx([0.3, 0.2, 0.2, 0.3])
    with pytest.raises(InputError, match="for each of A, C, G and T"):
        read_background(saved("short", "A 0.5\nT 0.5\n"))


@pytest.mark.parametrize("spec", ["human", "41", "0,41", "0.5,0.5,0,0", "nan", "", [1, 1, 1, 1]])
def test_anything_else_is_refused(spec):
    with pytest.raises(InputError, match="the background"):
        read_background(spec)
