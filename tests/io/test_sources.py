from pathlib import Path

import pytest

from motifarena import InputError
from motifarena.io import sources


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a_1.fq", "a_2.fq", "ab_1.fq", "x,y[1].fq", "d/e/f.fq", "d/.hidden", "d/README"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    Path("empty").mkdir()


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("a_*.fq", ["a_1.fq", "a_2.fq"]),
        ("a_[1,2].fq", ["a_1.fq", "a_2.fq"]),
        ("*_1.fq, a_?.fq,", ["a_1.fq", "ab_1.fq", "a_2.fq"]),
        ("x,y[1].fq", ["x,y[1].fq"]),
        ("d", ["d/e/f.fq"]),
        ("**/f.*", ["d/e/f.fq"]),
        ([Path("a_2.fq"), "a_1.fq"], ["a_2.fq", "a_1.fq"]),
    ],
)
def test_expand(files, source, names):
    assert sources.expand(source) == list(map(Path, names))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("a_1.fq,b.fq", "b.fq: no such file"),
        ("no/b*", r"no/b\*: no file matches"),
        ("empty", "empty: the folder is empty"),
    ],
)
def test_nothing_is_missed_silently(files, source, message):
    with pytest.raises(InputError, match=message):
        sources.expand(source)


def test_a_text_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_MEGABYTES", 1)
    (tmp_path / "large").write_text("x" * 1_000_001)
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        sources.read_text(tmp_path / "large")


def test_lists_of_urls():
    text = "https://example.org/?a=1,2,https://example.org/b, c.txt"
    assert sources.split(text) == ["https://example.org/?a=1,2", "https://example.org/b", "c.txt"]
