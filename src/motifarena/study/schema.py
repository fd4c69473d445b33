"""The config's schema and reference. `python -m motifarena.study.schema` rewrites both."""

import ast
import inspect
import json
from collections.abc import Iterator
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from motifarena.io.files import write_text
from motifarena.settings import Settings
from motifarena.study.config import Config, sections_of
from motifarena.study.home import WORKFLOW_HOME

_GENERATED = "Generated from the config's models by `python -m motifarena.study.schema`."
_INTRODUCTION = """\
# The config

Only `motifs` and `experiments` are required. Relative paths start at the working directory, and a
URL works wherever a path does. Your config replaces the example: none of the example leaks into it.
A further stage runs when its section is present, even empty.

[The sheet](../docs/sheet.md) lists the experiments. [Running a study](../docs/cluster.md) covers
presets, reruns and clusters.
"""


def generated_files() -> dict[Path, str]:
    _describe(Config)
    schema = yaml.safe_dump(Config.model_json_schema(), sort_keys=False, allow_unicode=True)
    reference = "\n".join([f"<!-- {_GENERATED} -->", _INTRODUCTION, *_tables(Config, "")])
    return {
        WORKFLOW_HOME / "workflow/schemas/config.schema.yaml": f"# {_GENERATED}\n{schema}",
        WORKFLOW_HOME / "config/README.md": reference,
    }


def _describe(model: type[Settings]) -> None:
    """Describe each key by the string under it. Pydantic would do so at every job's start."""
    texts = {key: text for owner in model.__mro__[::-1] for key, text in _docstrings(owner)}
    for key, field in model.model_fields.items():
        field.description = texts.get(key, field.description)
        for section in sections_of(field):
            _describe(section)
    model.model_rebuild(force=True)


def _docstrings(owner: type) -> Iterator[tuple[str, str]]:
    if not issubclass(owner, Settings):
        return
    for node in ast.parse(inspect.getsource(import_module(owner.__module__))).body:
        is_owner = isinstance(node, ast.ClassDef) and node.name == owner.__name__
        for pair in pairwise(ast.iter_child_nodes(node) if is_owner else ()):
            match pair:
                case ast.AnnAssign(ast.Name(key)), ast.Expr(ast.Constant(str(text))):
                    yield key, inspect.cleandoc(text)


def _tables(model: type[Settings], prefix: str) -> Iterator[str]:
    """A table of the model's keys, and then one for each of its sections."""
    yield "| Key | Default | Meaning |\n|---|---|---|"
    for name, field in model.model_fields.items():
        choices = ", ".join(f"`{choice}`" for choice in _choices(field.annotation))
        meaning = " ".join((field.description or "").split()).replace("|", "\\|")
        yield f"| `{name}` | {_default(field)} | {meaning}{choices and f' Choices: {choices}.'} |"
    yield ""
    for name, field in model.model_fields.items():
        for section in sections_of(field):
            yield f"## `{prefix}{name}`\n"
            yield from _tables(section, f"{prefix}{name}.")


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    default = field.get_default(call_default_factory=True)
    if default is None or isinstance(default, Settings):
        return ""
    return f"`{default if isinstance(default, str) else json.dumps(to_jsonable_python(default))}`"


def _choices(kind: Any) -> Iterator[str]:
    for inner in get_args(kind):
        yield from [inner] if isinstance(inner, str) else _choices(inner)


if __name__ == "__main__":
    for path, text in generated_files().items():
        write_text(path, text)
