"""A trained model's file: NumPy arrays and JSON, so that loading runs no code."""

import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Protocol, TypeVar

import numpy as np

from motifarena import __version__
from motifarena.arrays import Floats
from motifarena.errors import InputError
from motifarena.genomics.sequences import Sequences
from motifarena.io.files import StrPath, atomic

MAX_BYTES = 4_000_000_000
_DAMAGED = (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error)

Fields = Mapping[str, Any]
ModelT = TypeVar("ModelT")
Reader = tuple[int, Callable[[Fields, Fields], ModelT]]
"""A format's latest version, and what builds a model from a header and arrays.

That raises a `ValueError` or `KeyError` if they are unsound.
"""


class StoredModel(Protocol):
    kind: ClassVar[str]

    @property
    def factor(self) -> str: ...

    @property
    def split(self) -> Fields | None:
        """The `held_out` and `seed` of the study that has trained it, if one has."""

    def __call__(self, sequences: Sequences) -> Floats:
        """A finite score for each, higher where binding is stronger."""


def save_stored(path: StrPath, name: str, version: int, header: Fields, arrays: Fields) -> None:
    """`name` and `version` are the format's."""
    stamped = {"format": name, "format_version": version, "version": __version__, **header}
    with atomic(path) as partial, partial.open("wb") as stream:
        encoded = np.frombuffer(json.dumps(stamped).encode(), np.uint8)
        np.savez_compressed(stream, header=encoded, **arrays)


def load_stored(path: StrPath, readers: Mapping[str, Reader[ModelT]]) -> ModelT:
    """Read a model in one of some formats, as this or an earlier release has saved it."""
    try:
        with open(path, "rb") as stream, np.load(stream, allow_pickle=False) as arrays:
            if sum(member.file_size for member in arrays.zip.infolist()) > MAX_BYTES:
                raise InputError(f"unpacks to over {MAX_BYTES:,} bytes, which no model does", path)
            header = json.loads(arrays["header"].tobytes())
            latest, assemble = readers[header["format"]]
            if header["format_version"] > latest:
                raise InputError(f"needs motifarena {header['version']} or later", path)
            return assemble(header, arrays)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path) from None
    except _DAMAGED:
        raise InputError(f"is damaged, or is not a {' or '.join(readers)}", path) from None
