"""The syntax of a config. This is apart from its meaning, which is slower to import."""

from typing import Any

import yaml

from motifarena.errors import InputError
from motifarena.io.files import StrPath, open_text

MAX_CHARACTERS = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 100_000
"""With each alias counted as all that it stands for."""


def read_yaml(path: StrPath) -> tuple[dict[str, Any], yaml.Node]:
    """A config's values, and the tree that knows their lines."""
    with open_text(path) as stream:
        text = stream.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"is over {MAX_CHARACTERS:,} characters long: is it a config?", path)
    try:
        _refuse_excess(text, path)
        values, root = yaml.safe_load(text), yaml.compose(text, yaml.SafeLoader)
    except InputError:
        raise
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(f"is not valid YAML: {error.problem}", path, line) from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"is not valid YAML: {str(error).splitlines()[0]}", path) from None
    if root is None or not isinstance(values, dict):
        raise InputError("is no config: it needs the keys `motifs` and `experiments`", path)
    return values, root


def _refuse_excess(text: str, path: StrPath) -> None:
    """Measure the document from the parser's events, before anything walks it by recursion."""
    anchors: dict[str | None, tuple[int, int]] = {}
    """The number of values and the depth of each."""
    opened: list[tuple[str | None, int]] = []
    deepest = [0]
    values = 0
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            # An alias within its own anchor has no end.
            anchors[event.anchor] = 1, MAX_DEPTH
            opened.append((event.anchor, values))
            deepest.append(len(opened))
        elif isinstance(event, yaml.CollectionEndEvent):
            (anchor, before), depth = opened.pop(), deepest.pop()
            anchors[anchor] = values - before, depth - len(opened)
            deepest[-1] = max(deepest[-1], depth)
        elif isinstance(event, yaml.AliasEvent):
            size, depth = anchors.get(event.anchor, (1, 0))
            values += size
            deepest[-1] = max(deepest[-1], len(opened) + depth)
        values += isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent)
        line = event.start_mark.line + 1 if event.start_mark else None
        if deepest[-1] > MAX_DEPTH:
            raise InputError(f"is nested over {MAX_DEPTH} levels deep", path, line)
        if values > MAX_VALUES:
            raise InputError(
                f"has over {MAX_VALUES:,} values, with its aliases expanded", path, line
            )
