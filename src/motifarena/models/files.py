"""Reading a stored model of any kind."""

from motifarena.io.files import StrPath
from motifarena.models import ensemble
from motifarena.models.forest import model as forest
from motifarena.models.stored import Reader, StoredModel, load_stored

READERS: dict[str, Reader[StoredModel]] = {
    forest.FORMAT: (forest.FORMAT_VERSION, forest.assemble),
    ensemble.FORMAT: (ensemble.FORMAT_VERSION, ensemble.assemble),
}


def load_model(path: StrPath) -> StoredModel:
    """A forest or an ensemble: call it on `Sequences`, or give it to `evaluate`."""
    return load_stored(path, READERS)
