"""The syntax of a config. This is apart from its meaning, which is slower to import."""

from typing import Any

import yaml

from motifarena.errors import InputError
from motifarena.io.files import StrPath, open_text


def read_yaml(path: StrPath) -> tuple[dict[str, Any], yaml.Node]:
    """A config's values, and the tree that knows their lines."""
    with open_text(path) as stream:
        text = stream.read()
    try:
        values, root = yaml.safe_load(text), yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(f"is not valid YAML: {error.problem}", path, line) from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"is not valid YAML: {str(error).splitlines()[0]}", path) from None
    if root is None or not isinstance(values, dict):
        raise InputError("is no config: it needs the keys `motifs` and `experiments`", path)
    return values, root
