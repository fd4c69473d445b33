"""Reading a config, and saying on which line each of its problems is."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from motifarena.errors import InputError
from motifarena.io.files import StrPath
from motifarena.settings import Settings
from motifarena.study.config import Config, sections_of
from motifarena.study.yaml_file import read_yaml

Key = tuple[str, ...]


@dataclass
class ConfigFile:
    """A config's values as YAML gives them, and where each key was written."""

    values: Mapping[str, Any]
    path: StrPath | None = None
    places: dict[Key, tuple[StrPath, int]] = field(default_factory=dict)
    problems: list[InputError] = field(default_factory=list)

    @classmethod
    def read(cls, path: StrPath) -> Self:
        values, root = read_yaml(path)
        file = cls(values, path)
        file._find_keys(root, (), path)
        return file

    @classmethod
    def merged(cls, values: Mapping[str, Any], paths: Sequence[StrPath]) -> Self:
        """The values that Snakemake has merged from `paths` and its command line."""
        merged = cls(values, paths[-1] if paths else None)
        for file in map(cls.read, paths):
            # A workflow that uses ours as a module may have a config file of its own.
            if file.values.keys() <= values.keys():
                merged.places |= file.places
                merged.problems += file.problems
        return merged

    def config(self) -> Config:
        """The config, or its first problem as an error."""
        config, problems = self.inspect()
        if problems or config is None:
            raise problems[0]
        return config

    def inspect(self) -> tuple[Config | None, list[InputError]]:
        try:
            return Config.model_validate(self.values), self.problems
        except ValidationError as invalid:
            # A misspelt key is the cause of the missing one, so it comes first.
            errors = sorted(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
            found = [self.error(_cause(error), *map(str, error["loc"])) for error in errors]
            return None, self.problems + found

    def error(self, cause: str, *key: str) -> InputError:
        """An error at the line of `key`, or of the nearest section that holds it."""
        for length in range(len(key), 0, -1):
            if key[:length] in self.places:
                return InputError(cause, *self.places[key[:length]])
        return InputError(cause, self.path)

    def _find_keys(self, node: yaml.Node, section: Key, path: StrPath) -> None:
        if not isinstance(node, yaml.MappingNode) or len(section) > 4:
            return
        for name, value in node.value:
            key, line = (*section, str(name.value)), name.start_mark.line + 1
            if key in self.places:
                cause = f"{'.'.join(key)} is given twice: it is on line {self.places[key][1]} too"
                self.problems.append(InputError(cause, path, line))
            elif not name.tag.endswith((":str", ":merge")) and not _is_plain_number(name.value):
                cause = f"put {name.value} in quotes, or YAML does not read it as a name"
                self.problems.append(InputError(cause, path, line))
            self.places[key] = path, line
            self._find_keys(value, key, path)


def _is_plain_number(text: str) -> bool:
    return text.isdecimal() and str(int(text)) == text


def _cause(error: ErrorDetails) -> str:
    key = ".".join(part for part in error["loc"] if isinstance(part, str) and part.isprintable())
    if error["type"] == "missing":
        return f"the key {key!r} is missing"
    if error["type"] == "extra_forbidden":
        *section, name = map(str, error["loc"])
        known = _known_keys(section)
        close = difflib.get_close_matches(name.lower(), known, n=1)
        hint = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(known)}"
        return f"unknown key {key!r}: {hint}"
    if error["type"] == "value_error":
        return f"{key}: {error['ctx']['error']}".removeprefix(": ")
    if error["type"] == "tuple_type":
        return f"{key} must be a list in square brackets, such as [{error['input']}]"
    if error["type"] in {"dict_type", "model_type"}:
        return f"{key} must hold `name: value` lines, not {error['input']!r}"
    return f"{key}: {error['msg'][0].lower()}{error['msg'][1:]} (it is {error['input']!r})"


def _known_keys(section: Sequence[str]) -> list[str]:
    model: type[Settings] = Config
    for name in section:
        if name in model.model_fields:
            model = sections_of(model.model_fields[name])[0]
    return list(model.model_fields)
