import pytest

from motifarena.clustering.inputs import name_collections
from motifarena.errors import InputError


def test_collections_are_named_after_their_files_unless_that_is_ambiguous():
    sources = ["a/H11.v2.meme.gz", "x/found.txt", "y/found.txt", "pfms/*.pfm", "jaspar:2024/CORE"]
    url = "https://example.org/get?format=meme"
    names = name_collections([*sources, "mine=b.meme", sources[0], f"far={url}"])
    assert list(names) == ["H11.v2", *sources[1:], "mine", "far"]
    assert list(names.values()) == [*sources, "b.meme", url]


def test_one_name_for_two_collections_is_refused():
    with pytest.raises(InputError, match="two collections are named a"):
        name_collections(["a=x.meme", "a=y.meme"])
